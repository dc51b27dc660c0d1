"""iLISTEN: Italian advice dialogues. Only the user's turns are labelled, since the task scores only them."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from dialact.conversation import Conversation, Utterance
from dialact.corpora import nxt
from dialact.corpora.mapping import SYSTEM, USER

_EVERY = 5
"""The corpus has no validation split, so every fifth training dialogue serves as one."""


def read(root: Path, split: str) -> Iterator[Conversation]:
    path = root / ("test_gold.xml" if split == "test" else "training.xml")
    for number, dialogue in enumerate(nxt.parse(path).iter("dialogue"), 1):
        if split == "test" or (number % _EVERY == 0) == (split == "valid"):
            turns = dialogue.findall("speechAct")
            yield Conversation([*map(_utterance, turns)], turns[0].attrib["id"].rpartition("_")[0], path)


def _utterance(turn: Element) -> Utterance:
    text = " ".join((turn.text or "").split())
    if "_U" in turn.attrib["id"]:
        return Utterance(text, USER, act=turn.attrib["act"])
    return Utterance(text, SYSTEM)
