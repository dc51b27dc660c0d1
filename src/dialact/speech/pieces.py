"""Scripts without spaces, in which the recognizer's "word" can be half a minute of talk.

Such a word is timed in pieces, since it runs through pauses and changes of speaker, and then joined again.
"""

import re
from collections.abc import Iterable

from dialact.speech.passages import Heard
from dialact.speech.timeline import Span
from dialact.unspaced import UNSPACED

JOINER = "\u2060"
"""Begins a piece that follows the one before it with no space."""
_UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")


def is_unspaced(word: str) -> bool:
    return bool(_UNSPACED_LETTER.search(word))


def as_pieces(tokens: Iterable[str]) -> list[str]:
    """A piece for each of one word's tokens. Punctuation and marks stay with a letter."""
    pieces = [""]
    for token in tokens:
        if token[:1].isalnum() and any(map(str.isalnum, pieces[-1])):
            pieces.append(JOINER)
        pieces[-1] += token
    return pieces


def as_written(word: str) -> str:
    """A word or a piece as it continues a text."""
    return word.removeprefix(JOINER) if word.startswith(JOINER) else f" {word}"


def joined(heard: Iterable[Heard]) -> list[Heard]:
    words: list[Heard] = []
    for text, span in heard:
        if words and text.startswith(JOINER):
            before = words.pop()
            text, span = before.text + as_written(text), Span(before.span.start, span.end)
        words.append(Heard(text.removeprefix(JOINER), span))
    return words
