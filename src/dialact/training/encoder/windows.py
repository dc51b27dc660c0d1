"""Cutting restyled conversations into labelled windows."""

from collections.abc import Iterator
from random import Random

import numpy as np

from dialact.sources.encoder.inputs import Vocabulary
from dialact.tagger.layout import lay_out
from dialact.training.encoder.optimize import IGNORE, Window
from dialact.training.encoder.samples import Sample


def windows(sample: Sample, vocabulary: Vocabulary, size: int, rng: Random) -> Iterator[Window]:
    """The sample in one random style. Beside the network's input, each piece has:

    `true_utterance`, numbered within the window, at the last piece of a word, and `true_ends`, where a
    boundary must be decided. Each utterance has its `beliefs`, and the `share` of it that is in the window.
    """
    rows, owners = sample.draw(rng)
    if not rows:
        return
    layout = lay_out(rows)
    inputs = vocabulary.encode(layout)
    owner = np.array(owners)[layout.origin]
    sizes = np.bincount(owner)

    length = len(inputs.pieces)
    labels = np.full((2, length), IGNORE)
    labels[:, inputs.word_ends] = [
        owner,
        np.where(layout.undecided, owner != owner[layout.following], IGNORE),
    ]
    span = size - 1
    for cut in range(-rng.randrange(span) if length > span else 0, length, span):
        first = max(0, min(cut, length - span))  # full windows, so that batches need no padding
        utterance, ends = np.pad(labels[:, first : first + span], [(0, 0), (1, 0)], constant_values=IGNORE)
        seen, slot, words = np.unique(utterance, return_inverse=True, return_counts=True)  # IGNORE is first
        yield inputs.window(first, first + span) | {
            "true_utterance": slot - 1,
            "true_ends": ends.astype(np.float32),
            "beliefs": sample.beliefs[seen[1:]],
            "share": (words[1:] / sizes[seen[1:]]).astype(np.float32),
            "present": np.ones(len(ends), dtype=np.int64),
        }
