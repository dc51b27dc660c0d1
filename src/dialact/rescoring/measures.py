"""Word error and perplexity before and after rescoring, overall and by act."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dialact.evaluation.significance import SignTest, p_value, sign_test
from dialact.rescoring.rescore import BASELINE, MIXTURE, ORACLE, Rescorer
from dialact.sources.ngram.ranking import Balance
from dialact.tables import percent, table

RECOGNIZER, BEST_IN_LIST = "recognizer", "best in list"
_MEANINGS = {
    RECOGNIZER: "its own first choice",
    BASELINE: "one word model for all acts",
    MIXTURE: "the acts' models, mixed by their context",
    ORACLE: "the true act's model",
    BEST_IN_LIST: "the limit of any rescoring",
}


@dataclass(frozen=True)
class Figures:
    utterances: int
    words: int
    word_error: dict[str, float | None]
    perplexity: dict[str, float]
    """Of the transcripts, counting each one's end as a word."""


@dataclass(frozen=True)
class Measures:
    overall: Figures
    acts: dict[str, Figures]
    balances: Mapping[str, Balance]
    mixture_against_baseline: SignTest
    """Over utterances: a win has fewer word errors."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"balances": {name: own._asdict() for name, own in self.balances.items()}}

    def __str__(self) -> str:
        overall, test, models = self.overall, self.mixture_against_baseline, list(self.overall.perplexity)
        acts = [
            (
                tag,
                own.utterances,
                *(percent(own.word_error[name]) for name in models),
                *(f"{own.perplexity[name]:.1f}" for name in models),
            )
            for tag, own in self.acts.items()
        ]
        header = ["act", "count", *(f"{what} {name}" for what in ("WER", "PPL") for name in models)]
        rows = [
            (
                name,
                percent(error),
                f"{overall.perplexity[name]:.1f}" if name in models else "",
                _MEANINGS[name],
            )
            for name, error in overall.word_error.items()
        ]
        parts = [
            acts and table(acts, header),
            f"{overall.utterances:,} lists, {overall.words:,} words",
            table(rows, ["", "word error", "perplexity", ""]),
            f"The mixture has fewer errors than the baseline in {test.wins:,} lists and more in "
            f"{test.losses:,} (sign test, {p_value(test.p)}).",
        ]
        return "\n\n".join(part for part in parts if part)


def measure(rescorer: Rescorer, balances: Mapping[str, Balance]) -> Measures:
    """Over the lists that have a transcript."""
    lists, transcripts = rescorer.lists, rescorer.true_lists()
    known = np.array([truth is not None for truth in rescorer.truths])
    totals = {name: lists.totals(own, balances[name]) for name, own in rescorer.language(lists).items()}
    totals = {RECOGNIZER: lists.recognizer, **totals, BEST_IN_LIST: -rescorer.errors.astype(float)}
    errors = {name: rescorer.errors[lists.best(own)] for name, own in totals.items()}
    chances = rescorer.language(transcripts)

    def figures(chosen: NDArray[np.bool_]) -> Figures:
        count, words = int(chosen.sum()), int(transcripts.words[chosen].sum())
        return Figures(
            count,
            words,
            {name: float(own[chosen].sum() / words) if words else None for name, own in errors.items()},
            {name: float(np.exp(-own[chosen].sum() / (words + count))) for name, own in chances.items()},
        )

    acts, counts = np.unique(rescorer.acts[known & (rescorer.acts >= 0)], return_counts=True)
    tags = rescorer.tagger.scheme.tags
    return Measures(
        figures(known),
        {
            tags[act]: figures(known & (rescorer.acts == act))
            for act in acts[np.argsort(-counts, kind="stable")].tolist()
        },
        {name: balances[name] for name in chances},
        sign_test(errors[BASELINE], errors[MIXTURE]),
    )
