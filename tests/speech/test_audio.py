import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialact.errors import InputError
from dialact.speech import audio


def tones(rate, seconds=4, pitches=(300, 700)):
    return 0.3 * np.sin(2 * np.pi * np.outer(pitches, np.arange(rate * seconds)) / rate)


def decode(path, rate=16000):
    return np.concatenate(list(audio.chunks(path, rate)), axis=1)


@pytest.mark.parametrize(
    ("name", "rate"),
    [
        ("10:30 call.wav", 8000),
        ("a.flac", 22050),
        ("a.mp3", 44100),
        ("a.m4a", 32000),
        ("a.opus", 48000),
        ("a.mkv", 48000),
    ],
)
def test_every_format_keeps_its_channels_pitch_and_length(record, name, rate):
    path = record(name, tones(rate), rate)
    assert audio.probe(path) == (2, rate, pytest.approx(4, abs=0.1))
    samples = decode(path)
    assert samples.dtype == np.float32
    assert samples.shape[1] == pytest.approx(64000, abs=1000)
    assert np.abs(np.fft.rfft(samples[:, 16000:32000])).argmax(axis=1).tolist() == [300, 700]


def test_eight_channels_stay_in_order(record):
    pitches = list(range(200, 1000, 100))
    samples = decode(record("a.wav", tones(16000, 1, pitches)))
    assert np.abs(np.fft.rfft(samples)).argmax(axis=1).tolist() == pitches


@given(st.lists(st.integers(0, 40), max_size=12), st.integers(1, 50))
def test_rechunking_loses_nothing(lengths, size):
    whole = np.arange(sum(lengths), dtype=np.float32)
    pieces = list(audio.rechunk(np.split(whole, np.cumsum(lengths, dtype=int)), size))
    assert all(len(piece) == size for piece in pieces[:-1])
    assert [x for piece in pieces for x in piece] == whole.tolist()


def test_silence_that_the_encoder_left_out_keeps_its_time(tmp_path):
    path = tmp_path / "gaps.mka"
    with av.open(path, "w") as container:
        stream = container.add_stream("pcm_s16le", rate=8000, layout="mono")
        for second in (0, 5):
            frame = av.AudioFrame.from_ndarray(np.full((1, 8000), 9000, np.int16), layout="mono")
            frame.rate, frame.pts = 8000, second * 8000
            container.mux(stream.encode(frame))
    assert (decode(path, 8000).reshape(-1, 8000).mean(axis=1) > 0.2).tolist() == [1, 0, 0, 0, 0, 1]


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3", "a.m4a", "a.mkv"])
def test_a_truncated_file_is_refused(record, name):
    path = record(name, tones(16000, 8))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match=f"{name}: .*cut short"):
        decode(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b"", "is empty"), (b"Ann: hello\n" * 9, "not a recording")],
)
def test_what_is_no_recording_is_refused(tmp_path, content, cause):
    path = tmp_path / "a.wav"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=cause):
        audio.probe(path)


def test_a_name_that_the_system_refuses_gets_one_line(tmp_path):
    with pytest.raises(InputError, match="can't read"):
        audio.probe(tmp_path / f"{'a' * 300}.wav")


def test_a_video_without_sound_is_refused(tmp_path):
    with av.open(tmp_path / "a.mp4", "w") as container:
        stream = container.add_stream("mpeg4", rate=5, width=32, height=32)
        container.mux(stream.encode(av.VideoFrame(32, 32, "yuv420p")) + stream.encode(None))
    with pytest.raises(InputError, match="has no sound track"):
        audio.probe(tmp_path / "a.mp4")
