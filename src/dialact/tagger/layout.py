"""A conversation's words in the order that a listener follows them, with who says each and when."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialact.conversation import Utterance, Word
from dialact.words import words_of

STRETCH_PAUSE = 0.6
"""A speaker's words stay together up to a pause of this many seconds; there others' words come between."""
LONGEST_SILENCE = 8.0
LONGEST_INTERRUPTION = 30
"""An utterance doesn't resume after more seconds of silence, or more words by others, than these."""


class Row(NamedTuple):
    """A row of the input, with at least one word. A fixed row is exactly one utterance."""

    speaker: str | None
    words: Sequence[Word]
    fixed: bool = False
    start: float | None = None
    end: float | None = None

    @classmethod
    def of(cls, utterance: Utterance, *, fixed: bool) -> "Row":
        """A row without text is heard as its best hypothesis, or as one wordless sound."""
        words = words_of(utterance)
        if not words:
            best = max(utterance.nbest, key=lambda hypothesis: hypothesis.score, default=None)
            sound = Word("", *utterance.span or ())
            words, fixed = words_of(Utterance(best.text if best else "")) or [sound], True
        return cls(utterance.speaker, words, fixed, utterance.start, utterance.span and utterance.end)


class Edge(IntEnum):
    """What the input says about the place after a word."""

    NONE = 0
    ROW = 1
    FIXED = 2


@dataclass(frozen=True, slots=True)
class Layout:
    """One entry per word, in reading order. Each speaker's own words keep the order of their rows."""

    words: list[Word]
    row: NDArray[np.intp]
    origin: NDArray[np.intp]
    """The word's index when the rows are read one after another."""
    speaker: NDArray[np.intp]
    speakers_known: bool
    start: NDArray[np.float64]
    end: NDArray[np.float64]
    """Word times, NaN where unknown."""
    following: NDArray[np.intp]
    """The same speaker's next word, or -1."""
    edge: NDArray[np.intp]
    must_end: NDArray[np.bool_]
    undecided: NDArray[np.bool_]
    """Where a segmenter has to say whether an utterance ends."""


def lay_out(rows: Sequence[Row]) -> Layout:
    sizes = np.array([len(row.words) for row in rows], dtype=np.intp)
    row_of = np.repeat(np.arange(len(rows)), sizes)
    words = [word for row in rows for word in row.words]
    start = np.array([word.start for word in words], dtype=float)
    end = np.array([word.end for word in words], dtype=float)
    speaker = speaker_numbers(row.speaker for row in rows)[row_of]

    lasts = np.cumsum(sizes) - 1
    firsts = lasts - sizes + 1
    onset, offset = start.copy(), end.copy()
    onset[firsts] = np.fmin(start[firsts], np.array([row.start for row in rows], dtype=float))
    offset[lasts] = np.fmax(end[lasts], np.array([row.end for row in rows], dtype=float))
    ends_row = np.zeros(len(words), dtype=bool)
    ends_row[lasts] = True

    opens_stretch = onset - np.roll(offset, 1) > STRETCH_PAUSE
    opens_stretch[firsts] = True
    order = order_by_time(np.where(opens_stretch, onset, np.nan), speaker)
    row_of, speaker, ends_row = row_of[order], speaker[order], ends_row[order]
    following = _following(speaker)
    fixed = np.array([row.fixed for row in rows], dtype=bool)[row_of]
    fixed_edge = ends_row & (fixed | fixed[following] & (following >= 0))
    out_of_reach = (
        (following < 0)
        | (following - np.arange(len(words)) - 1 > LONGEST_INTERRUPTION)
        | (onset[order][following] - offset[order] > LONGEST_SILENCE)
    )
    must_end = fixed_edge | out_of_reach & ~fixed
    return Layout(
        words=[words[index] for index in order.tolist()],
        row=row_of,
        origin=order,
        speaker=speaker,
        speakers_known=any(row.speaker is not None for row in rows),
        start=start[order],
        end=end[order],
        following=following,
        edge=np.where(fixed_edge, Edge.FIXED, np.where(ends_row, Edge.ROW, Edge.NONE)),
        must_end=must_end,
        undecided=~must_end & ~fixed,
    )


def order_by_time(moment: NDArray[np.float64], speaker: NDArray[np.intp]) -> NDArray[np.intp]:
    """A stable sort that never reorders one speaker. An entry with no time stays behind the one before it."""
    latest_timed = np.maximum.accumulate(np.where(np.isnan(moment), 0, np.arange(len(moment))))
    moment = np.nan_to_num(moment[latest_timed], nan=-np.inf)
    by_speaker = np.argsort(speaker, kind="stable")
    for own in np.split(by_speaker, np.flatnonzero(np.diff(speaker[by_speaker])) + 1):
        moment[own] = np.maximum.accumulate(moment[own])
    return np.argsort(moment, kind="stable")


def speaker_numbers(speakers: Iterable[str | None]) -> NDArray[np.intp]:
    """0 for the first speaker, 1 for the second, and so on. Unknown counts as one speaker."""
    numbers: dict[str | None, int] = {}
    return np.array([numbers.setdefault(speaker, len(numbers)) for speaker in speakers], dtype=np.intp)


def _following(speaker: NDArray[np.intp]) -> NDArray[np.intp]:
    by_speaker = np.argsort(speaker, kind="stable")
    following = np.full(len(speaker), -1, dtype=np.intp)
    same = np.diff(speaker[by_speaker]) == 0
    following[by_speaker[:-1][same]] = by_speaker[1:][same]
    return following
