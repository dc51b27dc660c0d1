"""Counting, respelling, remapping and withholding labels, to train or score on them."""

import logging
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal, TypeAlias

from dialact.conversation import Conversation, Utterance, by_start
from dialact.corpora import meeting_acts
from dialact.corpora.dstc2_date import as_date
from dialact.date.labels import UNKNOWN, parse
from dialact.errors import InputError
from dialact.schemes import Scheme
from dialact.sources.ngram.ranking import best_text
from dialact.tables import listed
from dialact.tagger.scope import means_none, none_tag

log = logging.getLogger(__name__)
MEMBER = "member_act"
"""The extra field that keeps an utterance's own act when a sub-task puts it in a class."""
Heard: TypeAlias = Literal["text", "best", "nbest"]


def labels_of(conversations: Iterable[Conversation]) -> Counter[str]:
    return Counter(label for rows in conversations for row in rows if (label := row.label) is not None)


def tags_of(labels: Iterable[str], scheme: Scheme) -> dict[str, str | None]:
    """The tag that each label stands for, be it a tag or a name, in any case."""
    tags = {plain_label(a.name): a.tag for a in scheme} | {plain_label(a.tag): a.tag for a in scheme}
    return {
        label: label
        if label in scheme
        else tags.get(plain_label(label), none_tag(scheme) if means_none(label) else None)
        for label in labels
    }


def in_scheme(
    conversations: Sequence[Conversation], scheme: Scheme, *, strict: bool = False
) -> list[Conversation]:
    """The conversations by start, with each label (a tag or a name) spelled as the scheme's tag."""
    known = tags_of(labels_of(conversations), scheme)
    unknown = sorted(label for label, tag in known.items() if tag is None)
    source = (conversations[0].source if conversations else None) or "data"
    if not known:
        raise InputError(f"{source}: no utterance has a label")
    if len(unknown) == len(known):
        raise InputError(
            f"{source}: none of the labels ({listed(unknown)}) is in the model's scheme, {scheme.name}"
        )
    if unknown and strict:
        raise InputError(f"{source}: the scheme '{scheme.name}' lacks these labels: {listed(unknown)}")
    if unknown:
        log.warning("the model doesn't know these labels, so they count as errors: %s", listed(unknown))

    def respelled(row: Utterance) -> Utterance:
        act = known.get(row.label or "") or row.label
        settled = act == row.act and row.reference is None and row.confidence is None
        return row if settled else replace(row, act=act, reference=None, confidence=None)

    return [replace(c, utterances=[respelled(row) for row in by_start(c)]) for c in conversations]


def for_scheme(conversations: Sequence[Conversation], scheme: Scheme) -> Sequence[Conversation]:
    """DSTC2 and MRDA have acts of their own, and a mapping to another scheme."""
    if scheme.name == meeting_acts.SCHEME:
        return [meeting_acts.with_meeting_acts(c) for c in conversations]
    return [as_date(c) for c in conversations] if scheme.agent_only else conversations


def within_tasks(conversations: Sequence[Conversation], tags: Iterable[str]) -> Sequence[Conversation]:
    """To a DATE model that knows of the task `unknown`, any task that it lacks is that one."""
    known = {label.task for label in map(parse, tags) if label}
    if UNKNOWN not in known:
        return conversations
    foreign = {tag: own for tag in labels_of(conversations) if (own := parse(tag)) and own.task not in known}
    if not foreign:
        return conversations
    tasks = listed(sorted({label.task for label in foreign.values()}))
    log.warning("the model lacks these tasks, so they count as '%s': %s", UNKNOWN, tasks)
    return relabelled(conversations, {tag: f"{label.kind}:{UNKNOWN}" for tag, label in foreign.items()})


def relabelled(conversations: Iterable[Conversation], task: Mapping[str, str | None]) -> list[Conversation]:
    """Each act replaced by its class in a sub-task. Acts that the task leaves out stay as context."""
    classes = {plain_label(act): chosen for act, chosen in task.items()} | dict(task)

    def classed(row: Utterance) -> Utterance:
        if (act := row.label) is None:
            return row
        chosen = classes.get(act, classes.get(plain_label(act), act))
        return replace(row, act=chosen, reference=None, confidence=None, extra={MEMBER: act} | row.extra)

    return [replace(c, utterances=[classed(row) for row in c]) for c in conversations]


def unlabelled(row: Utterance) -> Utterance:
    return replace(row, act=None, reference=None)


def as_heard(conversation: Conversation, words: Heard | None) -> Conversation:
    """Of each row with an N-best list, only its text, only its best hypothesis, or only the list."""

    def heard(row: Utterance) -> Utterance:
        if words == "text":
            return replace(row, nbest=())
        return replace(row, text=best_text(row), words=(), nbest=row.nbest if words == "nbest" else ())

    return replace(conversation, utterances=[heard(u) if words and u.nbest else u for u in conversation])


def without_times(conversation: Conversation) -> Conversation:
    def untimed(rows: list[Utterance]) -> list[Utterance]:
        return [replace(row, start=None, end=None, words=()) for row in rows]

    pieces = conversation.pieces and untimed(conversation.pieces)
    return replace(conversation, utterances=untimed(conversation.utterances), pieces=pieces, audio=None)


def plain_label(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split())
