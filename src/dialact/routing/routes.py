"""Deciding the routes of queries with any model."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dialact import speech
from dialact.conversation import Conversation, Utterance
from dialact.corpora.folders import read_document
from dialact.errors import InputError
from dialact.files import Input
from dialact.inputs import Reader
from dialact.schemes import OUT_OF_SCOPE
from dialact.tagger.roles import GivesReasons, score_alone
from dialact.tagger.scope import NONE, with_none
from dialact.tagger.tagger import Tagger, alternatives

Query: TypeAlias = str | os.PathLike[str]
"""A string is always the query itself. A Path is a recording or a document that holds it."""
Chances = NDArray[np.float64]
"""A probability for each act of the scheme, then one for none of them."""


@dataclass(frozen=True)
class Route:
    text: str
    act: str | None
    """None where no route fits."""
    name: str
    confidence: float
    probabilities: dict[str | None, float]
    """Of every route, and under None of no route, from the likeliest down."""
    reason: str

    @property
    def alternatives(self) -> dict[str, float]:
        return alternatives((act, p) for act, p in self.probabilities.items() if act != self.act)

    def to_dict(self) -> dict[str, Any]:
        """The JSON record. Since None is no key there, its probability is under "none"."""
        return {
            "text": self.text,
            "act": self.act,
            "name": self.name,
            "confidence": self.confidence,
            "alternatives": self.alternatives,
            "probabilities": {act: p for act, p in self.probabilities.items() if act is not None},
            "none": self.probabilities[None],
            "reason": self.reason,
        }


def text_of(query: Query, reader: Reader | None = None) -> str:
    if isinstance(query, str):
        return query
    if not isinstance(query, os.PathLike):
        raise InputError(f"a query is a string, or the Path of a recording or document, not {query!r:.60}")
    path, reader = Path(query), reader or Reader()
    if not speech.is_recording(path):
        return read_document(path, reader.transcripts)
    return " ".join(row.text for rows in reader.read(Input(path, path.name)) for row in rows)


def chances(tagger: Tagger, texts: Sequence[str]) -> Chances:
    """A row for each text, judged alone. One with no word, or that no source speaks on, has no route."""
    rows = Conversation([Utterance(text) for text in texts])
    scores = [score_alone(source, (Conversation([row]) for row in rows), rows) for source in tagger.sources]
    probabilities = tagger.decoder.probabilities(scores, rows)
    probabilities[~np.any(scores, axis=(0, 2)) | [not _has_words(text) for text in texts]] = 0
    return with_none(probabilities, tagger.scheme, tagger.sources, scores)


def routes(tagger: Tagger, texts: Sequence[str], found: Chances, min_confidence: float = 0.0) -> list[Route]:
    """The likeliest route of each text, and why."""
    tags = [*tagger.scheme.tags, None]
    shown = np.flatnonzero([*(OUT_OF_SCOPE not in act.roles for act in tagger.scheme), True])
    ranked = shown[np.argsort(-found[:, shown], axis=1, kind="stable")]
    rounded = np.take_along_axis(found, ranked, axis=1).round(4).tolist()
    decided = Conversation(
        [Utterance(t, act=tags[best]) for t, best in zip(texts, ranked[:, 0], strict=True)]
    )
    results = []
    for row, reason, order, own in zip(
        decided, _reasons(tagger, decided), ranked.tolist(), rounded, strict=True
    ):
        act, probabilities = row.act, dict(zip(map(tags.__getitem__, order), own, strict=True))
        if act is not None and own[0] < min_confidence:
            act, reason = None, f"the likeliest route, {act}, has only {own[0]:.0%}; {reason}"
        name = NONE if act is None else tagger.scheme[act].name
        results.append(Route(row.text, act, name, probabilities[act], probabilities, reason))
    return results


def _reasons(tagger: Tagger, decided: Conversation) -> list[str]:
    weighted = zip(tagger.sources, tagger.decoder.weights, strict=True)
    given = [
        source.reasons(decided) for source, weight in weighted if weight and isinstance(source, GivesReasons)
    ]
    return [
        "; ".join(filter(None, own)) or ("the likeliest route" if row.act else "nothing speaks for a route")
        if _has_words(row.text)
        else "it has no words"
        for row, *own in zip(decided, *given, strict=True)
    ]


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))
