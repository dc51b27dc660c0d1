"""Ranking hypotheses by a mixture of the acts' word models."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dialact.conversation import Conversation, Hypothesis, Utterance, by_start
from dialact.errors import InputError, ModelError
from dialact.labels import as_heard, labels_of, relabelled, tags_of
from dialact.sources.ngram.ranking import TRANSCRIPT, Balance, Lists, hypotheses, transcripts, word_errors
from dialact.sources.ngram.source import Ngrams
from dialact.sources.ngram.tokens import spoken
from dialact.tagger.decoder import log_softmax
from dialact.tagger.roles import Scores
from dialact.tagger.tagger import Tagger

log = logging.getLogger(__name__)

BASELINE, MIXTURE, ORACLE = "baseline", "mixture", "oracle"
_FAINTEST = -300.0


def word_models(tagger: Tagger) -> Ngrams:
    for source in tagger.sources:
        if isinstance(source, Ngrams):
            return source
    raise ModelError(
        f"the model '{tagger.card.name}' has no word models; train one on talk like yours with "
        "`dialact train DATA --method ngram -o MODEL`"
    )


@dataclass(frozen=True)
class Rescorer:
    """The lists of some conversations, scored by a tagger's word models."""

    tagger: Tagger
    conversations: Sequence[Conversation]

    @classmethod
    def of(cls, tagger: Tagger, conversations: Sequence[Conversation]) -> "Rescorer":
        word_models(tagger)
        if not any(u.nbest for conversation in conversations for u in conversation):
            source = (conversations[0].source if conversations else None) or "data"
            raise InputError(f"{source}: no row has an 'nbest' list of hypotheses")
        return cls(tagger, [replace(c, utterances=by_start(c)) for c in conversations if c])

    @cached_property
    def rows(self) -> list[Utterance]:
        """The utterances that have a list."""
        return [u for conversation in self.conversations for u in conversation if u.nbest]

    @cached_property
    def truths(self) -> list[str | None]:
        return transcripts(self.rows)

    @property
    def transcribed(self) -> bool:
        return any(self.truths)

    @cached_property
    def lists(self) -> Lists:
        return word_models(self.tagger).lists(self.rows)

    @cached_property
    def errors(self) -> NDArray[np.intp]:
        return word_errors(self.rows, self.truths)

    @cached_property
    def acts(self) -> NDArray[np.intp]:
        """Each row's true act, or -1."""
        rows = [Conversation(self.rows)]
        rows = relabelled(rows, self.tagger.task) if self.tagger.task else rows
        tags, index = tags_of(labels_of(rows), self.tagger.scheme), self.tagger.scheme.index
        return np.array([index.get(tags.get(u.label or "") or "", -1) for u in rows[0]], dtype=np.intp)

    @cached_property
    def shares(self) -> Scores:
        """Each act's log share of each row's mixture: its posterior, less what the row's own words say.

        Weighting by P(words | act) brings those in, so the mixture counts them exactly once.
        """
        decoder = self.tagger.decoder
        own = next(n for n, source in enumerate(self.tagger.sources) if isinstance(source, Ngrams))
        weight, shares = decoder.weights[own], []
        for conversation in self.conversations:
            scores = self.tagger.scores(as_heard(conversation, "nbest"))
            scores[own] = np.maximum(log_softmax(scores[own]), _FAINTEST / max(weight, 1))
            rest = decoder.fused(scores, conversation) - weight * scores[own]
            shares.append(log_softmax(rest[[bool(u.nbest) for u in conversation]]))
        return np.concatenate(shares)

    def language(self, lists: Lists) -> dict[str, NDArray[np.float64]]:
        """Each hypothesis' log probability: pooled, mixed, and under the true act where that is known."""
        mixture = lists.mixture(self.shares)
        found = {BASELINE: lists.pooled, MIXTURE: mixture}
        if (acts := self.acts.repeat(lists.sizes)).max() >= 0:
            found[ORACLE] = np.where(acts < 0, mixture, lists.given_act[np.arange(len(acts)), acts])
        return found

    def true_lists(self) -> Lists:
        """The true words, as lists of one."""
        said = [Utterance(" ".join(spoken(truth or ""))) for truth in self.truths]
        return word_models(self.tagger).lists(said)

    def fitted(self) -> dict[str, Balance]:
        """For each language model, the balance with the fewest word errors on these lists."""
        if not self.transcribed:
            raise InputError(
                f"{self.conversations[0].source or 'data'}: tuning needs each row's transcript as 'text'"
            )
        return {name: self.lists.fit(own, self.errors) for name, own in self.language(self.lists).items()}

    def rescored(self, balance: Balance) -> list[Conversation]:
        """Each list in its new order, scored by log posterior, with its best hypothesis as the row's text."""
        totals = self.lists.totals(self.language(self.lists)[MIXTURE], balance)
        rows = self._reranked(totals)
        return [replace(c, utterances=[next(rows) if u.nbest else u for u in c]) for c in self.conversations]

    def _reranked(self, totals: NDArray[np.float64]) -> Iterator[Utterance]:
        bounds = pairwise([*self.lists.starts, len(totals)])
        for row, truth, (first, stop) in zip(self.rows, self.truths, bounds, strict=True):
            scores = log_softmax(totals[first:stop]).round(4).tolist()
            ranked = sorted(
                map(Hypothesis, (h.text for h in hypotheses(row)), scores), key=lambda h: -h.score
            )
            extra = row.extra if truth is None else row.extra | {TRANSCRIPT: truth}
            if spoken(ranked[0].text) != spoken(row.text):  # else its spelling and word times still hold
                row = replace(row, text=ranked[0].text, words=())
            yield replace(row, nbest=ranked, extra=extra)


def balances(
    tagger: Tagger, tuning: Sequence[Conversation] = (), chosen: Mapping[str, float | None] | None = None
) -> dict[str, Balance]:
    """For each language model: the fields chosen, or else those fitted on `tuning`, or else the model's."""
    given = {field: value for field, value in (chosen or {}).items() if value is not None}
    fitted, own = Rescorer.of(tagger, tuning).fitted() if tuning else {}, word_models(tagger).balances
    if not (fitted or own or given):
        log.warning(
            "the weights aren't fitted to your recognizer's scores; give --tune lists with transcripts"
        )
    pooled, by_act = own or (Balance(), Balance())
    found = {BASELINE: pooled, MIXTURE: by_act, ORACLE: fitted.get(MIXTURE, by_act)} | fitted
    if found[MIXTURE] == (0, 0) and not given:
        log.warning("the word models gave no clear gain on held-out lists, so the recognizer's order stays")
    return {name: balance._replace(**given) for name, balance in found.items()}
