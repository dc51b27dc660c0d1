"""Finding questions without punctuation, in typed task dialogues that no model was trained on.

A turn is a question if its writer put a question mark in it. The model gets whole dialogues in lower case
and without punctuation, and finds a question if any utterance of the turn is in the group `question`.
"""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import click
import numpy as np
from common import corpora_argument

import dialact
from dialact.conversation import Conversation, Utterance
from dialact.corpora import multiwoz, sgd
from dialact.evaluation.acts import detection
from dialact.tables import percent, table
from dialact.tagger.tagger import Tagger
from dialact.words import bare

READERS = {"multiwoz21": multiwoz.read, "sgd_travel": sgd.read}


def bare_turns(dialogue: Conversation) -> Conversation:
    """Each turn keeps its number, and whether it asked."""
    rows = []
    for number, (speaker, own) in enumerate(groupby(dialogue, key=lambda row: row.speaker)):
        text = " ".join(row.text for row in own)
        words = bare(text)
        rows.append(Utterance(words, speaker, extra={"turn": number, "asks": "?" in text}))
    return Conversation(rows)


def verdicts(tagger: Tagger, dialogues: Iterable[Conversation]) -> np.ndarray:
    """For each turn, whether it asked, and whether a question was found that starts in it."""
    dialogues, pairs = list(map(bare_turns, dialogues)), []
    for turns, tagged in zip(dialogues, tagger.tag_all(dialogues, any_language=True), strict=True):
        found = {utterance.extra["turn"] for utterance in tagged if utterance.group == "question"}
        pairs += [(turn.extra["asks"], turn.extra["turn"] in found) for turn in turns]
    return np.array(pairs)


@click.command()
@corpora_argument
@click.option(
    "-m", "--model", "models", multiple=True, default=["conversation", "meeting"], show_default=True
)
def main(corpora: Path, models: list[str]) -> None:
    """CORPORA holds multiwoz21 and sgd_travel. `conversation` learned from other dialogues of MultiWOZ."""
    rows = []
    for name, read in READERS.items():
        dialogues = list(read(corpora / name, "test"))
        for model in models:
            asked, found = verdicts(dialact.load(model), dialogues).T
            score = detection(found, asked)
            shares = score.precision, score.recall, score.f1
            rows.append((name, model, f"{len(asked):,}", *map(percent, shares)))
    click.echo(table(rows, ["corpus", "model", "turns", "precision", "recall", "F1"]))


if __name__ == "__main__":
    main()
