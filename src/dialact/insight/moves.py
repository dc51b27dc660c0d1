"""What each utterance does in an exchange, going by its scheme's groups and roles."""

import functools
from collections.abc import Iterable, Sequence
from itertools import chain

from dialact.conversation import Utterance
from dialact.date.labels import date_scheme, parse
from dialact.schemes import OUT_OF_SCOPE, Act, Scheme, bundled_schemes, load_scheme

ASKS, ANSWERS, FEEDBACK, AGREES, DISAGREES = "asks", "answers", "feedback", "agrees", "disagrees"

Move = frozenset[str]
"""An act's roles and its group."""

_IMPLIED = {
    "question": [ASKS],
    "backchannel": [FEEDBACK],
    "agreement": [FEEDBACK, AGREES],
    "appreciation": [FEEDBACK],
}
_bundled = functools.cache(load_scheme)


def moves(utterances: Sequence[Utterance], scheme: Scheme) -> list[Move]:
    """Where a scheme names no roles, or lacks the act, the group stands in for them."""
    explicit = any(role != OUT_OF_SCOPE for act in scheme for role in act.roles)

    @functools.cache
    def move(tag: str | None, group: str | None) -> Move:
        act = scheme[tag] if tag is not None and tag in scheme else None
        group = (act and act.group) or group
        roles = act.roles if act and explicit else _IMPLIED.get(group or "", [])
        return frozenset([*roles, group] if group else roles)

    return [move(utterance.act, utterance.group) for utterance in utterances]


def has_substance(move: Move) -> bool:
    return FEEDBACK not in move and "incomplete" not in move


def can_tell(scheme: Scheme, trait: str) -> bool:
    """Whether any act has this role or group. If none has, a count of it would be a false zero."""
    return any(trait in move for move in moves([Utterance("", act=act.tag) for act in scheme], scheme))


def scheme_of(utterances: Iterable[Utterance], likely: Scheme | None = None) -> Scheme:
    """The scheme of labels that came in a file: `likely`, a bundled one, or what the records say."""
    seen = {u.act: Act(u.act, u.name or u.act, u.group) for u in utterances if u.act is not None}
    for scheme in chain([likely] if likely else [], map(_bundled, bundled_schemes())):
        # A name that differs shows another scheme that happens to use the same tags.
        if all(tag in scheme and act.name in (tag, scheme[tag].name) for tag, act in seen.items()):
            return scheme
    if all(map(parse, seen)):
        return date_scheme(labels=seen)
    return Scheme("custom", tuple(act for _, act in sorted(seen.items())))
