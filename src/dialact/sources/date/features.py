"""What the DATE model sees of an utterance: its wording, its neighbours, and what the user just said."""

import functools
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from dialact.conversation import Conversation
from dialact.date.agents import said_by_agent
from dialact.date.files import DATA, read_toml
from dialact.date.tasks import Reading, TaskModel

ALWAYS = "(any)"
_TELLING = ("CONFIRM", "RIGHT", "ASK")
_FUNCTION_WORDS = frozenset(
    "a an the i you we it is are am was be to of in on at for from and or that this your my do not "  # noqa: SIM905
    "have will would can so okay with what me please there did let if was has been just".split()
)


class Example(NamedTuple):
    row: int
    features: list[str]
    reading: Reading

    @property
    def with_topic(self) -> list[str]:
        return [*self.features, f"(topic {self.reading.topic})"]


def examples(conversation: Conversation, tasks: TaskModel) -> list[Example]:
    """The agent's utterances, as the model sees them."""
    typed = [tasks.entities.typed(row.text) for row in conversation]
    found, heard = [], set[str]()
    by_agent = said_by_agent(conversation)
    for row, reading in enumerate(tasks.read(typed)):
        if by_agent[row]:
            left, right = (
                typed[n] if 0 <= n < len(typed) and by_agent[n] else None for n in (row - 1, row + 1)
            )
            features = [*_features(conversation[row].text, typed[row], heard), *_neighbours(left, right)]
            found.append(Example(row, list(dict.fromkeys(features)), reading))
        else:
            heard = {*typed[row], *(heard if row and not by_agent[row - 1] else ())}
    return found


def _features(text: str, typed: Sequence[str], heard: set[str]) -> Iterator[str]:
    padded = ["^", *typed, "$"]
    asks = text.rstrip("\"'”’)* ").endswith("?")
    yield from (ALWAYS, f"(length {min(len(typed).bit_length(), 5)})", *typed)
    yield from map(" ".join, pairwise(padded))
    yield " ".join(padded[:3])
    yield " ".join(padded[:4])
    classes = _word_classes()
    present = sorted({classes[word] for word in typed if word in classes})
    yield from present
    yield from map("&".join, combinations(present, 2))
    yield from (f"{word[:5]}-" for word in typed if len(word) > 4 and word[0] != "<")
    if asks:
        yield from ("?", f"^ {padded[1]} ... ?")
    if content := set(typed) - _FUNCTION_WORDS:
        yield f"(echo {int(3 * len(content & heard) / len(content))})"


@functools.cache
def _word_classes() -> dict[str, str]:
    return {word: name for name, own in read_toml(DATA / "word-classes.toml").items() for word in own.split()}


def _neighbours(left: Sequence[str] | None, right: Sequence[str] | None) -> Iterator[str]:
    """Whether a plain statement confirms, and how, often shows only in the sentences beside it."""
    for side, typed in ("after", left), ("before", right):
        if typed:
            yield f"({side} {' '.join(typed[:2])})"
            yield from (f"({side} {own})" for own in map(_word_classes().get, typed) if own in _TELLING)
