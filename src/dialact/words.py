"""An utterance's text as words, each with its time where the input has one."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from dialact.conversation import Utterance, Word

# Free-standing punctuation stays with a neighbour, so that no utterance is only "?" or "-".
_WORD = re.compile(r"(?:^(?:[^\w\s]+\s+)+)?\S+(?:\s+[^\w\s]+(?!\S))*")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_ALIGNED_AT_ONCE = 400
"""Alignment is quadratic, so a long row is aligned in blocks of this many words."""


def split(text: str) -> list[str]:
    """The words of a text, spelled as written."""
    return _WORD.findall(text.strip())


def letters(word: str) -> str:
    """A word without case or punctuation, for comparing two spellings of it."""
    return _NOT_A_LETTER.sub("", word).casefold()


def bare(text: str) -> str:
    """A text as a plain recognizer gives it: in lower case, and without punctuation."""
    return " ".join(re.findall(r"\w+(?:['-]\w+)*", text.lower()))


def words_of(utterance: Utterance) -> list[Word]:
    """The words of `text`, with the times of the entries in `words` that they match."""
    texts, timed = split(utterance.text), utterance.words
    if not timed:
        return [Word(text) for text in texts]
    if texts == [word.text for word in timed]:
        return list(timed)
    return timed_like(texts, timed)


def timed_like(texts: Sequence[str], timed: Sequence[Word]) -> list[Word]:
    """Give words the times of another transcription of the same speech. Unmatched words get none."""
    ours, theirs = [letters(text) for text in texts], [letters(word.text) for word in timed]
    words = [Word(text) for text in texts]
    for index, first, last in _matches(ours, theirs):
        words[index] = Word(texts[index], timed[first].start, timed[last].end)
    return words


def _matches(ours: list[str], theirs: list[str]) -> list[tuple[int, int, int]]:
    """Each matched word of ours, with the first and last word of theirs that it covers."""
    if ours == theirs:
        return [(index, index, index) for index in range(len(ours))]
    matches: list[tuple[int, int, int]] = []
    i = j = 0
    while i < len(ours) and j < len(theirs):
        block = ours[i : i + _ALIGNED_AT_ONCE], theirs[j : j + _ALIGNED_AT_ONCE]
        found: list[tuple[int, int, int]] = []
        for kind, i1, i2, j1, j2 in SequenceMatcher(None, *block, autojunk=False).get_opcodes():
            if i2 - i1 == j2 - j1:
                found += [(i + i1 + k, j + j1 + k, j + j1 + k) for k in range(i2 - i1)]
            elif kind == "replace" and i2 - i1 == 1:  # "25" for "twenty five"
                found.append((i + i1, j + j1, j + j2 - 1))
        if max(len(ours) - i, len(theirs) - j) <= _ALIGNED_AT_ONCE:
            return matches + found
        # The end of a block may pair up with words beyond it, so only its first half is settled.
        matches += (settled := found[: (len(found) + 1) // 2])
        i, j = (settled[-1][0] + 1, settled[-1][2] + 1) if settled else (i + len(block[0]), j + len(block[1]))
    return matches


def from_words(words: Sequence[Word], speaker: str | None) -> Utterance:
    """An utterance that consists of these words."""
    start = next((word.start for word in words if word.start is not None), None)
    end = next((word.end for word in reversed(words) if word.end is not None), None)
    return Utterance(
        " ".join([word.text for word in words]), speaker, start, end, () if start is None else words
    )
