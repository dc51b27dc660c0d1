"""Running a tagger over labelled conversations, with their utterances given and without."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

import numpy as np

from dialact.conversation import Conversation, Utterance
from dialact.errors import InputError
from dialact.evaluation.acts import Agreement, Judgement, agreement
from dialact.evaluation.classes import class_chances
from dialact.evaluation.segmentation import SegmentationScore, segmentation_score, unsegmented
from dialact.evaluation.significance import efficiency, equal_priors_test
from dialact.labels import Heard, as_heard, for_scheme, in_scheme, relabelled, within_tasks
from dialact.progress import progress
from dialact.schemes import Scheme
from dialact.tagger.guesses import is_guess, without_guesses
from dialact.tagger.scope import none_tag, scored_scheme
from dialact.tagger.tagger import Tagger
from dialact.training.tasks import subtask

CHECKED = "checked"
"""The extra field on the rows that someone set or confirmed in a report."""

log = logging.getLogger("dialact")


@dataclass(frozen=True)
class EqualPriors:
    """What goes with `Agreement.balanced_accuracy` when every class counts the same."""

    chance: float
    p: float
    """A binomial test against chance, as if every class were as rare as the rarest."""
    efficiency: float | None = None
    """The relative drop in entropy from the prior to the posterior."""


@dataclass(frozen=True)
class Evaluation:
    model: str
    scheme: Scheme
    agreement: Agreement
    """With the utterances given."""
    group_accuracy: float | None = None
    segmentation: SegmentationScore | None = None
    equal_priors: EqualPriors | None = None
    judgements: Sequence[Judgement] = field(default=(), repr=False)

    @classmethod
    def of(
        cls, model: str, scheme: Scheme, judged: Sequence[Judgement], *, equal_priors: bool = False
    ) -> Self:
        scores, group = agreement(judged), scheme.group
        groups = None
        if any(act.group for act in scheme):
            groups = sum(group(j.reference) == group(j.predicted) for j in judged) / len(judged)
        sizes = [act.support for act in scores.acts.values() if act.support]
        chance = 1 / len(scheme)
        equal = EqualPriors(chance, equal_priors_test(scores.balanced_accuracy, sizes, chance))
        return cls(model, scheme, scores, groups, None, equal if equal_priors else None, judged)

    def to_dict(self) -> dict[str, Any]:
        segmentation = asdict(self.segmentation) if self.segmentation else {}
        return {
            "model": self.model,
            **asdict(self.agreement),
            "group_accuracy": self.group_accuracy,
            **segmentation,
            **({"equal_priors": asdict(self.equal_priors)} if self.equal_priors else {}),
        }


def evaluate(
    tagger: Tagger,
    conversations: Sequence[Conversation],
    *,
    segmentation: bool = True,
    classes: str | Sequence[str] = (),
    equal_priors: bool = False,
    words: Heard | None = None,
) -> Evaluation:
    """Score the labelled utterances. Unlabelled ones serve as context.

    `classes` names a sub-task, as in training. `words` says what the model gets of rows with an N-best list.
    """
    conversations = _peoples_labels(conversations)
    conversations = within_tasks(for_scheme(conversations, tagger.scheme), tagger.task or tagger.scheme.tags)
    classed = relabelled(conversations, tagger.task) if tagger.task else conversations
    scheme = scored_scheme(tagger.scheme, tagger.sources)
    references = [as_heard(conversation, words) for conversation in in_scheme(classed, scheme)]
    equal_priors |= tagger.decoder.grammar is not None and tagger.decoder.grammar.order == 0
    if classes or equal_priors:
        return _on_classes(tagger, references, classes, equal_priors)
    result = Evaluation.of(tagger.card.name, scheme, judge(tagger, references))
    if not (segmentation and tagger.segmenter) or words in ("best", "nbest"):
        return result
    talk = [c for c in references if c.speakers and len(c) > 1]
    found = _tag(tagger, [unsegmented(c) for c in talk])
    return replace(result, segmentation=segmentation_score(zip(talk, found, strict=True)))


def judge(tagger: Tagger, conversations: Sequence[Conversation]) -> list[Judgement]:
    """The verdict on each labelled utterance. The labels are tags of the model's scheme."""
    none = none_tag(scored_scheme(tagger.scheme, tagger.sources))
    return [
        Judgement(number, utterance.reference, utterance.act or none, utterance.confidence or 0.0)
        for number, conversation in enumerate(_tag(tagger, conversations, keep_segments=True))
        for utterance in conversation
        if utterance.reference is not None
    ]


def _peoples_labels(conversations: Sequence[Conversation]) -> list[Conversation]:
    """Tagging a partly coded file fills in the other rows, and a model must not be scored against those."""
    coded = {c.source for c in conversations if any(map(_is_coded, c))}
    kept = [without_guesses(c) if c.source in coded else c for c in conversations]
    if doubtful := next((c for c in kept if any(is_guess(u) and u.act for u in c)), None):
        log.warning(
            "%s: its acts have a model's confidence; the score holds only if someone has checked them",
            doubtful.source or doubtful.name,
        )
    return kept


def _is_coded(row: Utterance) -> bool:
    return row.reference is not None or (CHECKED in row.extra and row.confidence is None)


def _on_classes(
    tagger: Tagger, conversations: list[Conversation], classes: str | Sequence[str], equal_priors: bool
) -> Evaluation:
    scheme, task = subtask(tagger.scheme, classes) if classes else (tagger.scheme, {})
    chances = class_chances(tagger, conversations, scheme, task, equal_priors=equal_priors)
    rows = [(number, u.label) for number, c in enumerate(relabelled(conversations, task)) for u in c]
    tags = scheme.tags
    judged = [
        Judgement(number, label, tags[act], chance)
        for (number, label), act, chance in zip(
            rows, chances.argmax(axis=1), chances.max(axis=1).tolist(), strict=True
        )
        if label is not None
    ]
    if not judged:
        raise InputError(f"{conversations[0].source or 'data'}: no label is in the chosen classes")
    result = Evaluation.of(tagger.card.name, scheme, judged, equal_priors=equal_priors)
    truth = np.array([scheme.index.get(label or "", -1) for _, label in rows])
    if not result.equal_priors or truth.max() < 0:
        return result
    gain = efficiency(chances[truth >= 0], truth[truth >= 0], equal_priors=True)
    return replace(result, equal_priors=replace(result.equal_priors, efficiency=gain))


def _tag(
    tagger: Tagger, conversations: Sequence[Conversation], *, keep_segments: bool = False
) -> Iterable[Conversation]:
    """In any language: a score is how one finds out whether a model serves there."""
    with progress("evaluating", len(conversations), "conversations") as advance:
        for tagged in tagger.tag_all(conversations, keep_segments=keep_segments, any_language=True):
            advance(1)
            yield tagged
