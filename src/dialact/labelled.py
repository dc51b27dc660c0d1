"""Labelled data, for training and evaluation: the user's files, or a split of a public corpus."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from dialact import formats
from dialact.conversation import Conversation, Utterance
from dialact.corpora import Corpus, corpus_at, folders
from dialact.errors import InputError
from dialact.files import PathLike
from dialact.formats.columns import plain
from dialact.formats.document import at
from dialact.formats.values import as_name
from dialact.inputs import Reader, Taggable, read_all
from dialact.labels import unlabelled
from dialact.tables import listed

Data: TypeAlias = PathLike | Conversation | Iterable[PathLike] | Iterable[Conversation] | Taggable


class Labelled(NamedTuple):
    conversations: list[Conversation]
    scheme: str | None = None
    """The bundled scheme of the labels, where they come from a public corpus."""
    corpora: Sequence[Corpus] = ()
    paths: Sequence[Path] = ()

    @property
    def origin(self) -> str:
        return listed([str(path) for path in self.paths]) or "data"

    def credit(self, amount: str) -> dict[str, Any]:
        """The fields of a model's card that its training data decides."""
        names = listed([path.resolve().name for path in self.paths])
        data = " ".join(
            [f"{amount}, from {names}." if names else f"{amount}.", *(c.credit for c in self.corpora)]
        )
        terms = "; ".join(dict.fromkeys(corpus.terms for corpus in self.corpora))
        if terms and len(self.corpora) < len(self.paths):
            terms += "; and the terms of its other training data"
        return {"data": data, "licence": terms} if terms else {"data": data}


def read_data(path: Path, split: str | None = None, reader: Reader | None = None) -> list[Conversation]:
    """`split` chooses the part of a public corpus. Files of the user's own are read whole."""
    if not (corpus := corpus_at(path)):
        return folders.read(path, (reader or Reader()).transcripts) or read_all(path, reader)
    if split is None or split not in corpus.splits:
        parts = ", ".join(corpus.splits)
        raise InputError(f"{path}: is a public corpus; name its part with --split ({parts})")
    if not (conversations := list(corpus.read(path, split))):
        raise InputError(f"{path}: this copy of the corpus has no {split} split")
    return conversations


def read_labelled(
    paths: Sequence[PathLike], split: str | None = None, reader: Reader | None = None
) -> Labelled:
    """Each path must hold at least one label."""
    conversations: list[Conversation] = []
    corpora = []
    for path in map(Path, paths):
        found = read_data(path, split, reader)
        if not any(utterance.label is not None for conversation in found for utterance in conversation):
            raise InputError(
                f"{path}: no utterance has a label; fill in the 'act' column, "
                "or name yours with --column act=NAME"
            )
        conversations += found
        corpora.append(corpus_at(path))
    schemes = {corpus and corpus.scheme for corpus in corpora}
    scheme = schemes.pop() if len(schemes) == 1 else None
    return Labelled(conversations, scheme, [c for c in corpora if c], [Path(path) for path in paths])


def as_labelled(data: Data | Labelled, split: str | None = None, reader: Reader | None = None) -> Labelled:
    """From paths, conversations, a data frame, or a list of utterances or of records."""
    if isinstance(data, Labelled):
        return data
    if hasattr(data, "columns"):
        return Labelled(formats.from_frame(data))
    items: list[Any] = [data] if isinstance(data, str | os.PathLike | Conversation) else list(data)
    if all(isinstance(item, Conversation) for item in items):
        return Labelled(items)
    if all(isinstance(item, str | os.PathLike) for item in items):
        return read_labelled(items, split, reader)
    if all(isinstance(item, Utterance) for item in items):
        return Labelled([Conversation(items)])
    return Labelled(formats.from_records(items))


def validation_split(data: Labelled) -> list[Conversation]:
    """Where the data is all public corpora, their own held-out part."""
    public = sum("valid" in corpus.splits for corpus in data.corpora) == len(data.paths)
    return read_labelled(data.paths, "valid").conversations if public else []


def coded_in(conversations: Iterable[Conversation], column: str) -> list[Conversation]:
    """The same rows with the labels of another column, such as a second coder's."""
    recoded = []
    for conversation in conversations:
        spare = list(dict.fromkeys(key for row in conversation for key in row.extra))
        place = conversation.source or conversation.name
        if (key := next((key for key in spare if plain(key) == plain(column)), None)) is None:
            others = listed(spare) or "none"
            raise InputError(f"{place}: no second coder's column '{column}'; its other columns are: {others}")
        with at(place):
            rows = [replace(unlabelled(row), act=as_name(row.extra.get(key), key)) for row in conversation]
        recoded.append(replace(conversation, utterances=rows))
    return recoded
