"""What the order of the rows means: whether they follow one another, and who speaks after whom."""

import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dialact.conversation import Conversation, Utterance
from dialact.formats import READ_FORMATS
from dialact.tagger.layout import speaker_numbers

_SUFFIXES = {suffix.lower() for suffix in READ_FORMATS.values()}


class Turn(IntEnum):
    """How an earlier utterance's speaker relates to this one's."""

    NONE = 0
    """There is no such utterance, or it is no evidence."""
    UNKNOWN = 1
    SAME = 2
    OTHER = 3


def is_independent(rows: Conversation) -> bool:
    """Whether the rows name no speaker and no conversation, and so are a list rather than talk.

    A file's name is none: readers give it to unnamed rows, and tagging writes it into its output.
    """
    name = Path(rows.name)
    unnamed = name.name in {"conversation", "stdin", rows.source and rows.source.name}
    return (unnamed or name.suffix.lower() in _SUFFIXES) and all(row.speaker is None for row in rows)


def turns(utterances: Sequence[Utterance]) -> NDArray[np.intp]:
    """Each utterance's Turn from the one before last and from the last. "Ann" and "ANN" are one."""
    names = {u.speaker for u in utterances}
    person = {name: name and unicodedata.normalize("NFKC", name).casefold().strip(" .") for name in names}
    speaker = speaker_numbers(person[u.speaker] for u in utterances)
    known = np.array([u.speaker is not None for u in utterances], dtype=bool)
    found = np.full((len(utterances), 2), Turn.NONE, dtype=np.intp)
    for back in (1, 2):
        relation = np.where(speaker[back:] == speaker[:-back], Turn.SAME, Turn.OTHER)
        found[back:, -back] = np.where(known[back:] & known[:-back], relation, Turn.UNKNOWN)
    return found
