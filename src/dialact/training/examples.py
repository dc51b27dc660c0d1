"""From the user's labelled rows to what a trainer learns from."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from dialact.conversation import Conversation
from dialact.date.agents import remembering_agent
from dialact.date.labels import scheme_for
from dialact.errors import InputError
from dialact.labelled import Labelled
from dialact.labels import for_scheme, in_scheme, labels_of, plain_label, relabelled
from dialact.schemes import OUT_OF_SCOPE, Scheme, load_scheme
from dialact.tables import listed
from dialact.tagger.scope import means_none
from dialact.tagger.turns import is_independent
from dialact.training.tasks import subtask

log = logging.getLogger(__name__)

MOST_LABELS = 2000
_SORTED_RUN = 5
"""Labels that each come in one run, this long on average, were sorted and not said in that order."""


class Examples(NamedTuple):
    conversations: list[Conversation]
    """Labelled with the scheme's tags. Each independent row is a conversation of its own."""
    scheme: Scheme
    """The acts that have an example."""
    task: Mapping[str, str | None]


def examples(
    data: Labelled, scheme: Scheme | str | Path | None = None, classes: str | Sequence[str] = ()
) -> Examples:
    where = data.origin
    labels = labels_of(data.conversations)
    if not labels:
        raise InputError(f"{where}: no utterance has a label; give each an 'act' field or column")
    if len(labels) > MOST_LABELS:
        raise InputError(
            f"{where}: has {len(labels):,} different labels, and the limit is {MOST_LABELS:,}; if the "
            "wrong column was read, name the right one with --column act=NAME"
        )
    named = scheme or data.scheme
    scheme = named if isinstance(named, Scheme) else load_scheme(named) if named else _own_scheme(labels)
    given = for_scheme(data.conversations, scheme)
    scheme = scheme_for(scheme, labels_of(given), every_task=bool(classes))
    conversations = in_scheme(given, scheme, strict=True)
    if scheme.agent_only:
        conversations = list(map(remembering_agent, conversations))
    task: dict[str, str | None] = {}
    if classes:
        scheme, task = subtask(scheme, classes)
        conversations = relabelled(conversations, task)
    labels = labels_of(conversations)
    if len(labels) < 2:
        found = f"every label is '{next(iter(labels))}'" if labels else "no label is in the chosen classes"
        raise InputError(f"{where}: {found}; a model needs examples of at least two acts")
    if absent := [tag for tag in scheme.tags if tag not in labels]:
        log.info("left out, for want of examples: %s", listed(absent))
    if lone := [tag for tag, count in labels.items() if count == 1]:
        log.warning("these acts have one example, too few to validate: %s", listed(lone))
    seen = replace(scheme, acts=tuple(act for act in scheme if act.tag in labels))
    conversations = separated(conversations)
    if not is_talk(conversations):
        _report_conflicts(conversations)
        seen = seen if named else _with_out_of_scope(seen)
    return Examples(conversations, seen, task)


def is_talk(conversations: Sequence[Conversation]) -> bool:
    """Whether most of the labels are in conversations, and not on independent rows."""
    return 2 * labels_of(c for c in conversations if len(c) > 1).total() > labels_of(conversations).total()


def separated(conversations: Iterable[Conversation]) -> list[Conversation]:
    """Independent rows, each as a conversation of its own, so that their order teaches nothing."""
    found = []
    for rows in conversations:
        if is_independent(rows) or _is_sorted(rows):
            found += [replace(rows, utterances=[row], pieces=None) for row in rows if row.label is not None]
        else:
            found.append(rows)
    return found


def _is_sorted(rows: Conversation) -> bool:
    runs = [label for label, _ in groupby(row.label for row in rows if row.label is not None)]
    return 1 < len(runs) == len(set(runs)) and labels_of([rows]).total() >= _SORTED_RUN * len(runs)


def _report_conflicts(conversations: Iterable[Conversation]) -> None:
    """In talk, "yeah" has many acts. Among independent rows, the same text under two labels is a slip."""
    labels: dict[str, dict[str, None]] = {}
    for row in (row for rows in conversations for row in rows if row.label is not None):
        labels.setdefault(plain_label(row.text), {})[row.label or ""] = None
    if mixed := [f"{text[:60]!r} ({' / '.join(own)})" for text, own in labels.items() if len(own) > 1]:
        log.warning("%d text(s) have several labels, and count toward each: %s", len(mixed), listed(mixed))


def _with_out_of_scope(scheme: Scheme) -> Scheme:
    if found := list(filter(means_none, scheme.tags)):
        log.info("read as none of these, which comes out as no act: %s", listed(found))
    acts = (replace(act, roles=[OUT_OF_SCOPE]) if act.tag in found else act for act in scheme)
    return replace(scheme, acts=tuple(acts))


def _own_scheme(labels: Counter[str]) -> Scheme:
    """Labels that differ only by case or spacing are one act, under its commonest spelling."""
    spellings: dict[str, list[str]] = {}
    for label, _ in labels.most_common():
        spellings.setdefault(plain_label(label), []).append(label)
    if merged := [" = ".join(map(repr, own)) for own in spellings.values() if len(own) > 1]:
        log.warning(
            "read as one act each (list them in a --scheme file to keep them apart): %s", listed(merged)
        )
    return Scheme.of_labels(own[0] for own in spellings.values())
