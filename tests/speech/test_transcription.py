"""The real models, on the example call and on recordings made from it."""

import re
import subprocess
import sys
from difflib import SequenceMatcher

import numpy as np
import pytest

import dialact
from dialact import speech
from dialact.errors import InputError, MissingExtraError
from dialact.speech import SpeechOptions, recognizer
from dialact.speech.recognizer import Reading

TINY = SpeechOptions(asr="tiny")
# The greeting, the caller's question with a backchannel in it, and the answer.
OPENING = slice(0, round(14.6 * 16000))


def plain(rows, speaker):
    return re.findall(r"[a-z']+", " ".join(row.text for row in rows if row.speaker == speaker).lower())


def who_said(rows, word):
    return [row.speaker for row in rows if word in row.text.lower()]


def test_the_example_call_is_recovered(examples):
    script, heard = dialact.read(examples / "call.txt"), speech.transcribe(examples / "call.opus")
    assert (heard.name, heard.source) == ("call.opus", examples / "call.opus")
    for role, speaker in (("Agent", "A"), ("Caller", "B")):
        assert SequenceMatcher(None, plain(script, role), plain(heard, speaker)).ratio() > 0.95
    assert [row.start for row in heard] == sorted(row.start for row in heard)
    assert all(row.text == " ".join(word.text for word in row.words) for row in heard)
    (backchannel,) = (row for row in heard if row.text == "Right.")
    assert (backchannel.start, backchannel.end) == pytest.approx((8.8, 9.2), abs=0.15)


def test_speakers_are_found_in_mono(call, record):
    heard = speech.transcribe(record("mono.flac", call.mean(axis=0)), TINY)
    words = ("help", "monday", "finished", "close?", "chain")
    assert [who_said(heard, word) for word in words] == [["A"], ["B"], ["A"], ["B"], ["A"]]


def test_a_passage_that_yields_too_few_words_is_heard_in_halves(call, record):
    heard = speech.transcribe(record("mono.flac", call[:, : 14 * 16000].mean(axis=0)))
    assert [who_said(heard, words) for words in ("help", "three days", "finished")] == [["A"], ["B"], ["A"]]


def test_leakage_repeats_nothing(call, record):
    heard = speech.transcribe(record("leaky.wav", (call + 0.2 * call[::-1])[:, OPENING]), TINY)
    assert [who_said(heard, word) for word in ("help", "monday", "finished")] == [["A"], ["B"], ["A"]]


def test_a_file_per_speaker_joins_without_its_echo(call, record):
    agent, caller = call[:, OPENING]
    late_echo = 0.3 * np.roll(agent, 8000)
    paths = record("monday_agent.wav", agent), record("monday_caller.wav", caller + late_echo)
    heard = speech.transcribe_sides(paths, TINY)
    assert heard.name == "monday"
    assert [who_said(heard, word) for word in ("help", "monday")] == [["agent"], ["caller"]]


@pytest.fixture
def rttm(tmp_path):
    turns = [("Ann", 0.3, 3.7), ("Bo", 4.3, 7.5), ("Ann", 8.75, 0.45), ("Ann", 12.2, 2.2)]
    lines = (f"SPEAKER mono 1 {start} {length} <NA> <NA> {who} <NA> <NA>\n" for who, start, length in turns)
    (tmp_path / "mono.rttm").write_text("".join(lines))
    return tmp_path / "mono.rttm"


def test_rttm_names_the_speakers_and_a_drowned_turn_stays_without_words(call, record, rttm):
    drowned = call[:, OPENING].copy()
    drowned[0, 8 * 16000 : 10 * 16000] /= 30
    path = record("mono.wav", drowned.mean(axis=0))
    heard = speech.transcribe(path, SpeechOptions(asr="tiny", rttm=rttm.parent))
    assert [who_said(heard, word) for word in ("help", "monday")] == [["Ann"], ["Bo"]]
    (wordless,) = (row for row in heard if not row.text)
    assert (wordless.speaker, wordless.words) == ("Ann", [])
    assert 8.7 < wordless.start < wordless.end < 9.25


@pytest.mark.parametrize(("second_reading", "kept"), [("Okay!", "Okay."), ("Play.", "")])
def test_skipped_speech_gets_words_only_if_two_readings_agree(
    call, record, monkeypatch, second_reading, kept
):
    readings = iter(["Hello.", "Hello.", "Okay.", second_reading])
    monkeypatch.setattr(recognizer.Recognizer, "read", lambda *_, **__: Reading([next(readings)], -0.1))
    monkeypatch.setattr(recognizer.Recognizer, "time", lambda *_: [(0.2, 0.6)])
    two_words = np.concatenate([call[0, round(at * 16000) :][:32000] for at in (8.5, 29.0)])
    heard = speech.transcribe(record("two.wav", two_words), SpeechOptions(asr="tiny", speakers=1))
    assert [row.text for row in heard] == ["Hello.", kept]


def not_speech(kind):
    time = np.arange(8 * 16000) / 16000
    pitch = 220 * 2 ** (np.array([0, 4, 7, 12, 7, 4, 5, 9])[(time * 3).astype(int) % 8] / 12)
    return {
        "silence": 0 * time,
        "noise": 0.05 * np.random.default_rng(0).standard_normal(len(time)),
        "ringing": 0.2 * (np.sin(2 * np.pi * 440 * time) + np.sin(2 * np.pi * 480 * time)) * (time % 3 < 1),
        "tune": sum(0.2 / n * np.sin(2 * np.pi * n * pitch * time) for n in range(1, 7))
        * np.exp(-time * 3 % 1),
        "a few samples": time[:5],
    }[kind]


@pytest.mark.parametrize("kind", ["silence", "noise", "ringing", "tune", "a few samples"])
def test_what_is_not_speech_gives_no_text(record, kind):
    with pytest.raises(InputError, match="no speech found"):
        speech.transcribe(record("hold.wav", not_speech(kind)), TINY)


def test_foreign_speech_stays_in_its_language(corpus):
    clip = max(
        (corpus("commonvoice_questions") / "clips").glob("*_ru_*"), key=lambda path: path.stat().st_size
    )
    text = " ".join(row.text for row in speech.transcribe(clip, TINY))
    assert re.search("[а-я]{4}", text)


def test_speech_in_a_script_without_spaces_is_written_once(corpus):
    clip = corpus("commonvoice_questions") / "clips" / "common_voice_ja_22732648.opus"
    [row] = speech.transcribe(clip, SpeechOptions(language="ja", speakers=1))
    assert row.text.count("勉強します") == 1
    assert [word.text for word in row.words] == row.text.split() == [row.text]


def test_wrong_options_are_refused(examples):
    with pytest.raises(InputError, match="from 1 to 20"):
        SpeechOptions(speakers=0)
    with pytest.raises(InputError, match="no language 'english'"):
        speech.transcribe(examples / "call.opus", SpeechOptions(asr="tiny", language="English"))
    with pytest.raises(InputError, match="same file"):
        speech.transcribe_sides([examples / "call.opus"] * 2)
    with pytest.raises(InputError, match="each of the 2 joined files is one speaker"):
        speech.transcribe_sides(["agent.wav", "caller.wav"], SpeechOptions(speakers=3))


def test_recordings_are_known_by_name():
    assert [speech.is_recording(name) for name in ("a.WAV", "a.mp4", "a.vtt", "wav")] == [
        True,
        True,
        False,
        False,
    ]


def test_the_package_imports_nothing_heavy():
    code = "import sys, dialact.speech; print({'av', 'ctranslate2', 'numpy'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_missing_extra_is_named(examples, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(MissingExtraError, match=r"\.\[speech\]"):
        speech.transcribe(examples / "call.opus")


def test_a_listener_heard_only_in_overlap_is_a_second_speaker(call, record):
    heard = speech.transcribe(record("mono.wav", call.mean(axis=0)[66_000:192_000]), TINY)
    assert who_said(heard, "monday") == ["A"]
    assert [row.start for row in heard if row.speaker == "B"] == [pytest.approx(4.65, abs=0.25)]


@pytest.mark.parametrize("code", ["EN", "en-US", "en_GB"])
def test_a_language_may_name_its_region(code):
    assert speech.SpeechOptions(language=code).language == "en"
