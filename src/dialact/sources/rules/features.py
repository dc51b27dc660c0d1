"""The features of Prasad and Walker (2002), for each utterance of a conversation."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from dialact.conversation import Conversation, Utterance
from dialact.date.phrases import tokens
from dialact.date.systems import system_of
from dialact.date.tasks import TaskModel
from dialact.sources.ngram.ranking import best_text

Features = dict[str, Any]
"""A set of texts, a number or a symbol under each name."""

NONE = "none"
NUMERIC = ("length", "position", "turn-size", "turn")
SYMBOLIC = ("previous-act", "previous-two", "heard-right", "system")
SETS = ("words", "mentions", "left", "right", "heard", "heard-typed", "said", "said-typed")
NAMES = (*SETS[:2], *NUMERIC[:3], *SYMBOLIC[:2], *SETS[2:], *SYMBOLIC[2:], NUMERIC[3])
"""Nearest to the utterance first: of two conditions that do equally well, the learner takes the earlier."""

_NOTHING: frozenset[str] = frozenset()


def features(
    conversation: Conversation, wanted: Sequence[bool], tasks: TaskModel, acts: Sequence[str | None]
) -> Iterator[tuple[int, Features]]:
    """The place and features of each wanted utterance.

    `acts` is read only behind that place, so a caller may fill it with predictions as it goes.
    """
    system = system_of(conversation) or NONE
    turns = [list(own) for _, own in groupby(range(len(conversation)), lambda row: conversation[row].speaker)]
    latest: dict[str | None, int] = {}
    for number, turn in enumerate(turns):
        speaker = conversation[turn[0]].speaker
        before = [latest[speaker]] if speaker in latest else []
        latest[speaker] = turn[-1]
        if not wanted[turn[0]]:
            continue
        shared = _heard([conversation[row] for row in turns[number - 1]] if number else [], tasks)
        shared |= {"turn-size": len(turn), "system": system, "turn": number // 2}
        typed = [tasks.entities.typed(conversation[row].text) for row in turn]
        bags = [_NOTHING, *map(frozenset, typed), _NOTHING]
        for position, row in enumerate(turn):
            text = conversation[row].text
            history = [acts[earlier] or NONE for earlier in before + turn[max(0, position - 2) : position]]
            yield (
                row,
                {
                    "words": bags[position + 1] | {"?"} if "?" in text else bags[position + 1],
                    "mentions": tasks.mentions(typed[position]),
                    "length": len(text),
                    "position": position + 1,
                    "previous-act": history[-1] if history else NONE,
                    "previous-two": " then ".join(history[-2:]) if len(history) > 1 else NONE,
                    "left": bags[position],
                    "right": bags[position + 2],
                    **shared,
                },
            )


def _heard(turn: Sequence[Utterance], tasks: TaskModel) -> Features:
    """The other speaker's last turn. `said` is its transcript, where it has an N-best list too."""
    heard = tokens(" ".join(map(best_text, turn)))
    said = tokens(" ".join(row.text for row in turn if row.nbest))
    return {
        "heard": frozenset(heard),
        "heard-typed": frozenset(tasks.entities.label(heard)[0]),
        "said": frozenset(said),
        "said-typed": frozenset(tasks.entities.label(said)[0]),
        "heard-right": ("yes" if heard == said else "no") if said else NONE,
    }
