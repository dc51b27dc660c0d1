"""From the acts that a corpus gives a whole turn to a DATE label for each of its sentences.

The mappings, in data/*-date.toml, are this project's own. A sentence stays unlabelled where the
corpus's acts don't settle what it does.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from dialact.conversation import INTERPOLATED, Conversation, Utterance
from dialact.corpora.bundled import bundled
from dialact.date.labels import BOTH, META, serves_task
from dialact.date.sentences import sentences

SYSTEM, USER = "system", "user"
TURN_ACT = "turn_act"
"""The extra field, on a turn's first sentence, with the label of the turn's first logged act."""

_QUESTION = re.compile(
    r"\?\W*$|^(what|which|where|when|how|would|do|does|is|are|shall|should|can|will|may)\b", re.I
)
_WORD = re.compile(r"\w+")
_FILLER_WORDS = 2
_PAIRS = ("orig-city+dest-city", "date+time")


class Logged(NamedTuple):
    """An act as the corpus has it."""

    act: str
    topic: str
    slot: str = ""
    value: str = ""


@dataclass
class _Move:
    kind: str
    form: str
    topic: str
    tasks: list[tuple[str, str]] = field(default_factory=list)
    """The task of each of its slots, and the slot's value if it has one."""
    asking: str | None = None
    """Its kind when it is put as a question."""
    once: bool = False
    """Whether it is one sentence, with none of the act's values."""

    def fits(self, sentence: str) -> bool:
        form = "question" if _QUESTION.search(sentence) else "statement"
        return self.form in ("any", "opening", form) or bool(self.asking and self.quoted_in(sentence))

    def quoted_in(self, sentence: str) -> set[str]:
        """The tasks of the slots whose values the sentence has."""
        spaced = _spaced(sentence)
        return {task for task, value in self.tasks if value and _spaced(value) in spaced}

    def label(self, sentence: str = "") -> str:
        kind = self.asking if self.asking and _QUESTION.search(sentence) else self.kind
        tasks = self.quoted_in(sentence) or {task for task, _ in self.tasks}
        pair = next((pair for pair in _PAIRS if tasks == set(pair.split(BOTH))), self.topic)
        return f"{kind}:{META if not serves_task(kind) else tasks.pop() if len(tasks) == 1 else pair}"


def _spaced(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.lower()))} "


def table(corpus: str) -> dict[str, Any]:
    return bundled(f"{corpus}-date")


def labelled(turn: Utterance, acts: Sequence[Logged], corpus: str) -> list[Utterance]:
    """The turn's sentences, with labels by the corpus's mapping file."""
    said, moves = sentences(turn.text), _moves(acts, table(corpus))
    rows = [
        replace(turn, text=text, act=move.label(text) if move else None, id=None, extra=dict(turn.extra))
        for text, move in zip(said, _aligned(said, moves), strict=True)
    ]
    if rows and moves:
        rows[0].extra[TURN_ACT] = moves[0].label()
    if len(rows) > 1 and turn.span:
        start, end = turn.span
        times = [start, *(round(start + (end - start) * n / len(rows), 3) for n in range(1, len(rows))), end]
        for row, span in zip(rows, pairwise(times), strict=True):
            (row.start, row.end), row.extra[INTERPOLATED] = span, True
    return rows


def _moves(acts: Sequence[Logged], mapping: dict[str, Any]) -> list[_Move]:
    moves: dict[tuple[str, str], _Move] = {}
    for act, topic, slot, value in acts:
        if not (entry := mapping["acts"].get(act)):
            continue
        tasks = mapping.get("tasks", {}).get(topic, {})
        task = entry.get("task") or tasks.get(entry.get("about", ""))
        task = task or tasks.get(entry.get("slots", ""), {}).get(slot) or topic
        key = entry["kind"], entry.get("task", "")
        move = moves.setdefault(key, _Move(entry["kind"], entry.get("form", "any"), topic))
        move.asking = move.asking or entry.get("asking")
        move.once = entry.get("once", False)
        move.tasks.append((task, "" if move.once or value in ("?", "none") else value))
    return list(moves.values())


def _aligned(said: Sequence[str], moves: Sequence[_Move]) -> list[_Move | None]:
    """A sentence takes the first move whose values it quotes, or else the only other move that fits it."""
    if len(said) == 1:
        return [next((move for move in [*(m for m in moves if m.fits(said[0])), *moves]), None)]
    if moves and moves[0].form == "opening":
        return [moves[0] if not place else None for place in range(len(said))]
    quoted = [next((m for m in moves if m.fits(text) and m.quoted_in(text)), None) for text in said]
    spare = [move for move in moves if move not in quoted]
    found = []
    for text, move in zip(said, quoted, strict=True):
        fitting = [own for own in spare if own.fits(text)]
        filler = len(text.split()) <= _FILLER_WORDS and not _QUESTION.search(text)
        found.append(move or (fitting[0] if len(fitting) == 1 and not filler else None))
        spare = [own for own in spare if not (own.once and own is found[-1])]
    return found


def whole_turns(conversation: Conversation) -> Conversation:
    """Each system turn as one row with the label of its first logged act, which needs no alignment."""
    turns = []
    for speaker, own in groupby(conversation, lambda row: row.speaker):
        rows = list(own)
        text, act = " ".join(row.text for row in rows), rows[0].extra.get(TURN_ACT)
        turns += [replace(rows[0], text=text, end=rows[-1].end, act=act)] if speaker == SYSTEM else rows
    return replace(conversation, utterances=turns)
