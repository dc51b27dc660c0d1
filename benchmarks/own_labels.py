"""Learning curves for a coding scheme of one's own, on Map Task (English) and iLISTEN (Italian)."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import mean

import click
from common import Stopwatch, corpus_argument, split_option

import dialact
from dialact.conversation import Conversation
from dialact.corpora import ilisten, maptask
from dialact.labels import labels_of
from dialact.tables import percent

READERS = {"maptask": maptask.read, "ilisten": ilisten.read}


def first_labels(conversations: Sequence[Conversation], count: int, seed: int) -> list[Conversation]:
    """As a researcher codes: one conversation after another, from its start, up to `count` labels."""
    coded = []
    for talk in Random(seed).sample(conversations, len(conversations)):
        if places := [place for place, row in enumerate(talk) if row.label is not None][:count]:
            coded.append(replace(talk, utterances=talk[: places[-1] + 1], pieces=None))
            count -= len(places)
    return coded


@click.command()
@corpus_argument
@click.option("--method", "methods", multiple=True, default=["ngram", "auto"])
@click.option("--labels", "counts", type=int, multiple=True, default=[200, 1000, 0], help="0 for all.")
@click.option("--draws", type=int, default=3, help="Of the conversations, where not all are used.")
@split_option
def main(corpus: Path, methods: Sequence[str], counts: Sequence[int], draws: int, split: str) -> None:
    """CORPUS is the folder maptask or ilisten. The models get its labels as plain strings, with no scheme."""
    read = READERS[corpus.name]
    train = [
        talk for own in (["train", "valid"] if split == "test" else ["train"]) for talk in read(corpus, own)
    ]
    scored, total = list(read(corpus, split)), labels_of(train).total()
    for method in methods:
        for count in counts:
            samples = [first_labels(train, count, seed) for seed in range(draws)] if count else [train]
            with Stopwatch() as spent:
                taggers = (dialact.train(sample, method=method, segmenter=False) for sample in samples)
                scores = [dialact.evaluate(scored, tagger).agreement for tagger in taggers]
            click.echo(
                f"{method}, {count or total:,} labels: accuracy {percent(mean(s.accuracy for s in scores))} "
                f"({', '.join(percent(s.accuracy) for s in scores)}), "
                f"macro-F1 {percent(mean(s.macro_f1 for s in scores))} on {scores[0].utterances:,}; "
                f"{spent.cpu / len(samples):.0f} CPU s each"
            )


if __name__ == "__main__":
    main()
