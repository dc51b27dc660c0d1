"""Smith and Russell's topic-spotting experiments on the BBC stories, and their classifier on Map Task."""

from collections import defaultdict
from dataclasses import replace
from itertools import product
from pathlib import Path
from random import Random
from statistics import mean, stdev

import click
import numpy as np
from common import corpora_argument, split_option

import dialact
from dialact.conversation import Conversation
from dialact.corpora import folders
from dialact.schemes import Scheme
from dialact.tables import percent, table
from dialact.training import keywords
from dialact.training.options import TrainOptions

TEST_STORIES = 10
"""For each topic, which makes 50 as in the paper."""
KEPT = (10, 25, 50, 100, 200, 399, 0)


def topic_spotting(bbc: Path, seeds: int) -> str:
    topics = defaultdict(list)
    for story in {story[0].text: story for story in folders.read(bbc)}.values():
        topics[story[0].act].append(story)
    scheme, right = Scheme.of_labels(topics), defaultdict(list)
    for seed in range(seeds):
        drawn = [Random(f"{seed}:{topic}").sample(own, TEST_STORIES + 8) for topic, own in topics.items()]
        test = Conversation([story[0] for own in drawn for story in own[:TEST_STORIES]])
        truth = [scheme.index[row.act] for row in test]
        for stories, measure in product((3, 8), keywords.MEASURES):
            train = [story for own in drawn for story in own[TEST_STORIES:][:stories]]
            whole = keywords.train(train, scheme, TrainOptions(settings={"measure": measure}))
            for keep in KEPT:
                best = [dict(list(own.items())[: keep or None]) for own in whole.keywords]
                scores = replace(whole, keywords=best).score(test)
                right[stories, measure, keep].append(
                    np.sum((scores.argmax(axis=1) == truth) & scores.any(axis=1))
                )
    rows = [
        (stories, measure, *(spread(right[stories, measure, keep]) for keep in KEPT))
        for stories, measure in product((3, 8), keywords.MEASURES)
    ]
    return table(rows, ["stories", "measure", *(str(keep or "all") for keep in KEPT)])


def spread(counts: list[int]) -> str:
    return f"{mean(map(int, counts)):.1f} ± {stdev(map(int, counts)):.1f}"


def map_task(corpus: Path, split: str) -> str:
    variants = {
        "words, equal priors": {"equal_priors": True},
        "words, priors": {"grammar": 1},
        "with bigrams, priors": {"grammar": 1, "settings": {"bigrams": True}},
        "with character 4-grams, priors": {"grammar": 1, "settings": {"characters": 4}},
        "with bigrams, discourse grammar": {"settings": {"bigrams": True}},
    }
    rows = []
    for name, options in variants.items():
        tagger = dialact.train(corpus, method="keywords", segmenter=False, **options)
        rows.append((name, percent(dialact.evaluate(corpus, tagger, split=split).agreement.accuracy)))
    return table(rows, ["Map Task", f"accuracy ({split})"])


@click.command()
@corpora_argument
@click.option("--seeds", type=click.IntRange(min=2), default=20)
@split_option
def main(corpora: Path, seeds: int, split: str) -> None:
    """CORPORA holds the folders bbc and maptask."""
    click.echo(f"Stories right of 50, by keywords kept for each topic: mean and SD over {seeds} draws")
    click.echo(topic_spotting(corpora / "bbc", seeds) + "\n")
    click.echo(map_task(corpora / "maptask", split))


if __name__ == "__main__":
    main()
