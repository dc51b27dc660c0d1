"""Training a word model for each act."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dialact.conversation import Conversation, Utterance
from dialact.errors import InputError
from dialact.labels import MEMBER
from dialact.schemes import Scheme
from dialact.sources.ngram.ranking import transcripts, word_errors
from dialact.sources.ngram.smoothing import SMOOTHING, estimate
from dialact.sources.ngram.source import Member, Ngrams, Scales
from dialact.sources.ngram.tokens import bare, is_punctuated, tokens
from dialact.tagger.decoder import log_softmax
from dialact.tagger.grammar import Grammar, act_numbers
from dialact.tagger.roles import Scores
from dialact.training.calibration import fit_weights
from dialact.training.folds import Fold, by_conversation
from dialact.training.options import TrainOptions

LONGEST = 6
USUAL = Scales(pooling=0.2, unigrams=0.5, damping=0.5, fluency=0.0)
_TRIED = {"unigrams": (0.0, 0.25, 0.75, 0.9), "damping": (0.0, 0.25, 0.75), "pooling": (0.02, 0.08, 0.35)}
_TUNED_SIZES = range(200, 50_000)
"""Fewer labels can't tell scales apart. With more, the usual ones serve, unless there are lists to fit."""
_MOST_TRIED = 3000
_WORTH_A_CHANGE = 2.0
"""The gain in log probability that it takes to leave the usual scales."""
_PUNCTUATED_SHARE = 0.2
"""Training text with less punctuation than this is treated as having none."""


@dataclass(frozen=True)
class Settings:
    order: int = 3
    smoothing: str = "kneser-ney"
    pooling: float | None = None
    unigrams: float | None = None
    damping: float | None = None
    """These three are fields of Scales. Those not given are fitted."""

    def __post_init__(self) -> None:
        if not 1 <= self.order <= LONGEST:
            raise InputError(f"ngram.order is from 1 to {LONGEST}, not {self.order}")
        if self.smoothing not in SMOOTHING:
            raise InputError(f"ngram.smoothing is one of {', '.join(SMOOTHING)}, not '{self.smoothing}'")
        for name, value in self.scales.items():
            if not 0 <= value < 1:
                raise InputError(f"ngram.{name} is at least 0 and below 1, not {value}")

    @property
    def scales(self) -> dict[str, float]:
        return {name: value for name in _TRIED if (value := getattr(self, name)) is not None}


def train(conversations: Sequence[Conversation], scheme: Scheme, options: TrainOptions) -> Ngrams:
    """What the settings leave open is fitted on a fifth of the data, with models trained on the rest."""
    settings, said = options.applied_to(Settings()), _labelled(conversations)
    recognized = any(len(u.nbest) > 1 for u in said)
    tuned = len(said) in _TUNED_SIZES or (recognized and len(said) >= _TUNED_SIZES.start)
    if not tuned or not (fold := next(by_conversation(conversations, 5, options.seed), None)):
        return _word_models(said, scheme, settings)

    tuning = _Tuning.on(fold, scheme)
    draft = _word_models(_labelled(fold.train), scheme, settings)
    draft = tuning.for_words(draft, [name for name in _TRIED if name not in settings.scales])
    draft = tuning.for_lists(draft) if recognized else draft
    return replace(_word_models(said, scheme, settings), scales=draft.scales, balances=draft.balances)


@dataclass(frozen=True)
class _Tuning:
    rows: Conversation
    truth: NDArray[np.intp]
    prior: NDArray[np.float64]
    context: Scores
    """The log odds that the true acts around each row add to the prior."""

    @classmethod
    def on(cls, fold: Fold, scheme: Scheme) -> Self:
        """Some of the held-out rows: those with an N-best list, if there are any."""
        grammar, talks = Grammar.fit(fold.train, scheme, 2), fold.held_out
        rows, acts = [u for talk in talks for u in talk], [act_numbers(talk, scheme) for talk in talks]
        truth = np.concatenate(acts)
        recognized = np.array([bool(u.nbest) for u in rows]) & (truth >= 0)
        chosen = np.flatnonzero(recognized if recognized.any() else truth >= 0)
        chosen = chosen[:: 1 + len(chosen) // _MOST_TRIED]
        context = (
            np.concatenate(list(map(grammar.support, talks, acts)))[chosen]
            if recognized.any()
            else np.zeros(1)
        )
        return cls(Conversation([rows[row] for row in chosen]), truth[chosen], np.log(grammar.prior), context)

    def merit(self, scores: Scores) -> float:
        """The log probability of the true acts, once the scores have their best weight."""
        [weight] = fit_weights(scores[None], self.prior, self.truth, np.ones(len(scores)))
        return float(log_softmax(weight * scores + self.prior)[np.arange(len(scores)), self.truth].sum())

    def for_words(self, draft: Ngrams, names: Sequence[str]) -> Ngrams:
        """With the best value of each named scale, found one at a time."""
        best = self.merit(draft.score(self.rows)) + _WORTH_A_CHANGE
        for name in names:
            for value in _TRIED[name]:
                rival = replace(draft, scales=replace(draft.scales, **{name: value}))
                if (merit := self.merit(rival.score(self.rows))) > best:
                    draft, best = rival, merit
        return draft

    def for_lists(self, draft: Ngrams) -> Ngrams:
        """With the scales for summing over an N-best list, and the balances for rescoring one."""
        lists = draft.lists(self.rows)
        candidates = (
            replace(draft.scales, recognizer=weight / lists.spread, fluency=fluency)
            for weight, fluency in product((0.3, 1, 2, 4, 8, 30), (0, 0.25, 0.5, 1))
        )
        scales = max(candidates, key=lambda own: self.merit(own.evidence(lists)))
        if not any(truths := transcripts(self.rows)):
            return replace(draft, scales=scales)
        errors = word_errors(self.rows, truths)
        mixture = lists.mixture(log_softmax(self.prior + self.context))
        return replace(
            draft, scales=scales, balances=[lists.fit(own, errors) for own in (lists.pooled, mixture)]
        )


def _labelled(conversations: Sequence[Conversation]) -> list[Utterance]:
    return [u for conversation in conversations for u in conversation if u.label is not None]


def _word_models(said: Sequence[Utterance], scheme: Scheme, settings: Settings) -> Ngrams:
    acts = [(scheme.index[u.label or ""], str(u.extra.get(MEMBER, u.label))) for u in said]
    examples = Counter(acts)
    seen = {column for column, _ in examples}
    kinds = sorted([*examples, *(own for own in enumerate(scheme.tags) if own[0] not in seen)])
    numbers = {kind: number for number, kind in enumerate(kinds)}
    owners = np.array([numbers[act] for act in acts], dtype=np.intp)
    sentences = [tokens(u.text) for u in said]
    shape = owners, len(kinds), settings.order, settings.smoothing
    punctuated = sum(map(is_punctuated, sentences)) >= _PUNCTUATED_SHARE * len(sentences)
    return Ngrams(
        scheme,
        [Member(tag, column, examples[column, tag]) for column, tag in kinds],
        estimate([bare(sentence) for sentence in sentences], *shape),
        estimate(sentences, *shape) if punctuated else None,
        replace(USUAL, **settings.scales),
    )
