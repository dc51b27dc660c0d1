"""Text as the tokens that word models count, in any script."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from dialact.unspaced import UNSPACED

UNKNOWN, START, END = range(3)
SPECIAL = ("<unk>", "<s>", "</s>")
MARKS = ".,?!;:¿¡。、،؟।"

_LETTER = rf'[^\s{MARKS}{UNSPACED}"“”„«»()*—–]'
_TOKEN = re.compile(rf"{_LETTER}+(?:(?<=\d)[.,:]\d{_LETTER}*)*|[{MARKS}{UNSPACED}]")  # unspaced: by letter
_MARK_SET = frozenset(MARKS)


def tokens(text: str) -> list[str]:
    """Words in lower case, and punctuation marks. Angle brackets turn square, which keeps SPECIAL apart."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("’", "'")
    return _TOKEN.findall(text.lower().replace("<", "[").replace(">", "]"))


def is_punctuated(sentence: Sequence[str]) -> bool:
    return not _MARK_SET.isdisjoint(sentence)


def bare(sentence: Iterable[str]) -> list[str]:
    """The tokens that a recognizer would give."""
    return [token for token in sentence if token not in _MARK_SET]


def spoken(text: str) -> list[str]:
    return bare(tokens(text))


def encode(sentences: Iterable[Sequence[str]], numbers: Mapping[str, int]) -> NDArray[np.intp]:
    """The sentences end to end as numbers, each between START and END."""
    framed = chain.from_iterable((SPECIAL[START], *sentence, SPECIAL[END]) for sentence in sentences)
    return np.fromiter(map(numbers.get, framed, repeat(UNKNOWN)), dtype=np.intp)
