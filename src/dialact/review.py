"""The coding loop: choosing the utterances whose labels would teach a model most, as a sheet to fill in."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from dialact import formats
from dialact.conversation import Conversation, Utterance
from dialact.errors import InputError, OutputError
from dialact.tagger.guesses import is_guess, without_guesses
from dialact.tagger.tagger import Tagger
from dialact.tagger.turns import is_independent
from dialact.words import letters

BEFORE, AFTER = 2, 1
"""The rows of context around an utterance in talk. The coder needs them, and so does the model."""
SAME_DOUBT = 0.1
"""Each pick between two acts widens the margin of the next between them, so that the sheet is varied."""
SUGGESTED, RUNNER_UP = "suggested", "runner_up"
NONE = "none"


class Place(NamedTuple):
    conversation: int
    row: int


def tag_afresh(
    tagger: Tagger, talks: Iterable[Conversation], *, keep_segments: bool = False, any_language: bool = False
) -> Iterator[Conversation]:
    """The talk tagged. What a model has tagged before keeps its utterances, but those acts are no labels."""
    for was_tagged, run in groupby(talks, lambda talk: any(map(is_guess, talk))):
        yield from tagger.tag_all(
            map(without_guesses, run), keep_segments=keep_segments or was_tagged, any_language=any_language
        )


def most_useful(
    tagged: Sequence[Conversation], count: int, coded: Iterable[Conversation] = ()
) -> list[Place]:
    """The unlabelled utterances whose two likeliest acts are closest, with no text twice."""
    done = {
        key for rows in coded for row, key in zip(rows, _keys(rows), strict=True) if row.label is not None
    }
    doubts: dict[frozenset[str | None], list[tuple[float, Place]]] = defaultdict(list)
    for number, rows in enumerate(tagged):
        for index, (row, key) in enumerate(zip(rows, _keys(rows), strict=True)):
            if row.reference is None and row.confidence is not None and key[0] and key not in done:
                rival, chance = next(iter(row.alternatives.items()), (None, 0.0))
                doubts[frozenset([row.act, rival])].append((row.confidence - chance, Place(number, index)))
    queue = [
        (margin + SAME_DOUBT * rank, place)
        for own in doubts.values()
        for rank, (margin, place) in enumerate(_distinct(sorted(own), tagged))
    ]
    return [place for _, place in _distinct(sorted(queue), tagged)][:count]


def sheet(
    tagged: Sequence[Conversation], places: Sequence[Place], *, prefill: bool = False
) -> list[Conversation]:
    """Independent rows as one list, and talk as excerpts. No row has an act unless `prefill` is set."""
    chosen, shown = set(places), defaultdict[int, set[int]](set)
    alone = [is_independent(rows) for rows in tagged]
    lone = [_blank(tagged[number][row], True, prefill) for number, row in places if alone[number]]
    for number, row in places:
        if not alone[number]:
            shown[number].update(range(max(0, row - BEFORE), min(len(tagged[number]), row + AFTER + 1)))
    excerpts = [Conversation(lone)] if lone else []
    for number, rows in sorted(shown.items()):
        for row in sorted(rows):
            if row - 1 not in rows:
                excerpts.append(Conversation([], f"{tagged[number].name} #{row + 1}"))
            excerpts[-1].utterances.append(_blank(tagged[number][row], (number, row) in chosen, prefill))
    return excerpts


def check_sheet(path: Path) -> None:
    if path.suffix.lower() not in (".xlsx", ".csv", ".tsv", ".jsonl"):
        raise OutputError(f"{path}: a sheet's name ends in .xlsx, .csv, .tsv or .jsonl")
    if path.exists():
        raise OutputError(f"{path}: exists, and may hold your codes; choose another name")


def write_sheet(
    tagged: Sequence[Conversation],
    path: Path,
    count: int = 50,
    *,
    coded: Iterable[Conversation] = (),
    prefill: bool = False,
) -> int:
    """Write the most useful utterances that `coded` hasn't labelled yet, and say how many there are."""
    check_sheet(path)
    if not (places := most_useful(tagged, count, coded)):
        raise InputError("nothing to review: every utterance has a label already")
    formats.write(sheet(tagged, places, prefill=prefill), path)
    return len(places)


def _keys(rows: Conversation) -> Iterator[tuple[str, str]]:
    """What makes an utterance the same in a transcript and in a sheet: its words, and those before it."""
    texts = [letters(row.text) for row in rows]
    return zip(texts, [""] * len(texts) if is_independent(rows) else ["", *texts], strict=False)


def _distinct(
    ranked: Iterable[tuple[float, Place]], tagged: Sequence[Conversation]
) -> list[tuple[float, Place]]:
    first: dict[str, tuple[float, Place]] = {}
    for margin, place in ranked:
        first.setdefault(letters(tagged[place.conversation][place.row].text), (margin, place))
    return list(first.values())


def _blank(row: Utterance, asked: bool, prefill: bool) -> Utterance:
    start, end = row.span or (None, None)
    blank = Utterance(row.text, row.speaker, start, end, id=row.id)
    if not asked:
        return blank
    guess = row.act or NONE
    hints = {SUGGESTED: guess, RUNNER_UP: next(iter(row.alternatives), None)}
    return replace(blank, act=guess if prefill else None, confidence=row.confidence, extra=hints)
