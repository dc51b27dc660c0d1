"""Rebuild the bundled `meeting` model from MRDA and AMI alone. Needs the `train` extra."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from encoders import (
    calibrated,
    checkpoints_option,
    corpora_argument,
    kept,
    save_with_scores,
    show_progress,
    with_excerpts,
)
from scores import icsi

from dialact.conversation import Conversation
from dialact.corpora import ami, meeting_acts
from dialact.parallel import cores
from dialact.schemes import load_scheme
from dialact.sources.encoder.runtime import Encoder, Settings
from dialact.tagger.card import Card
from dialact.tagger.decoder import Decoder
from dialact.tagger.locate import BUNDLED
from dialact.tagger.tagger import Tagger
from dialact.training.encoder.export import LARGEST_EMBEDDING
from dialact.training.encoder.fit import Recipe, fit, refine
from dialact.training.encoder.samples import Chances, Sample
from dialact.training.encoder.trained import Trained
from dialact.training.live.fit import fit as fit_live
from dialact.words import from_words, words_of

SCHEME = load_scheme(meeting_acts.SCHEME)
RECIPE = Recipe(vocabulary=14_000, epochs=6, short_batch=64, dropout=0.1)
LAST_EPOCH = Recipe(
    epochs=1,
    short_batch=64,
    learning_rate=1e-4,
    head_learning_rate=3e-4,
    dropout=0.1,
    boundary_weight=8,
    seed=1,
)
STYLES = Chances(timed=0.55, fluent=0.3, unpunctuated=0.35, given=0.4, wordless=0.15)
SETTINGS = Settings(window=RECIPE.window, boundary=-0.3)
CARD = Card(
    name="meeting",
    licence="CC BY 4.0 (commercial use allowed, with credit)",
    language="en",
    description=(
        f"Finds the utterances in English conversation and gives each one of {len(SCHEME)} acts. It reads "
        "punctuated transcripts and bare recognizer output, with word times or without, and makes live "
        f"decisions. It is {RECIPE.base} (Apache-2.0), fine-tuned and quantized to int8. Nothing in it was "
        "learned from Switchboard."
    ),
    data=(
        "The 51 training meetings of the ICSI Meeting Recorder Dialog Act corpus, labelled at ICSI (Shriberg "
        "et al. 2004), and the 98 of the AMI Meeting Corpus, labelled by the AMI project (Carletta et al. "
        "2005). The University of Edinburgh publishes both under [CC BY "
        "4.0](https://creativecommons.org/licenses/by/4.0/), and this model has the same terms: credit the "
        "two corpora when you pass it on. ICSI's are research meetings; in AMI's, four people play a design "
        "team. An AMI label only narrows an utterance down to a few of this model's acts, and the live "
        "network learned from the model's own choice among those. The temperature and the threshold for "
        "boundaries were chosen on MRDA's validation meetings."
    ),
    command="python recipes/meeting.py CORPORA",
)


def candidates(meeting: Conversation) -> np.ndarray:
    """For each utterance of AMI, 1 for the acts that its label allows."""
    allowed = (meeting_acts.candidates(utterance.act) for utterance in meeting)
    return np.array([[tag in own for tag in SCHEME.tags] for own in allowed], np.float32)


def samples(corpora: Path, styles: Chances, typed: Callable = lambda meeting: meeting) -> Iterator[Sample]:
    yield from (Sample(typed(meeting), SCHEME, styles) for meeting in icsi(corpora, "train")["MRDA"])
    ami_scheme, less_often = load_scheme("ami"), replace(styles, skipped=0.3)
    for meeting in ami.read(corpora / "ami", "train"):
        yield Sample(typed(meeting), ami_scheme, less_often, candidates(meeting))


def interrupted(meeting: Conversation) -> Conversation:
    """As a typist sets it down: an utterance breaks where someone else comes in, and resumes after them."""
    pieces = []
    onsets = sorted(row.start for row in meeting if row.start is not None)
    for number, row in enumerate(meeting):
        reached, runs = row.start or 0, defaultdict(list)
        for word in words_of(row):
            reached = max(reached, word.start or 0)
            runs[bisect_right(onsets, reached)].append(word)
        pieces += [(turn, replace(from_words(run, row.speaker), id=number)) for turn, run in runs.items()]
    pieces.sort(key=lambda entry: (entry[0], -int(entry[1].id or 0)))
    return replace(meeting, pieces=[piece for _, piece in pieces])


def network(corpora: Path, checkpoints: Path) -> Trained:
    return kept(
        checkpoints / "meeting.pt",
        lambda checkpoint: fit(with_excerpts(samples(corpora, STYLES), 0.06), RECIPE, checkpoint),
    )


def with_interruptions(corpora: Path, checkpoints: Path) -> Trained:
    """The corpora keep each utterance whole, so without word times it would never be seen to resume."""

    def train(checkpoint: Path) -> Trained:
        last = with_excerpts(samples(corpora, replace(STYLES, timed=0.35), interrupted), 0.06)
        return refine(network(corpora, checkpoints), last, LAST_EPOCH, checkpoint)

    trained = kept(checkpoints / "meeting-last.pt", train)
    trained.network.bert.config.update({LARGEST_EMBEDDING: 15})  # or the wheel would pass 60 MB
    return trained


def with_likeliest_acts(meeting: Conversation, encoder: Encoder) -> Conversation:
    acts = (encoder.score(meeting) + 100 * candidates(meeting)).argmax(axis=1)
    rows = [replace(row, act=SCHEME.tags[act]) for row, act in zip(meeting, acts, strict=True)]
    return replace(meeting, utterances=rows)


@click.command()
@corpora_argument
@checkpoints_option
@click.option("-o", "--output", type=Path, default=BUNDLED / CARD.name, help="The model folder to write.")
def main(corpora: Path, checkpoints: Path, output: Path) -> None:
    """CORPORA holds the folders mrda and ami."""
    show_progress()
    trained, meetings = with_interruptions(corpora, checkpoints), icsi(corpora, "train")["MRDA"]
    encoder = trained.quantized(SETTINGS, cores())
    meetings += [with_likeliest_acts(meeting, encoder) for meeting in ami.read(corpora / "ami", "train")]
    with TemporaryDirectory() as live:
        listener = fit_live(meetings, SCHEME, trained, Path(live), checkpoint=checkpoints / "meeting-live.pt")
        tagger = Tagger(CARD, SCHEME, [encoder], Decoder(), encoder, listener=listener)
        held_out = [meeting for own in icsi(corpora, "valid").values() for meeting in own]
        save_with_scores(calibrated(tagger, held_out), corpora, output)


if __name__ == "__main__":
    main()
