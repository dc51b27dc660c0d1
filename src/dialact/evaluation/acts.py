"""How well predicted acts agree with reference acts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

CALIBRATION_BINS = 15
RESAMPLES = 2000
FEWEST_CONVERSATIONS = 5
"""With fewer, resampling conversations says nothing, and the interval is over utterances."""


class Judgement(NamedTuple):
    conversation: int
    reference: str
    predicted: str | None
    confidence: float = 1.0


@dataclass(frozen=True)
class ActScore:
    precision: float
    recall: float
    f1: float
    support: int


@dataclass(frozen=True)
class Confusion:
    reference: str
    predicted: str | None
    count: int


@dataclass(frozen=True)
class CalibrationBin:
    confidence: float
    accuracy: float
    count: int


@dataclass(frozen=True)
class Agreement:
    """All figures are shares, from 0 to 1."""

    utterances: int
    conversations: int
    accuracy: float
    interval: tuple[float, float]
    """95%."""
    interval_unit: str
    balanced_accuracy: float
    """The accuracy if every act were equally common: the mean recall."""
    macro_f1: float
    """Over the acts that occur in the reference."""
    kappa: float | None
    """Cohen's; None where both sides use a single act."""
    ece: float
    """Expected calibration error: the mean gap between confidence and accuracy."""
    acts: dict[str, ActScore]
    confusions: list[Confusion]
    calibration: list[CalibrationBin]


def agreement(judgements: Sequence[Judgement]) -> Agreement:
    conversation, reference, predicted, confidence = zip(*judgements, strict=True)
    correct = np.array([j.reference == j.predicted for j in judgements])
    pairs, truths, guesses = (
        Counter(zip(reference, predicted, strict=True)),
        Counter(reference),
        Counter(predicted),
    )
    acts = {
        act: _act_score(pairs[act, act], guesses[act], truths[act])
        for act in [*(act for act, _ in truths.most_common()), *guesses]
        if act is not None
    }
    accuracy = float(correct.mean())
    chance = sum(truths[act] * guesses[act] for act in truths) / len(correct) ** 2
    bins = _calibration(np.array(confidence), correct)
    unit = np.unique(conversation, return_inverse=True)[1]
    # All right or all wrong, every resample is the same, and the interval would have no width.
    by_conversation = unit.max() + 1 >= FEWEST_CONVERSATIONS and 0 < accuracy < 1
    return Agreement(
        utterances=len(correct),
        conversations=int(unit.max()) + 1,
        accuracy=accuracy,
        interval=_bootstrap(correct, unit) if by_conversation else _wilson(accuracy, len(correct)),
        interval_unit="conversation" if by_conversation else "utterance",
        balanced_accuracy=float(np.mean([acts[act].recall for act in truths])),
        macro_f1=float(np.mean([acts[act].f1 for act in truths])),
        kappa=(accuracy - chance) / (1 - chance) if chance < 1 else None,
        ece=sum(abs(b.confidence - b.accuracy) * b.count for b in bins) / len(correct),
        acts=acts,
        confusions=[Confusion(*pair, count) for pair, count in pairs.most_common() if pair[0] != pair[1]],
        calibration=bins,
    )


def detection(found: NDArray[np.bool_], true: NDArray[np.bool_]) -> ActScore:
    """How well one kind of utterance was picked out."""
    return _act_score(int((found & true).sum()), int(found.sum()), int(true.sum()))


def _act_score(hits: int, guessed: int, support: int) -> ActScore:
    return ActScore(hits / max(guessed, 1), hits / max(support, 1), 2 * hits / (guessed + support), support)


def _bootstrap(correct: NDArray[np.bool_], unit: NDArray[np.intp]) -> tuple[float, float]:
    """Resample whole conversations: errors within one share its speakers and its labeller."""
    kinds, counts = np.unique(
        np.stack([np.bincount(unit, correct), np.bincount(unit)], 1), axis=0, return_counts=True
    )
    draws = np.random.default_rng(0).multinomial(counts.sum(), counts / counts.sum(), RESAMPLES)
    hits, totals = (draws @ kinds).T
    low, high = np.quantile(hits / totals, [0.025, 0.975])
    return float(low), float(high)


def _wilson(share: float, count: int, z: float = 1.96) -> tuple[float, float]:
    centre = share + z**2 / (2 * count)
    reach = z * (share * (1 - share) / count + z**2 / (4 * count**2)) ** 0.5
    return (centre - reach) / (1 + z**2 / count), (centre + reach) / (1 + z**2 / count)


def _calibration(confidence: NDArray[np.float64], correct: NDArray[np.bool_]) -> list[CalibrationBin]:
    slot = np.minimum((confidence * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    members = (slot == number for number in np.unique(slot))
    return [
        CalibrationBin(float(confidence[m].mean()), float(correct[m].mean()), int(m.sum())) for m in members
    ]
