"""Praat's TextGrid, in its long and short text forms."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import BinaryIO, NamedTuple

from dialact.conversation import Conversation
from dialact.errors import InputError
from dialact.formats import tiers
from dialact.formats.document import Document, shown
from dialact.formats.layers import layers
from dialact.formats.spans import only_one
from dialact.formats.timeline import Interval

# To Praat, both forms are a run of free-standing strings and numbers; everything else is comment.
_VALUE = re.compile(r'(?:[^"!0-9.\[-]++|\[[0-9]*+\]?|!.*+)*+("(?:[^"]++|"")*+"?|[^ \t\n"]++|\Z)')
_LATEST = 1e12


class PraatTier(NamedTuple):
    name: str
    start: float
    end: float
    intervals: list[Interval]
    of_points: bool = False


def read(document: Document) -> list[Conversation]:
    _, _, grid = _Parser(document.text, keep_gaps=False).grid()
    return tiers.read([tiers.Tier(t.name, t.intervals, dependent=t.of_points) for t in grid], document)


def write(conversations: Iterable[Conversation], stream: BinaryIO, original: Document | None = None) -> None:
    start, end, kept = _Parser(original.text, keep_gaps=True).grid() if original else (0.0, 0.0, [])
    results = layers(only_one(conversations, "TextGrid"), "TextGrid", {tier.name for tier in kept})
    added = [tier for layer in results for tier in layer if tier.intervals]
    start = min([start, *(tier.intervals[0].start for tier in added)])
    end = max([end, *(tier.intervals[-1].end for tier in added)])
    grid = kept + [PraatTier(t.name, start, end, list(_gapless(t.intervals, start, end))) for t in added]
    stream.writelines(part.encode() for part in _long_form(start, end, grid))


class _Parser:
    def __init__(self, text: str, keep_gaps: bool) -> None:
        self.text = text
        self.keep_gaps = keep_gaps
        self.values: list[str] = _VALUE.findall(text)  # the last is empty, and marks the end
        self.place = 0

    def grid(self) -> tuple[float, float, list[PraatTier]]:
        _, kind = self.string(), self.string()
        if kind != "TextGrid":
            raise InputError(f"a Praat file of class {shown(kind)}, not a TextGrid")
        start, end = self.number(), self.number()
        size = 0 if "<absent>" in self.text[:200] else int(self.number())
        found = [self.tier() for _ in range(size)]
        if self.take():
            raise self.error("the end of the file, going by the sizes given above")
        return start, end, found

    def tier(self) -> PraatTier:
        of_points = self.string() != "IntervalTier"
        name, start, end, size = self.string(), self.number(), self.number(), int(self.number())
        intervals = self.points(size) if of_points else self.intervals(size)
        return PraatTier(name, start, end, intervals, of_points)

    def points(self, size: int) -> list[Interval]:
        return [Interval(time := self.number(), time, self.string()) for _ in range(size)]

    def intervals(self, size: int) -> list[Interval]:
        """They are most of a file, so they are checked and converted a column at a time."""
        stop = self.place + 3 * size
        starts, ends, texts = (self.values[self.place + column : stop : 3] for column in range(3))
        with suppress(ValueError):
            times = [*map(float, starts)], [*map(float, ends)]
            sound = len(texts) == size and all(map(_is_string, set(texts)))
            if sound and all(sum(map(abs, column)) < _LATEST for column in times):
                self.place = stop
                return [
                    Interval(start, end, _unquoted(text))
                    for start, end, text in zip(*times, texts, strict=True)
                    if text != '""' or self.keep_gaps
                ]
        # One at a time, to say where the fault is.
        return [Interval(self.number(), self.number(), self.string()) for _ in range(size)]

    def take(self) -> str:
        self.place += 1
        return self.values[self.place - 1]

    def string(self) -> str:
        if not _is_string(text := self.take()):
            raise self.error("text in quotes")
        return _unquoted(text)

    def number(self) -> float:
        with suppress(ValueError):
            if abs(number := float(self.take())) < _LATEST:
                return number
        raise self.error("a number")

    def error(self, expected: str) -> InputError:
        """About the value last taken."""
        value = next(islice(_VALUE.finditer(self.text), self.place - 1, None))
        line = self.text.count("\n", 0, value.start(1)) + 1
        found = shown(value[1]) if value[1] else "the end"
        return InputError(f"line {line}: expected {expected}, not {found}")


def _is_string(value: str) -> bool:
    return value[:1] == '"' and not value.count('"') % 2


def _unquoted(value: str) -> str:
    return value[1:-1].replace('""', '"')


def _gapless(intervals: list[Interval], start: float, end: float) -> Iterator[Interval]:
    for interval in intervals:
        if interval.start > start:
            yield Interval(start, interval.start, "")
        yield interval
        start = interval.end
    if end > start:
        yield Interval(start, end, "")


def _long_form(start: float, end: float, grid: list[PraatTier]) -> Iterator[str]:
    yield (
        f'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = {start} \nxmax = {end} \n'
        f"tiers? <exists> \nsize = {len(grid)} \nitem []: \n"
    )
    for number, tier in enumerate(grid, 1):
        kind, items = ("TextTier", "points") if tier.of_points else ("IntervalTier", "intervals")
        yield (
            f'    item [{number}]:\n        class = "{kind}" \n        name = {_quoted(tier.name)} \n'
            f"        xmin = {tier.start} \n        xmax = {tier.end} \n"
            f"        {items}: size = {len(tier.intervals)} \n"
        )
        for index, (began, ended, text) in enumerate(tier.intervals, 1):
            yield f"        {items} [{index}]:\n"
            if tier.of_points:
                yield f"            number = {began} \n            mark = {_quoted(text)} \n"
            else:
                yield f"            xmin = {began} \n            xmax = {ended} \n"
                yield f"            text = {_quoted(text)} \n"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
