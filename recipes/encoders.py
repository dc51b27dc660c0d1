"""The steps that the recipes of the bundled encoders share."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import click
import numpy as np
from scores import measured

import dialact
from dialact.conversation import Conversation
from dialact.tagger.tagger import Tagger
from dialact.training.calibration import fit_temperature
from dialact.training.encoder.samples import Sample
from dialact.training.encoder.trained import Trained

corpora_argument = click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
checkpoints_option = click.option(
    "--checkpoints", type=Path, default="checkpoints", help="Finished steps are kept here, and not repeated."
)


def show_progress() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("dialact").setLevel(logging.DEBUG)


def kept(path: Path, train: Callable[[Path], Trained]) -> Trained:
    """The network saved at `path`. If there is none, `train` makes it, given a place for its checkpoint."""
    if not path.exists():
        unfinished = path.with_stem(f"{path.stem}-unfinished")
        train(unfinished).save(path)
        unfinished.unlink()
    return Trained.load(path)


def with_excerpts(samples: Iterable[Sample], share: float) -> list[Sample]:
    rng = Random(0)
    return [own for sample in samples for own in (sample, *sample.excerpts(share, rng))]


def calibrated(tagger: Tagger, talks: Sequence[Conversation]) -> Tagger:
    """The temperature is the encoder's alone: the sources after it are calibrated already."""
    scores = np.concatenate([tagger.scores(talk)[0] for talk in talks])
    truth = np.array([tagger.scheme.index.get(u.act or "", -1) for talk in talks for u in talk])
    temperature = fit_temperature(scores[truth >= 0], truth[truth >= 0])
    weights = [1.0, *[temperature] * (len(tagger.sources) - 1)]
    return replace(tagger, decoder=replace(tagger.decoder, weights=weights, temperature=temperature))


def save_with_scores(tagger: Tagger, corpora: Path, output: Path) -> None:
    dialact.save(replace(tagger, card=replace(tagger.card, scores=measured(tagger, corpora))), output)
