"""Measures of words and speakers against a reference."""

import re
from collections import defaultdict

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.optimize import linear_sum_assignment

from dialact.conversation import Utterance

TICKS = 100  # scoring frames per second


def tokens(text):
    return re.findall(r"[a-z0-9]+", re.sub(r"['_-]", "", text.lower()))


def spoken(rows):
    """All the words, in order of time."""
    return sorted((word for row in rows for word in row.words), key=lambda word: word.start)


def word_errors(reference, rows):
    right, found = ([t for word in spoken(side) for t in tokens(word.text)] for side in (reference, rows))
    return np.array([Levenshtein.distance(right, found), len(right)])


def percent(counts):
    return f"{100 * counts[0] / counts[1]:.1f}%"


def timeline(rows, length):
    """[speaker, tick], with the speakers in order of appearance."""
    masks = defaultdict(lambda: np.zeros(round(length * TICKS), bool))
    for row in rows:
        masks[row.speaker][round(row.start * TICKS) : round(row.end * TICKS)] = True
    return np.array(list(masks.values()), bool).reshape(len(masks), round(length * TICKS))


def shared_ticks(reference, found):
    """Ticks with the right speaker, under the best one-to-one pairing of names."""
    together = reference.astype(np.float32) @ found.T
    return together[linear_sum_assignment(-together)].sum()


def attribution(reference, found):
    """Where one person speaks: the ticks given to them, given to anyone, and in all."""
    alone = reference.sum(axis=0) == 1
    return np.array(
        [shared_ticks(reference[:, alone], found[:, alone]), found[:, alone].any(0).sum(), alone.sum()]
    )


def closest(right, found):
    """The utterance whose time is most like this one's, or an empty one if none overlaps it."""

    def likeness(u):
        starts, ends = (u.start, right.start), (u.end, right.end)
        return (min(ends) - max(starts)) / (max(ends) - min(starts))

    return max((u for u in found if likeness(u) > 0), key=likeness, default=Utterance(""))
