import subprocess
import sys

import numpy as np
import pytest

import dialact
from dialact import Conversation, Utterance
from dialact.errors import InputError
from dialact.prosody.contour import contours
from dialact.schemes import Scheme
from dialact.sources.intonation import Intonation, Settings
from dialact.training.intonation import fit_exponent, fit_melody

RISE, FALL = (120, 115, 110, 150, 200), (130, 140, 125, 100, 85)
SCHEME = Scheme.of_labels(["ask", "tell"])


@pytest.fixture(scope="module")
def source(sounds):
    ends = np.linspace(90, 200, 60)
    heard = [
        contours(Conversation([Utterance("")]), sounds.tracks([sounds.voice(0.5, 130, 130, end)]))
        for end in ends
    ]
    return Intonation(
        SCHEME, fit_melody(np.vstack(heard), ends > 150, np.ones(60)), Settings(["ask"], 2, 0.5)
    )


@pytest.fixture(scope="module")
def recording(sounds, tmp_path_factory):
    """A rise from 0 to 1 s, a fall from 2 to 3 s, and silence until 5 s."""
    parts = [sounds.voice(1, *RISE), sounds.silence(1), sounds.voice(1, *FALL), sounds.silence(2)]
    return sounds.write(tmp_path_factory.mktemp("audio") / "talk.wav", parts)


def talk(recording, *rows, text="you're leaving"):
    return Conversation([Utterance(text, *row) for row in rows], audio=recording)


def test_a_rise_speaks_for_a_question_and_a_fall_does_not(source, recording):
    rise, fall = source.score(talk(recording, ("A", 0, 1), ("A", 2, 3)))
    assert rise[0] > 2 and rise[1] == 0
    assert not fall.any()


def test_punctuated_words_have_a_weight_of_their_own(source, recording):
    bare, punctuated = (source.score(talk(recording, ("A", 0, 1), text=text)) for text in ("so", "So."))
    np.testing.assert_allclose(bare, 4 * punctuated)


@pytest.mark.parametrize(
    "rows",
    [[("A", 3.5, 4.5)], [("A", 0.9, 0.95)], [("A", 0, 1), ("B", 0.8, 1.5)], [("A",), ("B",)]],
    ids=["silence", "too short", "spoken over", "no times"],
)
def test_it_abstains(source, recording, rows):
    assert not source.score(talk(recording, *rows))[0].any()


def test_a_lone_line_without_times_is_the_whole_clip(source, sounds, tmp_path):
    clip = sounds.write(
        tmp_path / "line.wav", [sounds.silence(0.5), sounds.voice(1, *RISE), sounds.silence(1)]
    )
    assert source.score(talk(clip, ("A",)))[0, 0] > 2


def test_a_transcript_longer_than_its_recording_is_an_error(source, recording):
    with pytest.raises(InputError, match="runs past its audio"):
        source.score(talk(recording, ("A", 0, 1), ("A", 20, 30)))


def test_it_survives_saving(source, recording, tmp_path):
    source.save(tmp_path)
    rows = talk(recording, ("A", 0, 1), ("A", 2, 3))
    np.testing.assert_array_equal(Intonation.load(tmp_path, SCHEME, 1).score(rows), source.score(rows))


def test_the_default_model_loads_nothing_for_sound_without_a_recording():
    script = (
        "import sys, dialact; dialact.tag([('A', 'hello there')]);"
        "print([name for name in sys.modules if name == 'av' or name.startswith('dialact.prosody')])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


@pytest.mark.parametrize("true", [0.0, 1.5])
def test_the_exponent_that_made_the_data_is_found(true):
    random = np.random.default_rng(0)
    words, melody = np.pad(random.normal(size=(2, 5000, 1)), ((0, 0), (0, 0), (0, 1)))
    asked = random.logistic(size=5000) < (words + true * melody)[:, 0]
    found = fit_exponent(words, melody, np.array([True, False]), asked, asked.mean())
    assert found == pytest.approx(true, abs=0.15)


@pytest.mark.parametrize(("start", "rises"), [(0, True), (2, False)])
def test_the_default_tagger_listens(recording, start, rises):
    [tagged] = dialact.tag(talk(recording, ("A", start, start + 1)))
    assert (tagged.group == "question") == rises
