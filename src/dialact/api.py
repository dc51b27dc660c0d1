"""The functions at the top of the package."""

import functools
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from dialact import formats, inputs
from dialact.conversation import Conversation
from dialact.files import PathLike
from dialact.inputs import Reader, Taggable
from dialact.schemes import Scheme
from dialact.tagger.folder import check_destination, load, save
from dialact.tagger.locate import DEFAULT, bundled_names
from dialact.tagger.tagger import Tagger

if TYPE_CHECKING:
    from dialact.evaluation.evaluate import Evaluation
    from dialact.labelled import Data, Labelled
    from dialact.labels import Heard

Model: TypeAlias = str | Path | Tagger
_bundled = functools.cache(load)


def tagger_for(model: Model) -> Tagger:
    """Bundled models stay loaded. A folder is opened afresh, since it may have been trained again."""
    if isinstance(model, Tagger):
        return model
    return _bundled(model) if model in bundled_names() else load(model)


def read(path: PathLike, **options: Any) -> Conversation:
    """The one conversation in a transcript or recording. The options are those of `Reader.of`."""
    return inputs.read_one(path, Reader.of(**options))


def read_all(path: PathLike, **options: Any) -> list[Conversation]:
    """Every conversation in a file or folder. The options are those of `Reader.of`."""
    return inputs.read_all(path, Reader.of(**options))


def tag(
    talk: Taggable,
    model: Model = DEFAULT,
    *,
    keep_segments: bool = False,
    any_language: bool = False,
    agent: str | None = None,
    **options: Any,
) -> Conversation:
    """Tag a recording, a transcript, a Conversation or (speaker, text) pairs. Options go to `read`."""
    tagger = tagger_for(model)
    if isinstance(talk, str | os.PathLike):
        talk = inputs.read_one(talk, replace(Reader.of(**options), recognize=tagger.reads_words))
    elif options:
        raise TypeError(f"{', '.join(options)}: only for reading a file")
    return tagger.tag(talk, keep_segments=keep_segments, any_language=any_language, agent=agent)


def write(
    talk: Conversation | Iterable[Conversation], path: PathLike, format: str | None = None, **options: Any
) -> None:
    """Write one conversation or many, whole or not at all. The format comes from the suffix by default.

    To add columns to the workbook that the talk came from, give the options that it was read with.
    """
    talks = [talk] if isinstance(talk, Conversation) else talk
    formats.write(talks, Path(path), format, Reader.of(**options).transcripts)


def train(
    data: "Data",
    output: PathLike | None = None,
    *,
    scheme: Scheme | str | Path | None = None,
    classes: str | Sequence[str] = (),
    split: str | None = None,
    valid: "Data" = (),
    reader: Reader | None = None,
    **options: Any,
) -> Tagger:
    """Learn labelled conversations, files or a public corpus, and save the model if `output` is given.

    The options are the fields of `TrainOptions`, such as `method="ngram"`.
    """
    from dialact.labelled import as_labelled, validation_split
    from dialact.training.options import TrainOptions
    from dialact.training.train import train

    choices = TrainOptions(**options)
    if output is not None:
        check_destination(Path(output))
    labelled = as_labelled(data, split or "train", reader)
    held_out = as_labelled(valid, "valid", reader).conversations
    if not held_out and choices.folds is None and split in (None, "train"):
        held_out = validation_split(labelled)
    name = Path(output).resolve().name if output is not None else "custom"
    tagger = train(labelled, choices, scheme=scheme, classes=classes, valid=held_out, name=name)
    if output is not None:
        save(tagger, Path(output))
    return tagger


def evaluate(
    data: "Data | Labelled", model: Model = DEFAULT, *, split: str | None = None, **options: Any
) -> "Evaluation":
    """Score a model on labelled conversations, labelled files, or a split of a public corpus.

    The options are `segmentation`, `classes`, `equal_priors` and `words`.
    """
    from dialact.evaluation.evaluate import evaluate
    from dialact.labelled import as_labelled

    return evaluate(tagger_for(model), as_labelled(data, split).conversations, **options)


def cross_validate(
    data: "Data | Labelled",
    folds: int = 5,
    *,
    by: Literal["conversation", "speaker"] = "conversation",
    scheme: Scheme | str | Path | None = None,
    classes: str | Sequence[str] = (),
    split: str | None = None,
    words: "Heard | None" = None,
    **options: Any,
) -> "Evaluation":
    """Score a way of training: each part of the data is tagged by a model of the rest. See `train`."""
    from dialact.evaluation.crossvalidation import cross_validate
    from dialact.labelled import as_labelled
    from dialact.training.examples import examples
    from dialact.training.options import TrainOptions

    found = examples(as_labelled(data, split), scheme, classes)
    return cross_validate(found, TrainOptions(**options), folds, by, words)
