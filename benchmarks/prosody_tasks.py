"""The tasks of Shriberg et al. (1998) on Switchboard: prosody, words and both, at equal priors.

    python benchmarks/prosody_tasks.py CORPORA

CORPORA holds swda, swda_timed, swda_asr and swda_features. The calls that are scored are in no model's
training data. The two sources' weights are fitted on one half of those calls and used on the other.
"""

import csv
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import click
import numpy as np
from common import corpora_argument

from dialact.conversation import Conversation, Utterance
from dialact.corpora import swda, swda_asr
from dialact.evaluation.ablation import equal_sample
from dialact.evaluation.significance import efficiency, sign_test
from dialact.prosody.features import FAMILY, FEATURES, features
from dialact.schemes import load_scheme
from dialact.sources.ngram.source import Ngrams
from dialact.tables import table
from dialact.tagger.decoder import log_softmax
from dialact.training import ngram
from dialact.training.calibration import fit_weights
from dialact.training.options import TrainOptions
from dialact.training.tasks import subtask
from dialact.training.tree.boosting import boosted
from dialact.training.tree.cart import cart
from dialact.training.tree.samples import balanced

SCHEME = load_scheme("swbd-damsl")
TASKS = {
    "seven groups": "groups",
    "question or statement": "question,statement",
    "incomplete or not": "incomplete,rest",
    "agreement or backchannel": "agreement,backchannel",
    "statement, yes-no, wh, declarative": "statement,qy,qw,declarative=qy^d+qw^d",
    "yes-no question or not": "qy,rest",
}
SOUND = [
    f"{statistic} {track}" for track in ("Pitch", "Intensity") for statistic in ("Min", "Max", "Mean", "Sd")
]
LEARNERS = {"tree": lambda samples: cart(samples, 1), "boosted": boosted}
Calls = list[Conversation]


class Rows:
    """The labelled, timed utterances of some calls."""

    def __init__(self, calls: Calls) -> None:
        self.calls = calls
        self.act = np.array([SCHEME.index.get(row.act, -1) for call in calls for row in call])
        self.call = np.arange(len(calls)).repeat([len(call) for call in calls])
        self.table = np.vstack([features(call).astype(np.float32) for call in calls])

    def classes(self, task: str) -> np.ndarray:
        return np.append(class_of_act(task), -1)[self.act]


def class_of_act(task: str) -> np.ndarray:
    classes, members = subtask(SCHEME, task)
    return np.array([classes.index.get(members[tag], -1) for tag in SCHEME.tags])


def word_scores(model: Ngrams, calls: Calls, *, recognized: bool = False) -> np.ndarray:
    heard = [[Utterance(row.nbest[0].text if recognized else row.text) for row in call] for call in calls]
    return np.vstack([model.score(Conversation(rows)) for rows in heard])


def mixed(scores: np.ndarray, task: str, training: Rows) -> np.ndarray:
    """Each class mixes its acts by their frequency."""
    owner, counts = class_of_act(task), np.bincount(training.act, minlength=len(SCHEME))
    shares = (owner[:, None] == np.arange(owner.max() + 1)) * counts[:, None]
    return np.log(np.exp(log_softmax(scores)) @ (shares / shares.sum(axis=0)) + 1e-300)


def accuracy(scores: np.ndarray, truth: np.ndarray) -> str:
    return f"{100 * np.average(scores.argmax(axis=1) == truth, weights=1 / np.bincount(truth)[truth]):.1f}"


def alone(scores: np.ndarray, truth: np.ndarray) -> str:
    return f"{accuracy(scores, truth)} ({100 * efficiency(np.exp(scores), truth, equal_priors=True):.1f})"


def together(words: np.ndarray, prosody: np.ndarray, truth: np.ndarray, call: np.ndarray) -> str:
    evidence, both = np.array([log_softmax(words), prosody]), np.zeros_like(words)
    for half in (call % 2 == 0, call % 2 == 1):
        importance = 1 / np.bincount(truth[half])[truth[half]]
        weights = fit_weights(evidence[:, half], 0 * words[half], truth[half], importance / importance.mean())
        both[~half] = np.tensordot(weights, evidence[:, ~half], axes=1)
    even = equal_sample(truth)
    test = sign_test(*(scores[even].argmax(axis=1) == truth[even] for scores in (both, words)))
    return f"{accuracy(words, truth)} -> {accuracy(both, truth)} (p {test.p:.1g})"


def timing_tasks(training: Rows, scored: Rows, model: Ngrams) -> Iterator[list[object]]:
    words = [word_scores(model, scored.calls, recognized=recognized) for recognized in (False, True)]
    for name, task in TASKS.items():
        label, truth = training.classes(task), scored.classes(task)
        samples = balanced(training.table[label >= 0], label[label >= 0], training.call[label >= 0])
        rows = truth >= 0
        for method, learn in LEARNERS.items():
            prosody = learn(samples).scores(scored.table[rows])
            fused = (
                together(mixed(own[rows], task, training), prosody, truth[rows], scored.call[rows])
                for own in words
            )
            yield [name, np.bincount(truth[rows]).min(), method, alone(prosody, truth[rows]), *fused]


def turn_exits(training: Rows, scored: Rows) -> Iterator[list[object]]:
    """Nobody labelled these two. The next speaker decides, so the trees get no turn features."""
    columns = [family != "turn" for family in FAMILY.values()]

    def broken_off(rows: Rows) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        own = rows.act == SCHEME.index["%"]
        return (
            rows.table[own][:, columns],
            rows.table[own, FEATURES.index("turn_final")].astype(int),
            rows.call[own],
        )

    samples, (values, truth, _) = balanced(*broken_off(training)), broken_off(scored)
    for method, learn in LEARNERS.items():
        score = alone(learn(samples).scores(values), truth)
        yield ["incomplete: turn's end or false start", np.bincount(truth).min(), method, score, "", ""]


def with_sound(folder: Path) -> Calls:
    calls = defaultdict(list)
    with (folder / "features.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["da_tag"] != "x":
                times = float(row["start_time"]), float(row["end_time"])
                said = Utterance(
                    row["text"], row["speaker"], *times, act=swda.collapse(row["da_tag"]), extra=row
                )
                calls[row["dialog_id"]].append(said)
    return [Conversation(rows, name) for name, rows in calls.items()]


def sound_table(call: Conversation) -> np.ndarray:
    """Pitch on a log scale and intensity, with their ranges, as z-scores of each speaker."""
    values = np.array([[row.extra[name] or "nan" for name in SOUND] for row in call], float)
    values[:, :4] = np.log(np.where(values[:, :4] > 0, values[:, :4], np.nan))
    values = np.column_stack([values, values[:, [1, 5]] - values[:, [0, 4]]])
    for speaker in call.speakers:
        own = np.array([row.speaker == speaker for row in call])
        values[own] = (values[own] - np.nanmean(values[own], axis=0)) / (
            np.nanstd(values[own], axis=0) + 1e-9
        )
    return values


def sound_tasks(training: Rows, scored: Rows, model: Ngrams) -> Iterator[list[object]]:
    """Boosted trees, under fivefold cross-validation by call."""
    sound, words = np.vstack([sound_table(call) for call in scored.calls]), word_scores(model, scored.calls)
    tables: Mapping[str, np.ndarray] = {
        "timing": scored.table,
        "sound": sound,
        "both": np.hstack([scored.table, sound]),
    }
    for name, task in TASKS.items():
        rows = scored.classes(task) >= 0
        truth, call = scored.classes(task)[rows], scored.call[rows]
        if len(set(truth.tolist())) <= class_of_act(task).max():
            continue  # the set has only the commonest acts
        found = {key: np.zeros((len(truth), truth.max() + 1)) for key in tables}
        for key, values in tables.items():
            for held_out in (call % 5 == fold for fold in range(5)):
                forest = boosted(balanced(values[rows][~held_out], truth[~held_out], call[~held_out]))
                found[key][held_out] = forest.scores(values[rows][held_out])
        even = equal_sample(truth)
        added = sign_test(*(found[key][even].argmax(axis=1) == truth[even] for key in ("both", "timing")))
        yield [
            name,
            np.bincount(truth).min(),
            *(alone(scores, truth) for scores in found.values()),
            f"{added.p:.1g}",
            together(mixed(words[rows], task, training), found["both"], truth, call),
        ]


@click.command(help=__doc__)
@corpora_argument
def main(corpora: Path) -> None:
    recognized = [call for split in ("train", "test") for call in swda_asr.read(corpora / "swda_asr", split)]
    measured = with_sound(corpora / "swda_features")
    held_out = {call.name for call in recognized + measured}
    calls = [c for c in swda.read_timed(corpora / "swda_timed", "train") if c.name not in held_out]
    training, scored = Rows(calls), Rows(recognized)
    model = ngram.train(calls, SCHEME, TrainOptions("ngram"))

    click.echo(
        f"Timing: trained on {len(calls)} calls; {len(scored.act):,} utterances of {len(recognized)} calls"
    )
    rows = [*timing_tasks(training, scored, model), *turn_exits(training, scored)]
    click.echo(table(rows, ["task", "rarest", "method", "prosody (efficiency)", "true words", "recognized"]))
    click.echo(f"\nPitch and energy: {sum(map(len, measured)):,} utterances of {len(measured)} calls")
    header = ["task", "rarest", "timing", "pitch, energy", "both", "p, both over timing", "true words"]
    click.echo(table(sound_tasks(training, Rows(measured), model), header))


if __name__ == "__main__":
    main()
