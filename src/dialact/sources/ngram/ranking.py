"""Ranking each list's hypotheses by the recognizer's score, a language model's, and their length."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialact.conversation import Hypothesis, Utterance
from dialact.sources.ngram.tokens import spoken
from dialact.tagger.roles import Scores

TRANSCRIPT = "reference_text"
"""The extra field with a row's true words, where its text is a hypothesis. None means unknown."""
_WEIGHTS = np.geomspace(0.01, 30, 29) / 3
_BONUSES = np.arange(-2, 7.5, 0.5)
_CLEAR_GAIN = 3
"""In standard errors. The best of a whole grid shows some gain by luck."""


class Balance(NamedTuple):
    language: float = 0.2
    """The weight of the language model's log probability, beside the recognizer's score."""
    word_bonus: float = 0.6
    """Added for each word, since a language model prefers short hypotheses."""


class Lists(NamedTuple):
    """Utterances' hypotheses, end to end."""

    starts: NDArray[np.intp]
    recognizer: NDArray[np.float64]
    """Each one's score, less the best of its list."""
    words: NDArray[np.intp]
    given_act: Scores
    pooled: NDArray[np.float64]
    """The log probability of its words under each act's model, and under the pooled one."""
    odds: Scores
    """Its evidence for each act."""

    @property
    def sizes(self) -> NDArray[np.intp]:
        return np.diff(self.starts, append=len(self.words))

    @property
    def spread(self) -> float:
        """How far a typical hypothesis trails the best. Recognizers' scores come in all sizes."""
        behind = -self.recognizer[self.recognizer < 0]
        return float(np.median(behind)) if len(behind) else 1.0

    def mixture(self, shares: Scores) -> NDArray[np.float64]:
        """Each hypothesis' log probability, given each act's log share of its list's mixture."""
        return np.asarray(np.logaddexp.reduce(self.given_act + shares.repeat(self.sizes, axis=0), axis=1))

    def totals(self, language: NDArray[np.float64], balance: Balance) -> NDArray[np.float64]:
        return self.recognizer + balance.language * language + balance.word_bonus * self.words

    def best(self, totals: NDArray[np.float64]) -> NDArray[np.intp]:
        """Each list's first hypothesis with the highest total."""
        winners = np.flatnonzero(totals == np.maximum.reduceat(totals, self.starts).repeat(self.sizes))
        return winners[winners.searchsorted(self.starts)]

    def fit(self, language: NDArray[np.float64], errors: NDArray[np.intp]) -> Balance:
        """The balance with the fewest errors. Without a clear gain, the recognizer alone decides."""
        grid = (
            Balance(float(f"{weight:.3g}"), float(f"{weight * bonus:.3g}"))
            for weight, bonus in product(_WEIGHTS * self.spread, _BONUSES)
        )
        best = min(grid, key=lambda balance: errors[self.best(self.totals(language, balance))].sum())
        gains = errors[self.best(self.recognizer)] - errors[self.best(self.totals(language, best))]
        return best if gains.sum() > _CLEAR_GAIN * np.linalg.norm(gains) else Balance(0.0, 0.0)


def hypotheses(utterance: Utterance) -> Sequence[Hypothesis]:
    """Without a list, the text is the only one. In a list without scores, each counts as minus its rank."""
    found = utterance.nbest or (Hypothesis(utterance.text),)
    if len(found) > 1 and not any(score for _, score in found):
        return [Hypothesis(text, -rank) for rank, (text, _) in enumerate(found)]
    return found


def best_text(utterance: Utterance) -> str:
    return max(hypotheses(utterance), key=lambda hypothesis: hypothesis.score).text


def transcripts(utterances: Sequence[Utterance]) -> list[str | None]:
    """The true words of each, or None. The texts count only if one of them can't be the recognizer's."""
    texts_are_true = any(map(_corrects_the_recognizer, utterances))
    texts = (u.text if texts_are_true and not u.text_from_nbest else None for u in utterances)
    found = (u.extra.get(TRANSCRIPT, text) for u, text in zip(utterances, texts, strict=True))
    return [None if text is None else str(text) for text in found]


def _corrects_the_recognizer(utterance: Utterance) -> bool:
    if not utterance.nbest or TRANSCRIPT in utterance.extra:
        return False
    return spoken(utterance.text) not in ([], spoken(utterance.nbest[0].text), spoken(best_text(utterance)))


def word_errors(utterances: Sequence[Utterance], truths: Sequence[str | None] = ()) -> NDArray[np.intp]:
    """Each hypothesis' edit distance in words from the truth, ignoring case and punctuation.

    By default the truth is the text. Where it is None there are no errors, so the list favours no ranking.
    """
    from rapidfuzz.distance.Levenshtein import distance

    errors = []
    for utterance, truth in zip(utterances, truths or [u.text for u in utterances], strict=True):
        said = spoken(truth or "")
        errors += [0 if truth is None else distance(said, spoken(text)) for text, _ in hypotheses(utterance)]
    return np.array(errors, dtype=np.intp)
