"""What only a whole conversation's times can tell: their unit and origin, and where a clock went round."""

import math
import statistics
from itertools import pairwise

from dialact.conversation import Utterance, Word
from dialact.formats.document import Document, log
from dialact.formats.values import EPOCH

OVERLAP = 60
"""How many seconds a row may start before the one above it, and still be in its place."""

_HOUR = 3600
_EARLIEST = 6 * _HOUR
"""A recording's times begin near zero, so only those that begin later than this are times of day."""
_CLOCKS = [(24, 1), (12, 1), (24, 60), (12, 60)]
"""The hours on a clock's face, and 60 where 23:59 was misread as minutes and seconds."""


def past_midnight(utterances: list[Utterance], document: Document) -> None:
    """Times of day go round at midnight or one o'clock, which would put a call's end before its beginning."""
    starts = [u.start for u in utterances if u.start is not None]
    times = starts + [u.end for u in utterances[-1:] if u.end is not None]
    if not starts or min(times) >= starts[0]:
        return
    for hours, scale in _CLOCKS:
        if _goes_round([time * scale for time in times], hours) and (
            scale == 1 or not any(t % 1 for t in times)
        ):
            log.info("%s: times read as times of day, on a %d-hour clock", document.origin, hours)
            for u in utterances:
                u.start, u.end = (
                    None if time is None else _unwound(time * scale, starts[0] * scale, hours)
                    for time in (u.start, u.end)
                )
            return


def _goes_round(times: list[float], hours: int) -> bool:
    """Whether the times are in order on such a clock, with no long break where it goes round."""
    first, latest = times[0], max(times)
    if first < _EARLIEST or latest >= (13 if hours == 12 else 24) * _HOUR:
        return False
    unwound = [_unwound(time, first, hours) for time in times]
    gap = min((time for time in unwound if time > latest), default=math.inf) - latest
    return gap < hours * _HOUR / 6 and all(b >= a - OVERLAP for a, b in pairwise(unwound))


def _unwound(time: float, first: float, hours: int) -> float:
    return time + hours * _HOUR if time < first - OVERLAP else time


def keep_order(utterances: list[Utterance], document: Document) -> None:
    """In a typed transcript the order of lines outranks a time that is mistyped, or that starts again."""
    reached = 0.0
    backwards = []
    for u in utterances:
        if u.start is not None and u.start < reached - OVERLAP:
            backwards.append(f"{u.start:g} s")
            u.start = u.end = None
        reached = max(reached, u.start or 0)
    document.skipped("times that go backwards", backwards)


def from_first_moment(utterances: list[Utterance]) -> None:
    """Count dates from the first of them. They are dropped if they would reorder untimed messages."""
    starts = [u.start for u in utterances if u.start is not None]
    if not starts or abs(first := min(starts)) < EPOCH:
        return
    per_second = 1000 if first > EPOCH * 1000 else 1
    usable = starts == sorted(starts) or any(u.end is not None for u in utterances)

    def since(time: float | None) -> float | None:
        return round((time - first) / per_second, 6) if usable and time is not None else None

    for u in utterances:
        u.start, u.end = since(u.start), since(u.end)


def settle_counts(utterances: list[Utterance], document: Document) -> None:
    """Whisper's tables hold milliseconds and don't say so; nobody takes a minute over a typical word."""
    if _pace(utterances, step=1) > 60:
        log.info("%s: times read as milliseconds", document.origin)
        _divide(utterances, 1000)


def settle_clocks(utterances: list[Utterance], document: Document) -> None:
    """A spreadsheet takes a typed 1:05 for an hour and five minutes, and keeps it as 01:05:00."""
    if _pace(utterances, step=60) > 6 and (utterances[0].start or 0) < _EARLIEST:
        log.info("%s: times such as 01:05:00 read as minutes and seconds", document.origin)
        _divide(utterances, 60)


def _pace(utterances: list[Utterance], step: int) -> float:
    """The time that a typical word lasts, or 0 unless all times are whole steps."""
    paces = []
    for u in utterances:
        if (u.start or 0) % step or (u.end or 0) % step or (u.start or 0) > EPOCH:
            return 0
        if u.start is not None and u.end is not None:
            paces.append((u.end - u.start) / (u.text.count(" ") + 1 + len(u.text) // 20))
    return statistics.median(paces or [0])


def _divide(utterances: list[Utterance], by: int) -> None:
    for u in utterances:
        u.start, u.end = u.start and u.start / by, u.end and u.end / by
        u.words = [Word(text, a and a / by, b and b / by) for text, a, b in u.words] or ()
