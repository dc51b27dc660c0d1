"""Tune the bundled networks for the tag sets that papers report on, and score them. Needs the `train` extra.

It starts from the checkpoints of the `conversation` and `meeting` recipes, and runs those if there are none.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import click
import conversation
import meeting
from encoders import checkpoints_option, corpora_argument, kept, show_progress
from scores import SPLITS, line

import dialact
from dialact.conversation import Conversation
from dialact.corpora import ami, swda
from dialact.parallel import cores
from dialact.schemes import Act, Scheme, load_scheme
from dialact.sources.encoder.runtime import Settings
from dialact.tagger.card import Card
from dialact.tagger.decoder import Decoder
from dialact.tagger.tagger import Tagger
from dialact.training.encoder.fit import Recipe, refine
from dialact.training.encoder.samples import Chances, Sample
from dialact.training.encoder.trained import Trained

AS_PUBLISHED = Chances(undashed=0, timed=1, fluent=0, unpunctuated=0, misheard=0, given=1, anonymous=0)
Reader = Callable[[str], Iterator[Conversation]]


def tuned(
    start: Trained, old: Scheme, new: Scheme, read: Reader, recipe: Recipe, checkpoint: Path
) -> Trained:
    start.network.relabel([old.index.get(tag) for tag in new.tags])
    return refine(start, [Sample(talk, new, AS_PUBLISHED) for talk in read("train")], recipe, checkpoint)


def report(name: str, trained: Trained, scheme: Scheme, read: Reader) -> None:
    tagger = Tagger(Card(name), scheme, [trained.quantized(Settings(), cores())], Decoder())
    for split in SPLITS:
        click.echo(": ".join(line(f"{name}, {split}", dialact.evaluate(list(read(split)), tagger))))


def swda_43(corpora: Path, checkpoints: Path) -> None:
    old, read = conversation.SCHEME, partial(swda.read_rows, corpora / "swda")
    new = replace(old, acts=(*old.acts, Act(swda.CONTINUATION, "Continuation")))
    recipe = Recipe(epochs=1, learning_rate=6e-5, dropout=0.1)
    train = partial(tuned, conversation.student(corpora, checkpoints), old, new, read, recipe)
    report("swda-43", kept(checkpoints / "swda-43.pt", train), new, read)


def ami_15(corpora: Path, checkpoints: Path) -> None:
    new, read = load_scheme("ami"), partial(ami.read, corpora / "ami")
    recipe = Recipe(epochs=2, learning_rate=1.2e-4, dropout=0.1)
    train = partial(tuned, meeting.network(corpora, checkpoints), meeting.SCHEME, new, read, recipe)
    report("AMI, 15 acts", kept(checkpoints / "ami.pt", train), new, read)


PROTOCOLS = {"swda-43": swda_43, "ami": ami_15}


@click.command()
@corpora_argument
@checkpoints_option
@click.argument("names", nargs=-1, type=click.Choice(list(PROTOCOLS)))
def main(corpora: Path, checkpoints: Path, names: list[str]) -> None:
    """Run the protocols that NAMES lists, or all."""
    show_progress()
    for name in names or PROTOCOLS:
        PROTOCOLS[name](corpora, checkpoints)


if __name__ == "__main__":
    main()
