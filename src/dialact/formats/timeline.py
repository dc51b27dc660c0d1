"""Rows in time: building them from words, and matching them to intervals."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import NamedTuple, Protocol

from dialact.conversation import Utterance, Word
from dialact.words import from_words

PAUSE = 1.0
"""Seconds of silence that end a row, where a file has only words."""


class Timed(Protocol):
    @property
    def start(self) -> float | None: ...
    @property
    def end(self) -> float | None: ...


class Interval(NamedTuple):
    start: float
    end: float
    text: str


def rows_from_words(spoken: Iterable[tuple[str | None, Word]], at_pauses: bool = True) -> list[Utterance]:
    """Cut one channel's words into rows, at each pause and change of speaker."""
    rows = []
    for speaker, run in groupby(spoken, key=lambda pair: pair[0]):
        words: list[Word] = []
        for _, word in run:
            if at_pauses and words and (word.start or 0) - (words[-1].end or math.inf) >= PAUSE:
                rows.append(from_words(words, speaker))
                words = []
            words.append(word)
        rows.append(from_words(words, speaker))
    return rows


def split_by_speaker(row: Utterance, speakers: Sequence[str | None], at_pauses: bool) -> list[Utterance]:
    """Cut a row where its words' speakers change. A word with no speaker stays with the one before it."""
    known = [speaker for speaker in speakers if speaker is not None]
    current = known[0] if known else row.speaker
    filled = [current := speaker or current for speaker in speakers]
    parts = rows_from_words(zip(filled, row.words, strict=False), at_pauses)
    if len(parts) > 1 and (texts := _share_out(row.text, parts)):
        return [
            replace(part, text=text, extra=dict(row.extra)) for part, text in zip(parts, texts, strict=True)
        ]
    if known:
        row.speaker = Counter(known).most_common(1)[0][0]
    return [row]


def _share_out(text: str, parts: list[Utterance]) -> list[str] | None:
    """Each part's stretch of the text, if their words match it one for one or letter for letter."""
    tokens = text.split()
    if len(tokens) == sum(len(part.text.split()) for part in parts):
        rest = iter(tokens)
        return [" ".join(islice(rest, len(part.text.split()))) for part in parts]
    sizes = [len("".join(part.text.split())) for part in parts]
    letters = re.findall(r"\S\s*", text)
    if len(letters) == sum(sizes):
        rest = iter(letters)
        return ["".join(islice(rest, size)).strip() for size in sizes]
    return None


def best_matches(
    items: Sequence[Timed], intervals: Sequence[Interval], or_nearest: bool = False
) -> list[Interval | None]:
    """For each item, the interval that shares most of its time; of equals, the closest fit."""
    if not (items and intervals):
        return [None] * len(items)
    exact: dict[tuple[float | None, float | None], Interval] = {(i.start, i.end): i for i in intervals}
    matches = [exact.get((item.start, item.end)) for item in items]
    if all(matches):
        return matches
    coming = sorted(intervals, reverse=True)
    near: list[Interval] = []
    unmatched = (pair for pair in enumerate(items) if not matches[pair[0]])
    timed = ((item.start, item.end or item.start, i) for i, item in unmatched if item.start is not None)
    for start, end, index in sorted(timed):
        while coming and (not near or near[-1].start <= end):
            near.append(coming.pop())
        shared, _, best = max([(min(end, i.end) - max(start, i.start), i.start - i.end, i) for i in near])
        if or_nearest or shared > 0 or (shared == 0 and (start == end or best.start == best.end)):
            matches[index] = best
        latest = max(near, key=lambda interval: (interval.end <= start, interval.end))
        near = [interval for interval in near if interval.end > start or interval is latest]
    return matches
