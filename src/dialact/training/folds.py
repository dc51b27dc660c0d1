"""Holding out parts of the data."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from dialact.conversation import Conversation
from dialact.errors import InputError
from dialact.labels import labels_of, plain_label, unlabelled

_FEW_COPIES = 3


class Fold(NamedTuple):
    train: list[Conversation]
    held_out: list[Conversation]


def parts(conversations: Sequence[Conversation], count: int, by: str, seed: int) -> list[Fold]:
    """The folds by "conversation" or by "speaker"."""
    found = list({"conversation": by_conversation, "speaker": by_speaker}[by](conversations, count, seed))
    if not found:
        raise InputError("there are too few labels to hold any out")
    return found


def by_conversation(conversations: Sequence[Conversation], count: int, seed: int) -> Iterator[Fold]:
    """Hold out each conversation once. Too few are first cut into stretches; lone rows go by label."""
    talks = [c for c in conversations if len(c) > 1 and labels_of([c])]
    if 0 < len(talks) < count:
        size = max(1, sum(map(len, talks)) // (2 * count))
        talks = [
            replace(talk, utterances=talk[first : first + size], pieces=None)
            for talk in talks
            for first in range(0, len(talk), size)
        ]
    rows = [c for c in conversations if len(c) == 1 and c[0].label is not None]
    shuffle = random.Random(seed).shuffle
    shuffle(talks)
    shuffle(rows)
    units = talks + sorted(rows, key=lambda row: row[0].label or "")
    places = [number % count for number in _numbered(units)]
    for part in range(count):
        train = [unit for place, unit in zip(places, units, strict=True) if place != part]
        held_out = [unit for place, unit in zip(places, units, strict=True) if place == part]
        if labels_of(held_out) and labels_of(train):
            yield Fold(train, held_out)


def _numbered(units: Sequence[Conversation]) -> list[int]:
    """A few copies of a lone row share a number, or each would give the other away.

    A text that recurs more often, such as "yeah", will recur in use too.
    """
    texts = [plain_label(unit[0].text) if len(unit) == 1 else "" for unit in units]
    copies = Counter(texts)
    keys = (text if text and copies[text] <= _FEW_COPIES else place for place, text in enumerate(texts))
    numbers: dict[str | int, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def by_speaker(conversations: Sequence[Conversation], count: int, seed: int) -> Iterator[Fold]:
    """Hold out each speaker's labels once. A name means one person in every conversation."""
    said = Counter(u.speaker for c in conversations for u in c if u.label is not None)
    if None in said or len(said) < 2:
        raise InputError("to hold out speakers, every labelled utterance needs one, and there must be two")
    speakers = list(said)
    random.Random(seed).shuffle(speakers)

    def only(chosen: set[str | None]) -> list[Conversation]:
        return [
            replace(c, utterances=[u if u.speaker in chosen else unlabelled(u) for u in c], pieces=None)
            for c in conversations
            if chosen.intersection(c.speakers)
        ]

    for part in range(min(count, len(speakers))):
        held_out = set(speakers[part::count])
        yield Fold(only(said.keys() - held_out), only(held_out))
