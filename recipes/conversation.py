"""Rebuild the bundled `conversation` model. Needs the `train` extra.

A large teacher learns Switchboard's acts from clean text. It then labels Switchboard, meetings and task
dialogues, and the small student learns those labels from noisy, restyled text.
"""

import pickle
from collections.abc import Iterator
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
from scores import switchboard

import dialact
from dialact.atomic import replacing
from dialact.conversation import Conversation, Utterance
from dialact.corpora import ami, mrda, multiwoz, swda
from dialact.labels import without_times
from dialact.live.listener import Listener
from dialact.parallel import cores, ordered_map
from dialact.schemes import load_scheme
from dialact.sources.encoder.runtime import Settings
from dialact.sources.wordless import Wordless
from dialact.tagger.card import Card
from dialact.tagger.decoder import Decoder
from dialact.tagger.locate import BUNDLED
from dialact.tagger.tagger import Tagger
from dialact.training.encoder.fit import Recipe, fit
from dialact.training.encoder.samples import Chances, Sample, own_acts
from dialact.training.encoder.trained import Trained
from dialact.training.live.fit import fit as fit_live

SCHEME = load_scheme("swbd-damsl")
TEACHER = Recipe(
    "FacebookAI/roberta-base", epochs=2, learning_rate=8e-5, weight_decay=0.01, warm_up=0.06, dropout=0.05
)
STUDENT = Recipe(vocabulary=16_000, epochs=5, short_batch=64, dropout=0.05, boundary_weight=6)
CLEAN = Chances(timed=0, fluent=0.1, unpunctuated=0, misheard=0, given=1, anonymous=0)
PUNCTUATED = Chances(given=0.25, unpunctuated=0.08)
BARE = Chances(timed=0.65, fluent=0.15, given=0.25)
MEETINGS = Chances(timed=0.5, fluent=0.4, unpunctuated=0.5, skipped=0.6)
TYPED = Chances(fluent=0, unpunctuated=0.65)
LABELLERS_SHARE = 0.25
"""Of an utterance's belief, where people labelled it. The teacher has the rest."""
QUESTION_MARK = 5
"""The odds that a typed question mark adds. To the teacher, "Can you tell me...?" is often an order."""
SETTINGS = Settings(window=STUDENT.window, judges_wordless=False)
CARD = Card(
    name="conversation",
    licence="CC BY-NC-SA 3.0 (non-commercial)",
    language="en",
    description=(
        "Finds the utterances in English conversation and gives each one of 42 acts. It reads punctuated "
        f"transcripts and bare recognizer output, with word times or without. It is {STUDENT.base} "
        f"(Apache-2.0), taught by a fine-tuned {TEACHER.base} (MIT) and quantized to int8."
    ),
    data=(
        "The 1,003 training calls of the Switchboard Dialog Act corpus, labelled by linguistics students "
        "at CU Boulder (Jurafsky, Shriberg and Biasca 1997), with word times from Mississippi State "
        "University. The corpus is under [CC BY-NC-SA "
        "3.0](https://creativecommons.org/licenses/by-nc-sa/3.0/), and so is this model. The calls are "
        "casual talk between two US strangers in the early 1990s. It also learned from model-labelled text: "
        "the training meetings of ICSI (Janin et al. 2003) and of the AMI project, both CC BY 4.0, and the "
        "validation dialogues of MultiWOZ 2.1 (Eric et al. 2020; MIT). The temperature and the threshold "
        "for boundaries were chosen on Switchboard's validation calls."
    ),
    command="python recipes/conversation.py CORPORA",
)

Taught = list[tuple[Conversation, np.ndarray]]
"""Conversations, each with the teacher's probabilities for its utterances."""


def teacher(corpora: Path, checkpoints: Path) -> Trained:
    def train(checkpoint: Path) -> Trained:
        calls = swda.read(corpora / "swda", "train")
        return fit([Sample(call, SCHEME, CLEAN) for call in calls], TEACHER, checkpoint)

    return kept(checkpoints / "teacher.pt", train)


def cut_like_switchboard(talks: Iterator[Conversation]) -> list[Conversation]:
    """Other corpora draw their boundaries elsewhere, so the bundled model draws them anew."""
    rows = ([Utterance(u.text, u.speaker, u.start, u.end, u.words) for u in talk] for talk in talks)
    return list(dialact.load().tag_all(map(Conversation, rows), any_language=True))


def lessons(corpora: Path, checkpoints: Path) -> dict[str, Taught]:
    if (path := checkpoints / "lessons.pickle").exists():
        return pickle.loads(path.read_bytes())
    encoder = teacher(corpora, checkpoints).quantized(Settings(window=TEACHER.window), cores())
    talks = {
        "swda": list(swda.read_timed(corpora / "swda_timed", "train", punctuated=True)),
        "mrda": cut_like_switchboard(mrda.read(corpora / "mrda", "train")),
        "ami": cut_like_switchboard(ami.read(corpora / "ami", "train")),
        "multiwoz": cut_like_switchboard(multiwoz.read(corpora / "multiwoz21", "valid")),
    }

    def taught(talk: Conversation) -> tuple[Conversation, np.ndarray]:
        return talk, np.exp(encoder.score(without_times(talk))).astype(np.float32)

    found = {name: list(ordered_map(taught, own, cores())) for name, own in talks.items()}
    with replacing(path) as draft:
        draft.write_bytes(pickle.dumps(found))
    return found


def call_samples(corpora: Path, taught: Taught) -> Iterator[Sample]:
    for (call, chances), bare in zip(taught, swda.read_timed(corpora / "swda_timed", "train"), strict=True):
        beliefs = LABELLERS_SHARE * own_acts(call, SCHEME) + (1 - LABELLERS_SHARE) * chances
        yield Sample(call, SCHEME, PUNCTUATED, beliefs)
        yield Sample(bare, SCHEME, BARE, beliefs[[bool(utterance.words) for utterance in call]])


def as_typed(talk: Conversation, chances: np.ndarray) -> Sample:
    asked = np.outer([row.text.endswith("?") for row in talk], [act.group == "question" for act in SCHEME])
    odds = np.where(asked, QUESTION_MARK * chances, chances)
    return Sample(talk, SCHEME, TYPED, odds / odds.sum(axis=1, keepdims=True))


def samples(corpora: Path, taught: dict[str, Taught]) -> list[Sample]:
    meetings = (Sample(talk, SCHEME, MEETINGS, beliefs) for talk, beliefs in taught["mrda"] + taught["ami"])
    typed = (as_typed(*lesson) for lesson in taught["multiwoz"])
    return [
        *with_excerpts(call_samples(corpora, taught["swda"]), 0.035),
        *with_excerpts(meetings, 0.02),
        *with_excerpts(typed, 0.2),
    ]


def student(corpora: Path, checkpoints: Path) -> Trained:
    def train(checkpoint: Path) -> Trained:
        return fit(samples(corpora, lessons(corpora, checkpoints)), STUDENT, checkpoint)

    return kept(checkpoints / "conversation.pt", train)


def finish(trained: Trained, listener: Listener, corpora: Path, output: Path) -> None:
    encoder = trained.quantized(SETTINGS, cores())
    sources = [encoder, Wordless(SCHEME)]
    tagger = Tagger(CARD, SCHEME, sources, Decoder([1.0, 1.0]), encoder, listener=listener)
    held_out = switchboard(corpora, "valid")
    save_with_scores(calibrated(tagger, held_out["swda-42"] + held_out["bare, timed"]), corpora, output)


@click.command()
@corpora_argument
@checkpoints_option
@click.option("-o", "--output", type=Path, default=BUNDLED / CARD.name, help="The model folder to write.")
@click.option("--keep-live", is_flag=True, help="Keep the bundled live network, and train only the encoder.")
def main(corpora: Path, checkpoints: Path, output: Path, keep_live: bool) -> None:
    """CORPORA holds the folders swda, swda_timed, mrda, ami and multiwoz21."""
    show_progress()
    trained, timed = student(corpora, checkpoints), corpora / "swda_timed"
    with TemporaryDirectory() as live:
        listener = dialact.load().listener if keep_live else None
        if listener is None:
            calls = [*swda.read_timed(timed, "train", punctuated=True), *swda.read_timed(timed, "train")]
            listener = fit_live(
                calls, SCHEME, trained, Path(live), checkpoint=checkpoints / "conversation-live.pt"
            )
        finish(trained, listener, corpora, output)


if __name__ == "__main__":
    main()
