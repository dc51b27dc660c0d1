"""Users' ratings of dialogues, from a table or from fields of the log, matched to the dialogues."""

import logging
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath
from statistics import fmean
from typing import Any, NamedTuple

from dialact.date.measures import Dialogue
from dialact.date.systems import SYSTEM
from dialact.errors import InputError
from dialact.formats import read_table
from dialact.formats.document import at
from dialact.formats.values import as_name, as_number
from dialact.words import letters

log = logging.getLogger(__name__)

RATING, SUCCESS = "rating", "success"
_SPELLINGS = {
    "conversation": ("conversation", "dialogue", "dialog", "session", "call", "file", "id", "name"),
    RATING: (RATING, "satisfaction", "usersatisfaction", "csat", "score", "stars"),
    SUCCESS: (SUCCESS, "tasksuccess", "completed", "resolved"),
    SYSTEM: (SYSTEM,),
}
_TRUTH = {"true": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "no": 0.0, "n": 0.0}


class Rating(NamedTuple):
    value: float
    predictors: dict[str, float]
    """Task success and any other chosen columns; NaN where one is empty."""


def match_ratings(
    dialogues: Sequence[Dialogue],
    ratings: Path | str | Iterable[Mapping[str, Any]] | None = None,
    *,
    column: str | None = None,
    predictors: Sequence[str] = (),
) -> dict[int, Rating]:
    """Each rated dialogue's place and rating. Several ratings of one dialogue are averaged.

    `ratings` is a table file or its rows. Without it, the dialogues' own fields are read.
    """
    is_file = isinstance(ratings, Path | str)
    given = read_table(ratings) if isinstance(ratings, Path | str) else ratings
    with at(ratings if is_file else "ratings"):
        rows = [_fields(dialogue) for dialogue in dialogues] if given is None else list(given)
        header = list(dict.fromkeys(name for row in rows for name in row))
        rating = _require(header, RATING, column)
        extras = {name: _require(header, name, name) for name in predictors}
        if success := _column(header, _SPELLINGS[SUCCESS]):
            extras = {SUCCESS: success} | {name: c for name, c in extras.items() if c != success}
        found = defaultdict(list)
        places = range(len(rows)) if given is None else _places(dialogues, rows, header)
        for place, row in zip(places, rows, strict=True):
            if place is not None:
                with at(f"dialogue '{dialogues[place].conversation.name}'"):
                    numbers = [_number(row.get(name), name) for name in (rating, *extras.values())]
                if not math.isnan(numbers[0]):
                    found[place].append(numbers)
    if len(found) < len(dialogues):
        log.warning("%d of %d dialogues have no rating", len(dialogues) - len(found), len(dialogues))
    means = {place: map(_mean, zip(*own, strict=True)) for place, own in found.items()}
    return {
        place: Rating(value, dict(zip(extras, rest, strict=True))) for place, (value, *rest) in means.items()
    }


def _mean(numbers: Iterable[float]) -> float:
    return fmean([number for number in numbers if not math.isnan(number)] or [math.nan])


def _fields(dialogue: Dialogue) -> dict[str, Any]:
    return {name: v for row in dialogue.conversation for name, v in row.extra.items() if v is not None}


def _column(header: Sequence[str], spellings: Iterable[str]) -> str | None:
    plain = {letters(name): name for name in header}
    return next((plain[s] for name in spellings for s in (name, f"{name}id") if s in plain), None)


def _require(header: Sequence[str], field: str, chosen: str | None = None) -> str:
    if found := _column(header, [letters(chosen)] if chosen else _SPELLINGS[field]):
        return found
    raise InputError(f"no '{chosen or field}' column or field among: {', '.join(header) or 'none'}")


def _number(cell: object, what: str) -> float:
    number = _TRUTH.get(str(cell).strip().lower())
    number = as_number(cell, what) if number is None else number
    return math.nan if number is None else number


def _places(
    dialogues: Sequence[Dialogue], rows: Sequence[Mapping[str, Any]], header: Sequence[str]
) -> list[int | None]:
    """The dialogue that each row names: in full or, failing that, without its folder or suffix."""
    key, system = _require(header, "conversation"), _column(header, _SPELLINGS[SYSTEM])
    exact, loose = defaultdict(list), defaultdict(list)
    for place, dialogue in enumerate(dialogues):
        name = dialogue.conversation.name
        exact[name].append(place)
        path = PurePosixPath(dialogue.system, name)
        for spelling in {
            str(path),
            str(path.parent / path.stem),
            name.rpartition(".")[0],
            path.name,
            path.stem,
        }:
            loose[spelling.casefold()].append(place)

    names = [as_name(row.get(key), key) or "" for row in rows]
    stated = [(as_name(row.get(system), system) or "").casefold() if system else "" for row in rows]
    if {dialogue.system.casefold() for dialogue in dialogues}.isdisjoint(stated):
        stated = [""] * len(rows)  # the column means something else
    places: list[int | None] = []
    for name, own_system in zip(names, stated, strict=True):
        found = exact.get(name) or loose.get(name.casefold(), []) if name else []
        found = [place for place in found if own_system in ("", dialogues[place].system.casefold())]
        if len(found) > 1:
            systems = ", ".join(dict.fromkeys(dialogues[place].system for place in found))
            raise InputError(f"'{name}' names {len(found)} dialogues; add a system column ({systems})")
        places.append(found[0] if found else None)
    strays = [name for name, place in zip(names, places, strict=True) if place is None]
    if len(strays) == len(rows):
        ours = [dialogue.conversation.name for dialogue in dialogues[:3]]
        raise InputError(
            f"no rating matches a dialogue: '{key}' has names like {strays[:3]}, the logs {ours}"
        )
    if strays:
        log.warning("%d ratings match no dialogue, such as %r", len(strays), strays[0])
    return places
