"""The labels of MRDA and AMI as acts of the `meeting` scheme, by the mapping in data/meeting-acts.toml."""

import re
from dataclasses import replace

from dialact.conversation import Conversation, Utterance
from dialact.corpora.bundled import bundled
from dialact.corpora.mrda import FULL_TAG, basic_class

SCHEME = "meeting"
_MAPPING = "meeting-acts"


def meeting_act(mrda_tag: str) -> str | None:
    """A quotation counts as its frame does."""
    if (basic := basic_class(mrda_tag)) is None:
        return None
    acts: dict[str, list[str]] = bundled(_MAPPING)["mrda"][basic]
    own = set(re.split(r"[\^.]", mrda_tag.partition(":")[0]))
    return next(act for act, tags in acts.items() if not tags or own.intersection(tags))


def with_meeting_acts(conversation: Conversation) -> Conversation:
    """Utterances that aren't MRDA's stay as they are."""

    def mapped(row: Utterance) -> Utterance:
        from_corpus = FULL_TAG in row.extra and row.label == basic_class(row.extra[FULL_TAG])
        return replace(row, act=meeting_act(row.extra[FULL_TAG]), reference=None) if from_corpus else row

    return replace(conversation, utterances=list(map(mapped, conversation)))


def basic_classes() -> list[str]:
    """MRDA's five classes, as `classes` of an evaluation."""
    return [f"{basic}={'+'.join(acts)}" for basic, acts in bundled(_MAPPING)["mrda"].items()]


def candidates(ami_act: str | None) -> list[str]:
    """The acts that an utterance of AMI may have, or none if its label doesn't narrow them down."""
    return list(bundled(_MAPPING)["ami"].get(ami_act, []))
