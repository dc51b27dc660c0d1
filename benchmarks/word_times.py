"""What word times add to segmentation: the same bare turns with them and without, and a sign test by call."""

from dataclasses import replace
from pathlib import Path

import click
import numpy as np
from common import corpus_argument

import dialact
from dialact.conversation import Conversation
from dialact.corpora import swda
from dialact.evaluation.segmentation import segmentation_score, turns
from dialact.evaluation.significance import sign_test
from dialact.labels import without_times
from dialact.tables import percent, table


def errors(calls: list[Conversation], inputs: list[Conversation]) -> np.ndarray:
    """For each call: utterances not found, those plus wrong acts, and all utterances."""
    scores = [segmentation_score([pair]) for pair in zip(calls, dialact.load().tag_all(inputs), strict=True)]
    return np.array([np.multiply((s.dser, s.der, 1), s.reference_utterances) for s in scores if s]).round()


@click.command()
@corpus_argument
def main(corpus: Path) -> None:
    """CORPUS is the swda_timed folder."""
    calls = list(swda.read_timed(corpus, "valid"))
    timed = [replace(call, utterances=list(turns(call.pieces or [])), pieces=None) for call in calls]
    before, after = errors(calls, [without_times(call) for call in timed]), errors(calls, timed)
    rows = []
    for column, name in enumerate(["DSER", "DER"]):
        test = sign_test(after[:, column] < before[:, column], after[:, column] > before[:, column])
        shares = (percent(counts[:, column].sum() / counts[:, 2].sum()) for counts in (before, after))
        rows.append((name, *shares, test.wins, test.losses, f"{test.p:.1g}"))
    click.echo(table(rows, ["", "without times", "with", "calls better", "worse", "p"]))


if __name__ == "__main__":
    main()
