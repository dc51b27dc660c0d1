"""RIPPER against wittgenstein on the same features, and on 70,000 utterances.

Needs wittgenstein and pandas.
"""

import warnings
from pathlib import Path

import click
import numpy as np
import pandas
import wittgenstein
from common import Stopwatch, corpora_argument

import dialact
from dialact.conversation import Conversation
from dialact.corpora import dstc2_date, multiwoz, sgd
from dialact.date.labels import parse
from dialact.date.tasks import load_tasks
from dialact.labels import labels_of
from dialact.schemes import load_scheme
from dialact.tables import percent, table
from dialact.training import ripper
from dialact.training.rules import item_sets

LARGE = 70_000


def ours(train: np.ndarray, classes: np.ndarray, test: np.ndarray) -> tuple[float, np.ndarray, int]:
    def sets(matrix: np.ndarray) -> ripper.ItemSets:
        return ripper.ItemSets(matrix.nonzero()[1].astype(np.int32), matrix.sum(axis=1), matrix.shape[1])

    with Stopwatch() as spent:
        rules = ripper.learn(sets(train), classes)
    examples, guesses = sets(test), np.zeros(len(test), dtype=int)
    for rule, act in reversed(rules):
        guesses[examples.covered(rule)] = act
    return spent.cpu, guesses, len(rules)


def theirs(train: np.ndarray, classes: np.ndarray, test: np.ndarray) -> tuple[float, np.ndarray, int]:
    """wittgenstein learns one class, so it gets RIPPER's order too: each class against the commoner ones."""
    frame, unseen = (pandas.DataFrame(matrix).add_prefix("f") for matrix in (train, test))
    *order, commonest = np.argsort(np.bincount(classes), kind="stable").tolist()
    left, models = np.ones(len(train), dtype=bool), []
    with Stopwatch() as spent:
        for act in order:
            model = wittgenstein.RIPPER(k=2, random_state=0)
            model.fit(frame[left], classes[left] == act, pos_class=True)
            models.append(model)
            left &= classes != act
    guesses = np.full(len(test), commonest)
    for act, model in reversed(list(zip(order, models, strict=True))):
        guesses[np.array(model.predict(unseen), dtype=bool)] = act
    return spent.cpu, guesses, 1 + sum(len(model.ruleset_) for model in models)


def beside_wittgenstein(talk: list[Conversation], rows: int, columns: int) -> str:
    sample = [talk[number] for number in np.random.default_rng(0).permutation(len(talk))[: rows // 4]]
    acts = [[row.label for row in conversation] for conversation in sample]
    names = ["words", "mentions", "length", "position", "turn-size"]
    examples, _, labels = item_sets(sample, load_scheme("date"), load_tasks(), acts, names)
    classes = np.unique([parse(label).speech_act for label in labels], return_inverse=True)[1][: 2 * rows]
    commonest = np.sort(np.argsort(-examples.counts(np.arange(rows))[0], kind="stable")[:columns])
    matrix = np.stack([examples.covered((ripper.Condition(item, True),)) for item in commonest], axis=1)
    results = []
    for name, learner in ("dialact", ours), (f"wittgenstein {wittgenstein.__version__}", theirs):
        spent, guesses, count = learner(matrix[:rows], classes[:rows], matrix[rows : 2 * rows])
        results.append((name, f"{spent:.2f}", percent(np.mean(guesses == classes[rows:])), count))
    return table(results, ["learner", "seconds", "accuracy", "rules"])


def at_full_size(talk: list[Conversation], corpora: Path) -> str:
    talk = [*talk, *multiwoz.read(corpora / "multiwoz21", "valid")]
    talk += dstc2_date.read(corpora / "dstc2", "train")
    talk += sgd.read(corpora / "sgd_travel", "valid")
    sizes = np.cumsum([labels_of([conversation]).total() for conversation in talk])
    talk = talk[: np.searchsorted(sizes, LARGE) + 1]
    with Stopwatch() as spent:
        tagger = dialact.train(talk, method="rules", folds=0)
    return (
        f"{labels_of(talk).total():,} utterances, {len(tagger.scheme)} labels, "
        f"{len(tagger.sources[0].rules)} rules: {spent.cpu:.1f} s"
    )


@click.command()
@corpora_argument
@click.option("--rows", default=3000, help="Training sentences for the comparison; as many again test.")
@click.option("--columns", default=300, help="The commonest items to keep: wittgenstein needs a dense table.")
@click.option("--large/--no-large", default=True, help="Also time 70,000 utterances with every feature.")
def main(corpora: Path, rows: int, columns: int, large: bool) -> None:
    """CORPORA holds sgd_travel, multiwoz21 and dstc2. Times are CPU seconds."""
    warnings.simplefilter("ignore")
    talk = list(sgd.read(corpora / "sgd_travel", "train"))
    click.echo(beside_wittgenstein(talk, rows, columns))
    if large:
        click.echo(at_full_size(talk, corpora))


if __name__ == "__main__":
    main()
