"""Sound in a live stream, with a synthetic vowel whose end rises or falls."""

import numpy as np
import pytest

import dialact
from dialact.errors import InputError

RATE = 16_000
RISE, FALL = 260, 90


def vowel(last_pitch, rate=RATE):
    pitch = np.interp(np.arange(0, 1.2, 1 / rate), [0.8, 1.2], [130, last_pitch])
    phase = 2 * np.pi * np.cumsum(pitch) / rate
    return 0.2 * sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 8))


def pcm(samples):
    return (samples * 32767).astype("<i2").tobytes()


@pytest.fixture(scope="module")
def tagger():
    return dialact.load()


@pytest.fixture
def live(tagger):
    stream = tagger.stream()
    stream.note("agent", "I am going to Denver.")
    return stream


@pytest.mark.parametrize("rate", [8_000, 16_000.0, 44_100])
def test_a_rising_end_makes_a_question(live, rate):
    by_words = live.hear("caller", "tomorrow")
    for frame in np.array_split(vowel(RISE, rate), 60):
        live.listen("caller", frame, rate)
    by_sound = live.wait("caller", 0.2)
    assert by_words.group != "question"
    assert by_sound.group == "question"
    assert (by_sound.takes_floor, by_sound.complete) == (by_words.takes_floor, by_words.complete)
    assert live.wait("caller", 0.2) == by_sound


def test_a_fall_or_the_other_speakers_rise_changes_nothing(live):
    by_words = live.hear("caller", "tomorrow")
    live.listen("caller", vowel(FALL), RATE)
    live.listen("agent", vowel(RISE), RATE)
    assert live.wait("caller", 0.2) == by_words


@pytest.mark.parametrize("buffer", [bytes, bytearray, memoryview, lambda data: memoryview(data).cast("h")])
def test_pcm_comes_in_any_buffer(live, buffer):
    live.hear("caller", "tomorrow")
    live.listen("caller", buffer(pcm(vowel(RISE))), RATE)
    assert live.wait("caller", 0.2).group == "question"


@pytest.mark.parametrize(
    ("frames", "rate", "cause"),
    [
        (b"odd", RATE, "odd number of bytes"),
        (np.zeros((2, 160)), RATE, "one channel"),
        (np.zeros(160, np.int32), RATE, "16-bit"),
        (np.zeros(160, np.uint8), RATE, "16-bit"),
        (np.full(160, np.nan), RATE, "finite"),
        (np.zeros(160), 16, "sample rate"),
    ],
)
def test_bad_frames_are_refused_and_change_nothing(live, frames, rate, cause):
    live.hear("caller", "tomorrow")
    live.listen("caller", vowel(RISE), RATE)
    with pytest.raises(InputError, match=cause):
        live.listen("caller", frames, rate)
    assert live.wait("caller", 0.2).group == "question"
