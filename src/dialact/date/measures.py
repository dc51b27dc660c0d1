"""Where an agent's effort goes: utterances, words and seconds by speech act, domain and task.

Each table is a list of flat dicts, ready for `pandas.DataFrame` or `csv.DictWriter`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dialact import words
from dialact.conversation import INTERPOLATED, Conversation, Utterance
from dialact.date.agents import said_by_agent
from dialact.date.estimates import Estimate, ratio_of_sums
from dialact.date.labels import BOTH, DIMENSIONS, parse, require
from dialact.date.systems import system_of

Table = list[dict[str, Any]]

UNITS = ("utterances", "words", "seconds")
KIND = "kind"
"""Domain and speech act together, which tells an apology for mishearing from one for a full hotel."""
TOTAL = ("all", "all")
UNLABELLED, MIXED = "unlabelled", "mixed"

_ORDER = ("all", *DIMENSIONS, KIND)


class Dialogue(NamedTuple):
    system: str
    conversation: Conversation


@dataclass(frozen=True)
class Effort:
    """The agent's effort in each of some tagged dialogues."""

    dialogues: list[Dialogue]
    categories: list[tuple[str, str]]
    """Each is a dimension and one of its values. The first is the total."""
    amounts: NDArray[np.float64]
    """By dialogue, category and unit. Seconds are NaN in a dialogue with no measured time."""

    @classmethod
    def of(cls, systems: Mapping[str, Iterable[Conversation]]) -> Self:
        """From each system's conversations, which have DATE labels. A row's `system` field overrules."""
        dialogues = [
            Dialogue(system_of(conversation) or name, conversation)
            for name, conversations in systems.items()
            for conversation in conversations
        ]
        tallies = [_tally(dialogue.conversation) for dialogue in dialogues]
        categories = sorted({TOTAL}.union(*tallies), key=lambda c: (_ORDER.index(c[0]), c[1]))
        column = {category: number for number, category in enumerate(categories)}
        amounts = np.zeros((len(dialogues), len(categories), len(UNITS)))
        for own, tally in zip(amounts, tallies, strict=True):
            for category, amount in tally.items():
                own[column[category]] = amount
        amounts[amounts[:, 0, -1] == 0, :, -1] = np.nan
        return cls(dialogues, categories, amounts)

    @property
    def systems(self) -> list[str]:
        return list(dict.fromkeys(dialogue.system for dialogue in self.dialogues))

    def per_dialogue(self) -> Table:
        """A row for each category that occurs in each dialogue."""
        return [
            {
                "system": system,
                "conversation": conversation.name,
                "dimension": dimension,
                "category": category,
                "utterances": int(utterances),
                "words": int(said),
                "seconds": None if np.isnan(seconds) else round(seconds, 3),
            }
            for (system, conversation), own in zip(self.dialogues, self.amounts, strict=True)
            for (dimension, category), (utterances, said, seconds) in zip(
                self.categories, own.tolist(), strict=True
            )
            if utterances or seconds > 0 or (dimension, category) == TOTAL
        ]

    def per_system(self) -> Table:
        """For each system, category and unit: the total, the mean per dialogue and the share of all."""
        return [
            {
                "system": system,
                **key,
                "dialogues": mean.size,
                "total": round((mean.value or 0) * mean.size, 3),
                **_columns("per_dialogue", mean, most=np.inf),
                **_columns("share", share, most=1),
            }
            for system in self.systems
            for key, mean, share in self._estimates(system)
            if mean.size
        ]

    def comparison(self) -> Table:
        """For each two systems, category and unit: the later one's mean and share less the earlier one's."""
        estimates = {system: list(self._estimates(system)) for system in self.systems}
        return [
            {
                "baseline": baseline,
                "system": system,
                **key,
                **_columns("per_dialogue_change", mean.minus(old_mean)),
                **_columns("share_change", share.minus(old_share)),
            }
            for baseline, system in combinations(estimates, 2)
            for (key, old_mean, old_share), (_, mean, share) in zip(
                estimates[baseline], estimates[system], strict=True
            )
            if mean.size and old_mean.size
        ]

    def _estimates(self, system: str) -> Iterator[tuple[dict[str, str], Estimate, Estimate]]:
        own = self.amounts[[dialogue.system == system for dialogue in self.dialogues]]
        for number, unit in enumerate(UNITS):
            known = own[~np.isnan(own[:, 0, number]), :, number]
            for (dimension, category), amounts in zip(self.categories, known.T, strict=True):
                if category == MIXED and unit != "seconds":
                    continue
                key = {"dimension": dimension, "category": category, "unit": unit}
                yield key, ratio_of_sums(amounts, np.ones(len(known))), ratio_of_sums(amounts, known[:, 0])


def _tally(conversation: Conversation) -> dict[tuple[str, str], list[float]]:
    tally: dict[tuple[str, str], list[float]] = defaultdict(lambda: [0, 0, 0])
    own = [row for row, agent in zip(conversation, said_by_agent(conversation), strict=True) if agent]
    for run in _timed_together(own):
        categories = [_categories(row, conversation) for row in run]
        for row, found in zip(run, categories, strict=True):
            size = len(words.split(row.text))
            for category in found:
                tally[category][0] += 1
                tally[category][1] += size
        start, end = run[0].start, run[-1].end
        if start is not None and end is not None and (len(run) > 1 or run[0].span):
            shared = set.intersection(*categories)
            mixed = {(dimension, MIXED) for dimension in set(_ORDER) - {c[0] for c in shared}}
            for category in shared | mixed:
                tally[category][2] += end - start
    return tally


def _timed_together(rows: Sequence[Utterance]) -> list[list[Utterance]]:
    """The utterances cut from a row with no word times have a measured length only as a whole."""
    runs: list[list[Utterance]] = []
    for row in rows:
        last = runs[-1][-1] if runs else None
        if last and last.extra.get(INTERPOLATED) and row.extra.get(INTERPOLATED) and last.end == row.start:
            runs[-1].append(row)
        else:
            runs.append([row])
    return runs


def _categories(row: Utterance, conversation: Conversation) -> set[tuple[str, str]]:
    tag = row.label if parse(row.label) else row.act  # a log may come with acts of the system's own
    if tag is None:
        return {TOTAL, *((dimension, UNLABELLED) for dimension in _ORDER[1:])}
    label = require(tag, conversation.source or conversation.name)
    tasks = (("task", task) for task in label.task.split(BOTH))
    return {TOTAL, ("domain", label.domain), ("speech-act", label.speech_act), (KIND, label.kind), *tasks}


def _columns(name: str, estimate: Estimate, most: float | None = None) -> dict[str, float | None]:
    """A value and its 95% interval, which stays between 0 and `most` if that is given."""
    values = zip((name, f"{name}_low", f"{name}_high"), (estimate.value, *estimate.interval()), strict=True)
    return {
        column: value and round(value if most is None else min(max(value, 0), most), 5)
        for column, value in values
    }
