"""Fit the weights that link answers to questions, on the adjacency pairs of AMI's training meetings.

Each meeting is seen three ways, so that one model serves them all: with the corpus's acts, with the `meeting`
model's acts, and with those but no times. The weights thus owe nothing to non-commercial data.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

import click
import numpy as np
import tomli_w

import dialact
from dialact.conversation import Conversation
from dialact.corpora import ami
from dialact.insight.cues import candidates
from dialact.insight.moves import ASKS, moves
from dialact.insight.pairing import WEIGHTS
from dialact.labels import without_times
from dialact.schemes import Scheme, load_scheme

PENALTY = 3.0
HEADER = """\
# The log odds that each cue of cues.py adds. Written by recipes/links.py.
# Fitted on the AMI Meeting Corpus's adjacency pairs (AMI project, CC BY 4.0).
"""


def examples(meeting: Conversation, tagged: Conversation, scheme: Scheme) -> Iterator[tuple[list[str], bool]]:
    own, guessed = moves(meeting, load_scheme("ami")), moves(tagged, scheme)
    for talk, seen in [(meeting, own), (tagged, guessed), (without_times(tagged), guessed)]:
        for place, question in enumerate(meeting):
            if ASKS in own[place] and ASKS in seen[place]:
                for index, cues in candidates(talk.utterances, seen, place):
                    yield cues, meeting[index].reply_to == question.id


def fit(pairs: Iterable[tuple[list[str], bool]]) -> dict[str, float]:
    """Logistic regression with a ridge penalty, by Newton's method."""
    rows, answers = zip(*pairs, strict=True)
    column = {cue: number for number, cue in enumerate(sorted({cue for cues in rows for cue in cues}))}
    present = np.zeros((len(rows), len(column)))
    for row, cues in zip(present, rows, strict=True):
        row[[column[cue] for cue in cues]] = 1
    weights = np.zeros(len(column))
    for _ in range(8):
        chance = 1 / (1 + np.exp(-present @ weights))
        slope = present.T @ (chance - answers) + PENALTY * weights
        curve = present.T * (chance * (1 - chance)) @ present + PENALTY * np.eye(len(column))
        weights -= np.linalg.solve(curve, slope)
    return dict(zip(column, weights.round(2).tolist(), strict=True))


@click.command()
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
def main(corpus: Path) -> None:
    """CORPUS is the folder of AMI's manual annotations."""
    tagger = dialact.load("meeting")
    pairs = (
        pair
        for meeting in ami.read(corpus, "train")
        for pair in examples(meeting, tagger.tag(meeting, keep_segments=True), tagger.scheme)
    )
    WEIGHTS.write_text(HEADER + tomli_w.dumps(fit(pairs)), encoding="utf-8")


if __name__ == "__main__":
    main()
