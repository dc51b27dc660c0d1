"""Add the intonation source to the bundled `conversation` model. Needs the `speech` and `trees` extras.

Run it again after each rebuild of the encoder, since the weights are fitted beside it.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

import dialact
from dialact.conversation import Conversation, Utterance
from dialact.evaluation.acts import detection
from dialact.evaluation.significance import sign_test
from dialact.prosody.contour import contours
from dialact.prosody.tracks import read_tracks
from dialact.sources.intonation import Intonation, Settings, evidence, log_odds
from dialact.tables import percent
from dialact.tagger.locate import BUNDLED, DEFAULT
from dialact.tagger.tagger import Tagger
from dialact.training.intonation import fit_exponent, fit_melody
from dialact.words import bare

YES_NO = ["qy", "qy^d"]
"""Wh-questions fall as statements do, so the melody says nothing for or against them."""
QUESTIONS = 0.1
"""About their share of the questions and statements in Switchboard."""
FOLDS = 4
LEAD_ROLE, LEAD_WEIGHT, READ_WEIGHT = "JOE", 0.6, 0.35
"""One character has half the lines, and not every language that was read marks a question by melody."""
CREDIT = (
    " The intonation source learned from acted lines of the game Flight of the Amazon Queen (John Passfield "
    "and Steven Stamatiadis, 1995; freeware) and from read sentences of Mozilla Common Voice (CC0), "
    "labelled by their punctuation."
)
COMMAND = "\npython recipes/intonation.py CORPORA"
MEASURE = "question F1"
_WH = re.compile(r"(?i)^(\S+\s+){0,2}(wh(at|o|y|ere|en|ich)|how)\b")


class Line(NamedTuple):
    speaker: str
    text: str
    is_question: bool
    clip: Path


def _rows(folder: Path) -> Iterator[dict[str, str]]:
    with (folder / "utterances.tsv").open(encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)


def acted(folder: Path) -> list[Line]:
    """Lines that end a sentence. Those of "obj:" speakers are left out: whose voice they are is unknown."""
    return [
        Line(
            row["speaker"], row["text"], row["end_punct"] == "question", folder / "clips" / f"{row['id']}.mp3"
        )
        for row in _rows(folder)
        if row["end_punct"] in ("question", "period", "exclamation") and not row["speaker"].startswith("obj:")
    ]


def read_aloud(folder: Path) -> list[Line]:
    return [
        Line(row["speaker"], row["text"], row["label"] == "question", folder / "clips" / f"{row['id']}.opus")
        for row in _rows(folder)
    ]


def speakers_to_test(folder: Path) -> set[str]:
    """Every second minor character, by number of lines."""
    lines = Counter(row["speaker"] for row in _rows(folder) if row["speaker"].startswith("npc:"))
    return {speaker for speaker, _ in lines.most_common()[::2]}


def word_scores(tagger: Tagger, texts: list[str]) -> np.ndarray:
    """The lines are in no order, so each is read alone."""
    scores = [tagger.scores(Conversation([Utterance(text)]))[0] for text in texts]
    return np.vstack(scores)


def without_intonation(tagger: Tagger) -> Tagger:
    card = tagger.card
    scores = {name: value for name, value in card.scores.items() if not name.startswith(MEASURE)}
    card = replace(
        card, data=card.data.replace(CREDIT, ""), command=card.command.replace(COMMAND, ""), scores=scores
    )
    sources = [source for source in tagger.sources if not isinstance(source, Intonation)]  # it comes last
    decoder = replace(tagger.decoder, weights=tagger.decoder.weights[: len(sources)])
    return replace(tagger, card=card, sources=sources, decoder=decoder)


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-m", "--model", type=Path, default=BUNDLED / DEFAULT, help="The model folder to start from.")
@click.option("-o", "--output", type=Path, help="The model folder to write.  [default: the same]")
def main(corpora: Path, model: Path, output: Path | None) -> None:
    """CORPORA holds acted_english and commonvoice_questions, each with utterances.tsv and clips/."""
    tagger = without_intonation(dialact.load(model))
    played = acted(corpora / "acted_english")
    lines = played + read_aloud(corpora / "commonvoice_questions")
    melodies = np.vstack([contours(Conversation([Utterance("")]), read_tracks(line.clip)) for line in lines])
    speaker, asked = (
        np.array([line.speaker for line in lines]),
        np.array([line.is_question for line in lines]),
    )
    is_acted = np.arange(len(lines)) < len(played)
    weight = np.where(is_acted, np.where(speaker == LEAD_ROLE, LEAD_WEIGHT, 1), READ_WEIGHT)
    tested = np.isin(speaker, list(speakers_to_test(corpora / "acted_english")))
    learned = ~tested & ~(asked & np.array([bool(_WH.match(line.text)) for line in lines]))

    # Every line is scored by trees that have never heard its speaker.
    forest = fit_melody(melodies[learned], asked[learned], weight[learned])
    odds = log_odds(forest, melodies)
    fold = np.where(speaker == LEAD_ROLE, 0, 1 + np.unique(speaker, return_inverse=True)[1] % (FOLDS - 1))
    for number in range(FOLDS):
        rest, held_out = learned & (fold != number), ~tested & (fold == number)
        odds[held_out] = log_odds(fit_melody(melodies[rest], asked[rest], weight[rest]), melodies[held_out])
    melody = np.outer(evidence(odds[is_acted]), np.isin(tagger.scheme.tags, YES_NO))
    asked, tested = asked[is_acted], tested[is_acted]

    is_question = np.array([act.group == "question" for act in tagger.scheme])
    exponents, scores = {}, {}
    for style, spell in {"bare": bare, "punctuated": str}.items():
        words = word_scores(tagger, [spell(line.text) for line in played])
        exponents[style] = fit_exponent(
            words[~tested], melody[~tested], is_question, asked[~tested], QUESTIONS
        )
        both = words + exponents[style] * melody
        for part, rows in {"development": ~tested, "test": tested}.items():
            before, after = (is_question[own[rows].argmax(axis=1)] for own in (words, both))
            test = sign_test(after == asked[rows], before == asked[rows])
            name = f"{MEASURE}, acted speech, {style} words ({part} speakers, {rows.sum():,} lines)"
            deaf, hearing = (percent(detection(found, asked[rows]).f1) for found in (before, after))
            scores[name] = (
                f"{deaf} without audio, {hearing} with "
                f"({test.wins} mended, {test.losses} spoiled, p = {test.p:.1g})"
            )
            click.echo(f"{name}: {scores[name]}")
    click.echo(f"exponents: {exponents}")

    card = tagger.card
    heard = replace(
        tagger,
        card=replace(
            card, data=card.data + CREDIT, command=card.command + COMMAND, scores=card.scores | scores
        ),
        sources=[*tagger.sources, Intonation(tagger.scheme, forest, Settings(YES_NO, **exponents))],
        decoder=replace(tagger.decoder, weights=[*tagger.decoder.weights, 1.0]),
    )
    dialact.save(heard, output or model)


if __name__ == "__main__":
    main()
