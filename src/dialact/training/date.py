"""Fitting the linear DATE model, and adapting a DATE tagger to a new system."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from dialact.conversation import Conversation
from dialact.date.labels import date_scheme, parse, require, serves_task
from dialact.date.tasks import TaskModel
from dialact.errors import ModelError
from dialact.labels import in_scheme, labels_of
from dialact.sources.date.features import examples
from dialact.sources.date.linear import Linear
from dialact.sources.date.source import CUED, DateModel
from dialact.sources.patterns.book import PatternBook
from dialact.sources.patterns.source import Patterns
from dialact.tagger.decoder import log_softmax
from dialact.tagger.tagger import Tagger
from dialact.training.patterns import templates

BATCH = 32
STEP = 0.2
DROPOUT = 0.4
"""Hiding features at random makes the model rest on several cues, since a new system may lack some."""
FEWEST_STEPS = 60


def fit(
    start: Linear,
    features: Sequence[Sequence[str]],
    truth: Sequence[str],
    *,
    offsets: NDArray[np.float64] | None = None,
    epochs: int = 5,
    fewest: int = 1,
) -> Linear:
    """Go on from `start` by AdaGrad on the log loss. A new feature must occur `fewest` times."""
    if not truth:
        return start
    counts = Counter(name for own in features for name in own)
    names = dict.fromkeys([*start.features, *(name for name, count in counts.items() if count >= fewest)])
    model = _widened(start, start.classes, names)
    rows = [np.array(model.rows(own), dtype=np.intp) for own in features]
    wanted = np.eye(len(model.classes))[[model.classes.index(own) for own in truth]]
    offsets = np.zeros_like(wanted) if offsets is None else offsets
    weights, squares = model.weights, np.full(model.weights.shape, 0.1, dtype=np.float32)
    random, batches = np.random.default_rng(0), -(-len(rows) // BATCH)
    for _ in range(max(epochs, FEWEST_STEPS // batches)):
        for batch in np.array_split(random.permutation(len(rows)), batches):
            active = np.concatenate([rows[number] for number in batch])
            owner = np.repeat(np.arange(len(batch)), [len(rows[number]) for number in batch])
            kept = random.random(len(active)) > DROPOUT
            used, column = np.unique(active[kept], return_inverse=True)
            inputs = np.zeros((len(batch), len(used)), dtype=np.float32)
            inputs[owner[kept], column] = 1 / (1 - DROPOUT)
            errors = np.exp(log_softmax(inputs @ weights[used] + offsets[batch])) - wanted[batch]
            gradient = inputs.T @ errors.astype(np.float32)
            squares[used] += gradient**2
            weights[used] -= STEP * gradient / np.sqrt(squares[used])
    return model


def untrained(classes: Iterable[str]) -> Linear:
    names = list(classes)
    return Linear({}, names, np.zeros((0, len(names)), dtype=np.float32))


def _widened(model: Linear, classes: Iterable[str], features: Iterable[str]) -> Linear:
    """A copy with any more classes, and features that begin with its own. New weights are zero."""
    names, rows = list(dict.fromkeys([*model.classes, *classes])), {n: row for row, n in enumerate(features)}
    weights = np.zeros((len(rows), len(names)), dtype=np.float32)
    weights[: len(model.features), : len(model.classes)] = model.weights
    return Linear(rows, names, weights)


def adapted(
    base: Tagger,
    conversations: Sequence[Conversation] = (),
    book: PatternBook | None = None,
    tasks: TaskModel | None = None,
) -> Tagger:
    """A DATE tagger that has also learned these labels and patterns, or has another task model."""
    match base.sources:
        case [Patterns() as patterns, DateModel() as model]:
            pass
        case _:
            raise ModelError(
                f"'{base.card.name}' can't be adapted: only `date` and models adapted from it can"
            )
    book = book or PatternBook()
    given = {
        ":".join(require(label.strip().casefold(), conversation.source or conversation.name))
        for conversation in conversations
        for label in labels_of([conversation])
    }
    given |= {":".join(require(act, book.origin)) for act in book.acts}
    inherited = patterns.book if tasks is None else replace(patterns.book, context=())  # they name old tasks
    kept = base.scheme.tags if tasks is None else inherited.acts
    tasks = tasks or model.tasks
    scheme = date_scheme(tasks.tasks, {*kept, *given})
    conversations = in_scheme(conversations, scheme) if labels_of(conversations) else []

    labels = [require(tag, scheme.name) for tag in scheme.tags]
    found = [
        (example, label)
        for conversation in conversations
        for example in examples(conversation, tasks)
        if (label := parse(conversation[example.row].label))
    ]
    kinds = _widened(model.kinds, (label.kind for label in labels), model.kinds.features)
    kinds = fit(kinds, [example.features for example, _ in found], [label.kind for _, label in found])

    shifts = model.task_shifts if tasks is model.tasks else untrained(())
    shifts = _widened(shifts, (label.task for label in labels), shifts.features)
    served = [(example, label) for example, label in found if serves_task(label.kind)]
    cued = [shifts.classes.index(example.reading.task(label.speech_act)) for example, label in served]
    shifts = fit(
        shifts,
        [example.with_topic for example, _ in served],
        [label.task for _, label in served],
        offsets=CUED * np.eye(len(shifts.classes))[cued],
    )

    book = book.before(templates(conversations, tasks.entities).before(inherited))
    sources = Patterns(book, scheme, tasks), DateModel(kinds, shifts, scheme, tasks)
    return replace(base, scheme=scheme, sources=sources, segmenter=sources[0])
