"""The training methods. A new one takes a trainer and a line in this table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pkgutil import resolve_name
from typing import NamedTuple

from dialact.conversation import Conversation
from dialact.errors import InputError
from dialact.schemes import Scheme
from dialact.tagger.roles import Source
from dialact.training.auto import choose
from dialact.training.options import TrainOptions

Trainer = Callable[[Sequence[Conversation], Scheme, TrainOptions], Source]
"""Learns from each utterance's `label`: a tag of the scheme, or None where the utterance is only context.

Each independent row comes as a conversation of its own. A trainer runs once for each held-out part and
once on everything, so an act of the scheme may have no example.
"""

METHODS = {
    "embedding": "dialact.training.embedding.trainer:train",
    "encoder": "dialact.training.encoder.trainer:train",
    "keywords": "dialact.training.keywords:train",
    "ngram": "dialact.training.ngram:train",
    "patterns": "dialact.training.patterns:train",
    "rules": "dialact.training.rules:train",
    "tree": "dialact.training.tree.trainer:train",
    "boosted": "dialact.training.tree.trainer:train",
}
SLOW = {"encoder"}
"""Methods that are trained only once, and so never see the held-out part."""


class Method(NamedTuple):
    trainer: Trainer
    options: TrainOptions

    @property
    def name(self) -> str:
        return self.options.method


def methods_for(conversations: Sequence[Conversation], scheme: Scheme, options: TrainOptions) -> list[Method]:
    """The trainers that the options name, each with its own settings."""
    method = options.method.strip().lower()
    named = choose(conversations, scheme) if method == "auto" else method
    names = list(dict.fromkeys(name.strip() for name in named.split("+")))
    if unknown := [name for name in names if name not in METHODS]:
        raise InputError(
            f"unknown method '{unknown[0]}'; give auto, or join any of {', '.join(METHODS)} with +"
        )
    settings: dict[str, dict[str, object]] = {name: {} for name in names}
    for key, value in options.settings.items():
        owner, _, setting = key.rpartition(".")
        if owner not in names and (owner or len(names) > 1):
            raise InputError(
                f"setting '{key}': start it with one of the methods in use, as {names[0]}.{setting}"
            )
        settings[owner or names[0]][setting] = value
    return [
        Method(resolve_name(METHODS[name]), replace(options, method=name, settings=settings[name]))
        for name in names
    ]
