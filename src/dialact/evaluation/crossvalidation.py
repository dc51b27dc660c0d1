"""Measuring a way of training, on data that has no test set."""

from dataclasses import replace
from typing import Literal

from dialact.evaluation.acts import Judgement
from dialact.evaluation.evaluate import Evaluation, judge
from dialact.labels import Heard, as_heard
from dialact.progress import progress
from dialact.training.examples import Examples
from dialact.training.folds import parts
from dialact.training.options import TrainOptions
from dialact.training.train import fit


def cross_validate(
    found: Examples,
    options: TrainOptions,
    folds: int = 5,
    by: Literal["conversation", "speaker"] = "conversation",
    words: Heard | None = None,
) -> Evaluation:
    """Each part is tagged by a model that was trained, weighted and calibrated on the other parts alone."""
    split = parts(found.conversations, folds, by, options.seed)
    judged: list[Judgement] = []
    units: dict[object, int] = {}
    with progress("cross-validating", len(split), "folds") as advance:
        for part in split:
            tagger = fit(found._replace(conversations=part.train), replace(options, segmenter=False))
            for judgement in judge(tagger, [as_heard(c, words) for c in part.held_out]):
                own = part.held_out[judgement.conversation]
                unit = (own.source, own.name) if len(own) > 1 else None
                judged.append(judgement._replace(conversation=units.setdefault(unit, len(units))))
            advance(1)
    name = f"{options.method}, {len(split)} folds by {by}"
    return Evaluation.of(name, found.scheme, judged, equal_priors=options.equal_priors)
