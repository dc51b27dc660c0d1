"""Scoring whole DATE labels from a kind and a task."""

from pathlib import Path
from typing import ClassVar, Literal, Self

import numpy as np

from dialact.conversation import Conversation
from dialact.date import tasks as task_models
from dialact.date.labels import META, parse, require, serves_task
from dialact.date.tasks import TaskModel
from dialact.schemes import Scheme
from dialact.sources.date.features import examples
from dialact.sources.date.linear import Linear
from dialact.tables import table
from dialact.tagger.decoder import log_softmax
from dialact.tagger.roles import Scores

KINDS, TASKS = "kinds.npz", "tasks.npz"
CUED = 6.0
"""The log odds of the task that the task model points to against any other."""
_SHOWN = 6


class DateModel:
    kind: ClassVar[str] = "date"
    gives: Literal["posterior"] = "posterior"

    def __init__(self, kinds: Linear, task_shifts: Linear, scheme: Scheme, tasks: TaskModel) -> None:
        self.kinds, self.task_shifts, self.tasks = kinds, task_shifts, tasks
        labels = [require(tag, scheme.name) for tag in scheme.tags]
        self._kind = np.array([kinds.classes.index(label.kind) for label in labels])
        self._task = np.array([task_shifts.classes.index(label.task) for label in labels])
        self._asks = np.array([label.speech_act == "request-info" for label in labels])
        self._cued = np.array([serves_task(label.kind) for label in labels])
        self._of_kind = np.eye(len(kinds.classes))[self._kind]

    def score(self, conversation: Conversation) -> Scores:
        scores = np.zeros((len(conversation), len(self._kind)))
        if found := examples(conversation, self.tasks):
            column = self.task_shifts.classes.index
            asked, told = np.array([(column(e.reading.asked), column(e.reading.told)) for e in found]).T
            cued = np.where(self._asks, asked[:, None], told[:, None])
            cued = np.where(self._cued, cued, column(META))
            shifts = self.task_shifts.logits(own.with_topic for own in found)
            task = shifts[:, self._task] * self._cued + CUED * (self._task == cued)
            task -= np.log(np.exp(task) @ self._of_kind)[:, self._kind]
            kinds = log_softmax(self.kinds.logits(own.features for own in found))
            scores[[own.row for own in found]] = kinds[:, self._kind] + task
        return scores

    def explain(self) -> str:
        names = list(self.kinds.features)
        strongest = np.argsort(-self.kinds.weights, axis=0)[: 2 * _SHOWN].T
        rows = [
            (kind, ", ".join(names[row] for row in own))
            for kind, own in zip(self.kinds.classes, strongest, strict=True)
        ]
        return table(rows, ["kind", "strongest features (^ and $ are the utterance's ends)"])

    def reasons(self, tagged: Conversation) -> list[str]:
        reasons = [""] * len(tagged)
        for row, features, reading in examples(tagged, self.tasks):
            if label := parse(tagged[row].act):
                weights = self.kinds.weights[:, self.kinds.classes.index(label.kind)]
                known = {
                    name: weights[self.kinds.features[name]]
                    for name in features
                    if name in self.kinds.features
                }
                strongest = sorted(known, key=known.__getitem__, reverse=True)[:_SHOWN]
                reasons[row] = f"{', '.join(strongest)}; topic {reading.topic}"
        return reasons

    def save(self, folder: Path) -> None:
        self.kinds.save(folder / KINDS)
        self.task_shifts.save(folder / TASKS)
        self.tasks.save(folder)

    @classmethod
    def load(cls, folder: Path, scheme: Scheme, threads: int) -> Self:
        tasks = task_models.load_tasks(folder / task_models.FILE)
        return cls(Linear.load(folder / KINDS), Linear.load(folder / TASKS), scheme, tasks)
