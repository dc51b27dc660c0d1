"""Decoding recordings in flat memory. PyAV carries its own FFmpeg, so the system needs none."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from string import ascii_uppercase
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialact.errors import InputError, needs_extra

if TYPE_CHECKING:
    import av

Samples = NDArray[np.float32]

MAX_HOURS = 24
MAX_CHANNELS = 32
SPEAKER_NAMES = [*ascii_uppercase, *(letter * 2 for letter in ascii_uppercase)]
"""For the channels, or the voices, of a recording that names none."""
# Encoders pad and players skip a bad packet, so a little missing sound is no sign of damage.
TOLERATED_LOSS = 1.0
# Containers round their timestamps; a larger jump is a silence that the encoder left out.
TIMESTAMP_JITTER = 0.2
# FFmpeg picks a demuxer by content, and some (concat, hls, dash, sdp) open whatever the content names.
_SELF_CONTAINED = (
    "aac,aiff,amr,amrnb,amrwb,asf,au,avi,caf,flac,flv,matroska,mov,mp3,mpeg,mpegts,nistsphere,ogg,w64,wav"
)

log = logging.getLogger("dialact")


class AudioInfo(NamedTuple):
    channels: int
    rate: int
    duration: float | None
    """Seconds, by the header. Some files state none, and a bare MP3 or AAC stream only an estimate."""


def probe(path: Path) -> AudioInfo:
    """Read a recording's header."""
    with _opened(path) as stream:
        if len(stream.container.streams.audio) > 1:
            log.warning("%s: has several sound tracks; only the first is used", path)
        return AudioInfo(stream.channels, stream.rate, _duration(stream))


def chunks(path: Path, rate: int, seconds: float = 30.0) -> Iterator[Samples]:
    """Yield the recording as float32 [channel, sample] at `rate`, `seconds` at a time (the last is shorter).

    A file that turns out to be cut short or damaged raises InputError, at the latest after its last chunk.
    """
    with _opened(path) as stream:
        yield from rechunk(_decode(path, stream, rate), max(1, round(seconds * rate)))


def rechunk(pieces: Iterable[Samples], size: int) -> Iterator[Samples]:
    """Regroup arrays along their last axis into arrays of `size`, then what is left."""
    held: list[Samples] = []
    count = 0
    for piece in pieces:
        held.append(piece)
        count += piece.shape[-1]
        if count >= size:
            joined = np.concatenate(held, axis=-1)
            whole = count - count % size
            for start in range(0, whole, size):
                yield np.ascontiguousarray(joined[..., start : start + size])
            held, count = [joined[..., whole:]], count - whole
    if count:
        yield np.ascontiguousarray(np.concatenate(held, axis=-1))


@contextmanager
def _opened(path: Path) -> Iterator[av.AudioStream]:
    with needs_extra("speech", "Reading a recording"):
        import av

    _check_size(path)
    try:
        # The prefix stops FFmpeg from reading a name such as "10:30 call.wav" as a protocol.
        allowed = {"format_whitelist": _SELF_CONTAINED}
        with av.open(f"file:{path}", metadata_errors="ignore", container_options=allowed) as container:
            if not container.streams.audio:
                raise InputError(f"{path}: has no sound track")
            stream = container.streams.audio[0]
            if stream.codec_context is None or not (stream.rate and stream.channels):
                raise InputError(f"{path}: its sound track can't be decoded")
            if stream.channels > MAX_CHANNELS:
                raise InputError(f"{path}: has {stream.channels} channels; the limit is {MAX_CHANNELS}")
            _check_length(path, _duration(stream) or 0)
            yield stream
    except av.FFmpegError as error:
        raise InputError(f"{path}: not a recording, or damaged or cut short ({error.strerror})") from error


def _check_size(path: Path) -> None:
    """FFmpeg takes a WAV file's length from its size, so it never notices that one was cut short."""
    try:
        with path.open("rb") as file:
            head = file.read(12)
    except OSError as error:
        raise InputError(f"{path}: can't read: {error.strerror}") from error
    if not head:
        raise InputError(f"{path}: the file is empty")
    if head[:4] == b"RIFF" and head[8:] == b"WAVE":
        stated, size = int.from_bytes(head[4:8], "little"), path.stat().st_size
        placeholder = stated >= 0x7FFF0000  # what programs write when they can't seek back
        if not placeholder and size < 0.99 * stated:
            raise InputError(f"{path}: cut short: it has {size:,} of {stated + 8:,} bytes")


def _check_length(path: Path, seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise InputError(f"{path}: is longer than the limit of {MAX_HOURS} hours; split it")


def _duration(stream: av.AudioStream) -> float | None:
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    microseconds = getattr(stream.container, "duration", None)
    return microseconds / 1e6 if microseconds else None


def _promised_duration(stream: av.AudioStream) -> float:
    """The length of the sound where the header states it exactly, else 0."""
    container = stream.container
    kind = container.format.name.split(",")[0]
    exact = (
        kind in ("flac", "mov")
        or (kind == "mp3" and bool(stream.start_time))  # the frame count comes with the encoder delay
        or (kind == "matroska" and len(container.streams) == 1)  # with video, it is the longer track's
    )
    return (_duration(stream) or 0.0) if exact else 0.0


def _decode(path: Path, stream: av.AudioStream, rate: int) -> Iterator[Samples]:
    import av

    channels, layout = stream.channels, stream.layout

    def arrays(frames: list[av.AudioFrame]) -> Iterator[Samples]:
        for frame in frames:
            samples = frame.to_ndarray().astype(np.float32, copy=False)
            yield samples.reshape(-1, channels).T

    resampler, setup = None, None
    position = 0.0
    for frame in _frames(path, stream):
        # Times follow the file's own clock, so that they match a player's.
        gap = 0.0 if frame.time is None else frame.time - _clock_start(stream) - position
        gap = gap if gap > TIMESTAMP_JITTER else 0.0
        position += gap + frame.samples / frame.rate
        _check_length(path, position)
        if resampler is None or gap or setup != (frame.format.name, frame.layout.name, frame.rate):
            if resampler:
                yield from arrays(resampler.resample(None))
            resampler = av.AudioResampler("flt", layout, rate, frame_size=rate)
            setup = (frame.format.name, frame.layout.name, frame.rate)
        for left in range(round(gap * rate), 0, -rate):
            yield np.zeros((channels, min(left, rate)), np.float32)
        frame.pts = None
        yield from arrays(resampler.resample(frame))
    if resampler is None:
        raise InputError(f"{path}: holds no sound")
    yield from arrays(resampler.resample(None))
    if (promised := _promised_duration(stream)) - position > TOLERATED_LOSS:
        raise InputError(f"{path}: cut short: the sound ends at {position:.1f} s of {promised:.1f} s")


def _clock_start(stream: av.AudioStream) -> float:
    return (getattr(stream.container, "start_time", None) or 0) / 1e6


def _frames(path: Path, stream: av.AudioStream) -> Iterator[av.AudioFrame]:
    import av

    lost = 0.0
    assert isinstance(stream.container, av.container.InputContainer)
    for packet in stream.container.demux(stream):
        try:
            yield from stream.decode(packet)
        except av.InvalidDataError:
            lost += float((packet.duration or 0) * (stream.time_base or 0))
            if lost > TOLERATED_LOSS:
                raise InputError(
                    f"{path}: damaged: over {TOLERATED_LOSS:g} s of it can't be decoded"
                ) from None
