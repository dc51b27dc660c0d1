"""A side is all of one speaker's speech: the frames that are theirs, on the channel that is theirs."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dialact.conversation import Conversation, Utterance
from dialact.errors import InputError
from dialact.prosody.arrays import FRAME_RATE, Floats, Indices, Mask, Runs, median_smoothed, ratio
from dialact.prosody.channels import Channel, decibels
from dialact.prosody.rate import BRIDGED, enrate
from dialact.prosody.tracks import Tracks
from dialact.speech.audio import SPEAKER_NAMES

GOOD_F0 = 0.75
"""Times the side's mode. Anything lower is taken for halving or creak."""
STRETCH_PAUSE = 30
"""Frames. Without a transcript, a pause this long ends an utterance."""
OVERRUN = 1.0
"""Seconds. Captions linger, so a transcript may end this long after its recording."""

_MODE_KERNEL = np.hanning(25)


@dataclass(frozen=True)
class Side:
    """Its tracks hold only the frames of its utterances and the short gaps between them."""

    rows: Indices
    """Its utterances' places in the conversation."""
    utterances: Runs
    channel: int
    frames: Indices
    """Each frame's place in the recording."""
    f0: Floats
    rms: Floats
    speech: Mask
    clipped: Mask
    mixed: Mask
    """Where someone else speaks on the same channel. F0 and RMS are missing there."""
    enrate: Floats

    @cached_property
    def good_f0(self) -> Floats:
        voiced = self.f0[~np.isnan(self.f0)]
        if not len(voiced):
            return self.f0
        mode = np.convolve(np.bincount(voiced.astype(int)), _MODE_KERNEL).argmax() - len(_MODE_KERNEL) // 2
        return np.where(self.f0 > GOOD_F0 * mode, self.f0, np.nan)

    @cached_property
    def smooth_f0(self) -> Floats:
        return median_smoothed(self.good_f0)

    @cached_property
    def snr_rank(self) -> Floats:
        """The share of the side's speech that is quieter. Over steady noise, level and SNR rank alike."""
        own = self.speech & ~self.mixed
        steps = (4 * (decibels(self.rms[own]) + 121)).astype(int)
        counts = np.bincount(steps)
        rank = np.full(len(own), np.nan, np.float32)
        rank[own] = ratio(counts.cumsum() - counts / 2, len(steps))[steps]
        return rank

    @cached_property
    def spoken(self) -> Runs:
        """The utterances without the silence at their edges."""
        return self.utterances.trimmed(self.speech)


def stretches(tracks: Tracks) -> list[Utterance]:
    """Wordless utterances from the sound alone. Where there are several channels, each is a speaker."""
    several = len(tracks.channels) > 1
    rows = [
        Utterance(
            "", SPEAKER_NAMES[channel.number] if several else None, start / FRAME_RATE, stop / FRAME_RATE
        )
        for channel in tracks.channels
        for start, stop in np.column_stack(Runs.of(channel.speech).bridged(STRETCH_PAUSE)).tolist()
    ]
    return sorted(rows, key=lambda row: row.start or 0)


def spans_of(conversation: Conversation, tracks: Tracks | None = None) -> Floats:
    """[utterance, start and end]. A lone utterance with no times is all the speech in its recording."""
    spans = np.array([row.span or (None, None) for row in conversation], dtype=float).reshape(-1, 2)
    spans[~(spans[:, 1] >= spans[:, 0])] = np.nan
    if tracks is None:
        return spans
    _check_fit(conversation, tracks.duration)
    if len(conversation) == 1 and conversation[0].end is None and (heard := stretches(tracks)):
        spans[0] = heard[0].start, max(row.end or 0 for row in heard)
    return spans


def _check_fit(conversation: Conversation, duration: float) -> None:
    latest_start = max((row.start or 0 for row in conversation), default=0)
    latest = max(latest_start, max((row.end or 0 for row in conversation), default=0))
    if latest > duration + OVERRUN or latest_start > duration:
        raise InputError(
            f"{conversation.source or conversation.name}: the transcript runs past its audio: it goes on to "
            f"{latest:.1f} s, but {conversation.audio or 'the recording'} ends at {duration:.1f} s"
        )


def find_sides(conversation: Conversation, tracks: Tracks) -> list[Side]:
    """A side for each speaker who has times."""
    spans, size = spans_of(conversation, tracks), len(tracks.channels[0].f0)
    runs = Runs(*(np.nan_to_num(spans) * FRAME_RATE).round().clip(0, size).astype(np.intp).T)
    placed = _place(conversation, np.flatnonzero(~np.isnan(spans[:, 0])), runs, tracks.channels)
    sides = []
    for place, channel in enumerate(tracks.channels):
        speakers = [rows for (_, at), rows in placed.items() if at == place]
        voices = np.zeros(size, np.intp)
        for rows in speakers:
            voices[runs.pick(rows).bridged(1).frames()] += 1
        sides += [_side(rows, runs.pick(rows), channel, voices) for rows in speakers]
    return sides


def _place(
    conversation: Conversation, timed: Indices, runs: Runs, channels: list[Channel]
) -> dict[tuple[str | None, int], Indices]:
    """The rows of each speaker and channel. Rows with no speaker each find their own channel."""
    by_speaker = defaultdict(list)
    for row in timed.tolist():
        by_speaker[conversation[row].speaker].append(row)
    if len(channels) == 1:
        return {(speaker, 0): np.array(rows) for speaker, rows in by_speaker.items()}
    speech = np.array([channel.speech for channel in channels])
    # Speech beyond a channel's usual share, or the busiest channel would draw every backchannel.
    evidence = runs.total(speech) - speech.mean(axis=1, keepdims=True) * runs.sizes / 2
    placed: dict[tuple[str | None, int], Indices] = {}
    for speaker, members in by_speaker.items():
        rows = np.array(members)
        own = evidence[:, rows]
        best = own.argmax(axis=0) if speaker is None else np.full(len(rows), own.sum(axis=1).argmax())
        placed |= {(speaker, place): rows[best == place] for place in set(best.tolist())}
    return placed


def _side(rows: Indices, runs: Runs, channel: Channel, voices: Indices) -> Side:
    frames = runs.bridged(BRIDGED).frames()
    utterances = Runs(*np.searchsorted(frames, np.array(runs)))
    inside = utterances.mask(len(frames))
    mixed = voices[frames] > inside
    speech = channel.speech[frames] & inside
    # Frames that are far apart in the recording are neighbours here, so stretches are found there.
    heard = frames[speech & ~mixed]
    long_runs = Runs(heard, heard + 1).bridged(BRIDGED)
    rate = enrate(channel.rms[frames], Runs(*np.searchsorted(frames, np.array(long_runs))))
    return Side(
        rows=rows,
        utterances=utterances,
        channel=channel.number,
        frames=frames,
        f0=np.where(speech & ~mixed, channel.f0[frames], np.nan),
        rms=np.where(mixed, np.nan, channel.rms[frames]),
        speech=speech,
        clipped=channel.clipped[frames],
        mixed=mixed,
        enrate=np.where(mixed, np.nan, rate),
    )
