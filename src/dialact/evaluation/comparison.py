"""Two models, or two coders, on the same utterances."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from dialact.conversation import Conversation, Utterance, by_start
from dialact.errors import InputError
from dialact.evaluation.acts import Agreement, Judgement, agreement
from dialact.evaluation.evaluate import Evaluation
from dialact.evaluation.significance import SignTest, sign_test
from dialact.labels import labels_of, plain_label
from dialact.words import letters

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Comparison:
    first: Evaluation
    second: Evaluation
    by_utterance: SignTest
    """A win is an utterance that only the first model gets right."""
    by_conversation: SignTest
    """A win is a conversation in which it gets more right. This one doesn't take errors as independent."""

    def to_dict(self) -> dict[str, Any]:
        tests = {"by_utterance": asdict(self.by_utterance), "by_conversation": asdict(self.by_conversation)}
        return self.first.to_dict() | {"against": self.second.to_dict(), "sign_test": tests}


def compare(first: Evaluation, second: Evaluation) -> Comparison:
    """Of two evaluations on the same data."""
    if [j.conversation for j in first.judgements] != [j.conversation for j in second.judgements]:
        raise InputError(f"{first.model} and {second.model} judge different utterances; give both one task")
    right = [[j.reference == j.predicted for j in own.judgements] for own in (first, second)]
    lead: Counter[int] = Counter()
    for judgement, ours, theirs in zip(first.judgements, *right, strict=True):
        lead[judgement.conversation] += ours - theirs
    return Comparison(first, second, sign_test(*right), sign_test(list(lead.values()), 0))


@dataclass(frozen=True)
class CoderAgreement:
    agreement: Agreement
    """The first coder stands as the reference."""
    unmatched: tuple[int, int]
    """How many of each coder's labelled utterances have no labelled partner."""

    def to_dict(self) -> dict[str, Any]:
        figures = {k: v for k, v in asdict(self.agreement).items() if k not in ("ece", "calibration")}
        return figures | {"unmatched": list(self.unmatched)}


def between_coders(first: Sequence[Conversation], second: Sequence[Conversation]) -> CoderAgreement:
    """Agreement on the utterances that both labelled, matched by conversation, speaker and words."""
    spellings = {
        plain_label(label): label for label, _ in reversed(labels_of([*first, *second]).most_common())
    }
    judged = [
        Judgement(number, spellings[plain_label(ours.label)], spellings[plain_label(theirs.label)])
        for number, pair in enumerate(_same_conversations(first, second))
        for ours, theirs in _same_utterances(*map(by_start, pair))
        if ours.label is not None and theirs.label is not None
    ]
    if not judged:
        raise InputError(
            f"{first[0].source} and {second[0].source} have no labelled utterance in common; they are "
            "matched by conversation name, speaker and words"
        )
    unmatched = labels_of(first).total() - len(judged), labels_of(second).total() - len(judged)
    if any(unmatched):
        log.warning(
            "left out, having no labelled partner: %d of the first coder's utterances, %d of the second's",
            *unmatched,
        )
    return CoderAgreement(agreement(judged), unmatched)


def _same_conversations(
    first: Sequence[Conversation], second: Sequence[Conversation]
) -> list[tuple[Conversation, Conversation]]:
    if len(first) == len(second) == 1:
        return [(first[0], second[0])]

    def name(own: Conversation) -> str:  # a file may be in another format
        from_file = own.source and own.source.name == Path(own.name).name
        return Path(own.name).with_suffix("").as_posix() if from_file else own.name

    theirs = {name(conversation): conversation for conversation in second}
    return [(ours, theirs.pop(name(ours))) for ours in first if name(ours) in theirs]


def _same_utterances(
    first: Sequence[Utterance], second: Sequence[Utterance]
) -> Iterator[tuple[Utterance, Utterance]]:
    """A repeated utterance, such as "yeah", is placed by the last one before it that both have just once."""
    named = all(any(u.speaker for u in own) for own in (first, second))
    keys = [[(letters(u.speaker or "") * named, letters(u.text)) for u in own] for own in (first, second)]
    ours, theirs = map(Counter, keys)
    places: dict[object, tuple[list[Utterance], list[Utterance]]] = defaultdict(lambda: ([], []))
    for side, utterances in enumerate((first, second)):
        landmark = None
        for key, utterance in zip(keys[side], utterances, strict=True):
            landmark = key if ours[key] == theirs[key] == 1 else landmark
            places[landmark, key][side].append(utterance)
    for found in places.values():
        if len(found[0]) == len(found[1]):
            yield from zip(*found, strict=True)
