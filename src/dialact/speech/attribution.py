"""Giving recognized words to speakers."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from dialact.speech.passages import Heard
from dialact.speech.timeline import Mask, frames
from dialact.speech.viterbi import cheapest_path

# What a change of speaker costs, in words given to someone who is silent. Word times are a little off at the
# edges of turns, and a sentence that runs through an overlap belongs to the one who began it.
MID_SENTENCE, AT_COMMA, AT_BREAK = 1.6, 0.8, 0.1
PAUSE = frames(0.3)


def attribute(words: Sequence[Heard], speakers: Mapping[str, Mask]) -> dict[str, list[Heard]]:
    """Each speaker's words, by the cheapest path through the speakers."""
    said: dict[str, list[Heard]] = {name: [] for name in speakers}
    if not words:
        return said
    silent = np.array([[1 - mask[word.span.frames].mean() for mask in speakers.values()] for word in words])
    change = 1 - np.eye(len(speakers))
    path = cheapest_path(silent, (change * _change_cost(*pair) for pair in pairwise(words)))
    names = list(speakers)
    for word, index in zip(words, path, strict=True):
        said[names[index]].append(word)
    return said


def _change_cost(before: Heard, after: Heard) -> float:
    if before.text.endswith(tuple(".?!。？！")) or after.span.start - before.span.end > PAUSE:
        return AT_BREAK
    return AT_COMMA if before.text.endswith(tuple(",，、")) else MID_SENTENCE
