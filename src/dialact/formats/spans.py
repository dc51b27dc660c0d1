"""Placing utterances in time, for the formats that can't do without."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from dialact.conversation import Conversation, Utterance
from dialact.errors import OutputError
from dialact.formats.document import log

SECONDS_PER_WORD = 0.3
SHORTEST = 0.001


class Span(NamedTuple):
    start: float
    end: float
    utterance: Utterance


def only_one(conversations: Iterable[Conversation], format: str) -> Conversation:
    found = list(islice(conversations, 2))
    if len(found) != 1:
        raise OutputError(
            f"{format} holds one conversation a file; write to a folder, or use JSONL, CSV or XLSX"
        )
    return found[0]


def spans(conversation: Conversation, format: str) -> list[Span]:
    """A start and an end for every utterance. Those not known are spread between their known neighbours."""
    rows = conversation.utterances
    if rows and all(u.start is None for u in rows):
        raise OutputError(f"{conversation.name} has no times, which {format} needs; use JSONL, CSV or XLSX")
    if missing := sum(u.start is None or u.end is None for u in rows):
        log.warning(
            "%s: %s needs times, so those of %d utterances are estimates", conversation.name, format, missing
        )
    placed: list[Span] = []
    run: list[Utterance] = []
    for u, following in zip(rows, [*rows[1:], None], strict=False):
        run.append(u)
        if u.end is None and following and following.start is None:
            continue
        sizes = [len(member.text.split()) or 1 for member in run]
        start = run[0].start if run[0].start is not None else placed[-1].end if placed else 0.0
        end = u.end
        if end is None:
            end = start + sum(sizes) * SECONDS_PER_WORD
            if following and following.start is not None and following.start > start:
                end = min(end, following.start)
        step = (end - start) / sum(sizes)
        for member, size in zip(run, sizes, strict=True):
            stop = end if member is u else round(start + size * step, 3)
            placed.append(
                Span(start, stop if stop - start > SHORTEST * 0.99 else round(start + SHORTEST, 6), member)
            )
            start = placed[-1].end
        run = []
    return placed
