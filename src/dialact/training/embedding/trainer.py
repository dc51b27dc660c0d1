"""The `embedding` method."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from dialact.conversation import Conversation, Utterance
from dialact.errors import InputError
from dialact.schemes import OUT_OF_SCOPE, Scheme
from dialact.sources.embedding.embedder import Embedder
from dialact.sources.embedding.features import Features, Points, likeness
from dialact.sources.embedding.source import QUOTED, Embedding, Example, familiarity
from dialact.training.embedding.bases import base_for
from dialact.training.embedding.gate import fit_threshold, within_bounds
from dialact.training.embedding.pretrained import pretrained
from dialact.training.embedding.regression import Regression
from dialact.training.examples import is_talk
from dialact.training.options import TrainOptions

RIDGE_ALONE, RIDGE_IN_TALK = 0.05, 0.4
"""Acts in talk are labelled less consistently than queries, so the fit follows them less closely."""
KEPT_ALONE, KEPT_IN_TALK = 6000, 3000
LEFT_OUT = 1000
"""How many examples are left out in turn to place the threshold."""
_WORDS = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])")


@dataclass(frozen=True)
class Settings:
    base: str = ""
    """A sentence encoder's repository or folder. By default, one is chosen for the data."""
    reject: float = 0.003
    """For independent rows: the share of good queries that "none of these" may cost. 0 never rejects."""
    threshold: float = 0.0
    """The familiarity below which to reject. By default it is fitted."""
    keep: int = 0
    """The most examples that the model keeps; by default, chosen for the data. All are learned from."""

    def __post_init__(self) -> None:
        if not 0 <= self.reject <= 0.5:
            raise InputError(f"embedding.reject is from 0 to 0.5, not {self.reject}")
        if not 0 <= self.threshold <= 2:
            raise InputError(f"embedding.threshold is from 0 to 2, not {self.threshold}")
        if not 0 <= self.keep <= 20_000:
            raise InputError(f"embedding.keep is from 0 to 20000, not {self.keep}")


def train(conversations: Sequence[Conversation], scheme: Scheme, options: TrainOptions) -> Embedding:
    settings = options.applied_to(Settings())
    embedder = pretrained(settings.base or base_for(conversations), options.threads)
    return fit(embedder, conversations, scheme, settings, options.seed)


def fit(
    embedder: Embedder, conversations: Sequence[Conversation], scheme: Scheme, settings: Settings, seed: int
) -> Embedding:
    in_talk = is_talk(conversations)
    described = [] if in_talk else _descriptions(scheme)
    examples = [Example(u.text, u.label) for c in conversations for u in c if u.label is not None]
    if in_talk:
        targets = np.eye(len(scheme), dtype=np.float32)[[scheme.index[example.act] for example in examples]]
    else:
        examples, targets = _merged([*examples, *described], scheme)
        conversations = [Conversation([Utterance(text, act=act) for text, act in examples])]
    features, points = _points(embedder, conversations, in_talk)

    rng = np.random.default_rng(seed)
    kept = _kept(targets.argmax(axis=1), settings.keep or (KEPT_IN_TALK if in_talk else KEPT_ALONE), rng)
    regression = Regression.fit(points, targets, points[kept], RIDGE_IN_TALK if in_talk else RIDGE_ALONE)
    threshold = None if in_talk else settings.threshold or None
    if settings.reject and not (in_talk or threshold):
        invented = set(described)
        real = [n for n, e in enumerate(examples) if e not in invented and _in_scope(scheme, e.act)]
        tried = rng.permutation(np.array(real, np.intp))[:LEFT_OUT]
        familiar = _left_out_familiarity(regression, points, targets, tried, kept, features.width)
        threshold = within_bounds(fit_threshold(familiar, settings.reject), len(scheme))
    quotes = [Example(examples[number].text[: QUOTED + 1], examples[number].act) for number in kept]
    coefficients = regression.coefficients.astype(np.float32)
    return Embedding(scheme, embedder, features, quotes, points[kept], coefficients, threshold)


def with_threshold(source: Embedding, held_out: Sequence[Utterance], loss: float) -> Embedding:
    """The source with a threshold that is fitted on rows that it never saw."""
    rows = [row for row in held_out if row.label is not None and _in_scope(source.scheme, row.label)]
    if not rows:
        return source
    outputs, familiar = source.judge(Conversation(rows))
    right = outputs.argmax(axis=1) == [source.scheme.index[row.label or ""] for row in rows]
    return replace(source, threshold=fit_threshold(familiar[right], loss))


def _merged(examples: Sequence[Example], scheme: Scheme) -> tuple[list[Example], NDArray[np.float32]]:
    """Each text once, under its commonest act, and the share of each act among its copies."""
    rows = {text: row for row, text in enumerate(dict.fromkeys(text for text, _ in examples))}
    counts = np.zeros((len(rows), len(scheme)), np.float32)
    for text, act in examples:
        counts[rows[text], scheme.index[act]] += 1
    merged = [
        Example(text, scheme.acts[act].tag) for text, act in zip(rows, counts.argmax(axis=1), strict=True)
    ]
    return merged, counts / counts.sum(axis=1, keepdims=True)


def _points(
    embedder: Embedder, conversations: Sequence[Conversation], in_talk: bool
) -> tuple[Features, Points]:
    """A point for each labelled row."""
    views = embedder.embed([row.text for rows in conversations for row in rows])
    features = Features(views[:, 1].mean(axis=0, dtype=np.float32), in_talk)
    parts = np.split(views, np.cumsum([len(rows) for rows in conversations])[:-1])
    return features, np.vstack(
        [
            features.points(rows, own)[[row.label is not None for row in rows]]
            for rows, own in zip(conversations, parts, strict=True)
            if rows
        ]
    )


def _descriptions(scheme: Scheme) -> list[Example]:
    """What the scheme says of a route is one more example of it: "card_lost" is worth a query."""
    return [
        Example(text, act.tag)
        for act in scheme
        for text in (" ".join(_WORDS.findall(act.name)).lower(), act.example)
        if len(text) > 2 and _in_scope(scheme, act.tag)
    ]


def _in_scope(scheme: Scheme, tag: str) -> bool:
    return OUT_OF_SCOPE not in scheme[tag].roles


def _kept(acts: NDArray[np.intp], most: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """A sample, in the order of the acts. A rare act gets more than its share, and never nothing."""
    order = np.lexsort((rng.random(len(acts)), acts))
    sizes = np.bincount(acts)
    rank = np.arange(len(acts)) - (sizes.cumsum() - sizes)[acts[order]]
    chosen = np.argsort(rank / np.sqrt(sizes[acts[order]]), kind="stable")[
        : max(most, np.count_nonzero(sizes))
    ]
    return order[np.sort(chosen)]


def _left_out_familiarity(
    regression: Regression,
    points: Points,
    targets: NDArray[np.float32],
    tried: NDArray[np.intp],
    kept: NDArray[np.intp],
    width: int,
) -> NDArray[np.float64]:
    """Of those tried examples that get their own act when they are left out."""
    if not len(tried):
        return np.zeros(0)
    outputs = regression.left_out(points[tried], targets[tried])
    alike = likeness(points[tried, :width].astype(np.float32), regression.kept[:, :width])
    alike[tried[:, None] == kept] = 0
    right = outputs.argmax(axis=1) == targets[tried].argmax(axis=1)
    return np.asarray(familiarity(outputs, alike.max(axis=1))[right])
