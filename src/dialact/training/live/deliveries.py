"""Replaying a timed conversation as different recognizers and agents would deliver it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import nan
from random import Random

import numpy as np

from dialact.live.decision import SILENCES
from dialact.live.inputs import Heard, encode, window
from dialact.live.listener import CONTEXT
from dialact.live.truth import Moment
from dialact.schemes import Scheme
from dialact.sources.encoder.inputs import Vocabulary
from dialact.training.encoder.optimize import IGNORE, Window

_OPENING_WORDS = 4
"""Whether speech takes the floor is in doubt only for its first few words."""


def windows(call: Sequence[Moment], vocabulary: Vocabulary, scheme: Scheme, rng: Random) -> Iterator[Window]:
    """The call in one random delivery. Attention is causal, so a window teaches all its prefixes at once."""
    delivered = _deliver(call, rng)
    for first in range(rng.randrange(CONTEXT), len(delivered) - CONTEXT, CONTEXT):
        yield _window(delivered[first : first + CONTEXT + 1], vocabulary, scheme, rng)


def _window(
    words: Sequence[tuple[Heard, Moment]], vocabulary: Vocabulary, scheme: Scheme, rng: Random
) -> Window:
    """A stream sets the judged speaker against all others. So of three or more, only one can be taught."""
    speakers = sorted({heard.speaker for heard, _ in words})
    chosen = rng.choice(speakers)
    sides = [replace(heard, speaker=str(heard.speaker == chosen)) for heard, _ in words]
    pieces, features, word_ends = encode(sides, vocabulary)
    labels = np.full((len(pieces), 4 + len(SILENCES)), IGNORE, dtype=np.float32)
    for place, (_, m) in zip(word_ends, words, strict=True):
        if m.act is not None and (len(speakers) <= 2 or m.speaker == chosen):
            labels[place] = (
                scheme.index[m.act],
                m.share**0.75,
                m.takes_floor,
                1 if m.place < _OPENING_WORDS else 0.1,
                *(m.complete if m.pause >= silence else IGNORE for silence in SILENCES),
            )
    truth = np.pad(labels[-CONTEXT:], [(1, 0), (0, 0)], constant_values=IGNORE)
    return window(pieces[-CONTEXT:], features[-CONTEXT:], vocabulary.opener) | {
        "true_act": truth[:, 0].astype(np.int64),
        "act_weight": truth[:, 1].clip(0),
        "true_floor": truth[:, 2],
        "floor_weight": truth[:, 3].clip(0),
        "true_complete": truth[:, 4:],
    }


def _deliver(call: Sequence[Moment], rng: Random) -> list[tuple[Heard, Moment]]:
    by_word = rng.random() < 0.65
    timed = rng.random() < (0.85 if by_word else 0.5)
    delivered: list[tuple[float, Heard, Moment]] = []
    for speaker in dict.fromkeys(moment.speaker for moment in call):
        side = [moment for moment in call if moment.speaker == speaker]
        side_timed, bare = timed and rng.random() < 0.9, rng.random() < 0.3
        # A recognizer that punctuates partial results often closes a sentence that will go on.
        hasty = 0 if bare or not any(m.text.endswith(".") for m in side) else rng.choice([0, 0.5, 0.8])
        for chunk in _chunks(side, pause=-1 if by_word else rng.uniform(0.2, 0.8)):
            for m in chunk:
                text = m.text.rstrip(".,?!") if bare else m.text
                if not text.endswith("?") and rng.random() < hasty * (
                    1 if m.pause > SILENCES[0] or m.place == 0 else 0.1
                ):
                    text = text.rstrip(",").rstrip(".") + "."
                start = m.start if side_timed and m is chunk[0] else nan
                end = m.end if side_timed and m is chunk[-1] else nan
                delivered.append(
                    (chunk[-1].end if by_word else chunk[0].start, Heard(speaker, text, start, end), m)
                )
    return [(heard, moment) for _, heard, moment in sorted(delivered, key=lambda entry: entry[0])]


def _chunks(side: list[Moment], pause: float) -> Iterator[list[Moment]]:
    chunk: list[Moment] = []
    for moment in side:
        chunk.append(moment)
        if moment.pause > pause:
            yield chunk
            chunk = []
