"""The package's functions for many files, tables and pages."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from dialact import formats
from dialact.api import Model, tagger_for
from dialact.batch.destination import Destination
from dialact.batch.finding import inputs_apart_from
from dialact.batch.job import Job, has_acts
from dialact.batch.running import Runner
from dialact.batch.survey import analyses
from dialact.batch.tagging import tag_inputs
from dialact.batch.tally import Tally
from dialact.conversation import Conversation
from dialact.files import PathLike, find_inputs
from dialact.inputs import Reader, Taggable, as_conversation
from dialact.insight import tables
from dialact.insight.analysis import Analysis
from dialact.report.html import render
from dialact.schemes import Scheme, load_scheme
from dialact.tagger.locate import DEFAULT

Talks: TypeAlias = Taggable | Sequence[Conversation]


def tag_files(
    paths: PathLike | Sequence[PathLike],
    output: PathLike,
    model: str | Path = DEFAULT,
    *,
    format: str = "jsonl",
    keep_segments: bool = False,
    any_language: bool = False,
    force: bool = False,
    jobs: int | None = None,
    ray: str | None = None,
    processes: bool = False,
    reader: Reader | None = None,
) -> Tally:
    """Tag files and folders into the folder `output`, skipping what is done. Bad inputs are in the result.

    `processes` is faster on many cores, but needs the script's `if __name__ == "__main__"` guard.
    """
    job = Job(model, reader or Reader(), keep_segments, any_language, threads=jobs)
    named = [paths] if isinstance(paths, str | os.PathLike) else paths
    inputs = inputs_apart_from(Path(output), named, job.reader)
    return tag_inputs(Runner(job, ray, processes), inputs, Destination.of(f"{output}/", format), force)


def tabulate(
    talks: Talks, kind: str = "speakers", model: Model = DEFAULT, **options: Any
) -> list[tables.Row]:
    """The rows of a table: speakers, questions, acts or conversations. Talk without acts is tagged first.

    The options are `scheme` (of the talk's own acts), `keep_segments`, `any_language`, and those of `read`.
    """
    return list(tables.rows(kind, _analyses(talks, model, **options)))


def to_html(talks: Talks, model: Model = DEFAULT, *, sound: bool = True, **options: Any) -> str:
    """The report's page. `sound=False` keeps recordings out of it. The rest is as for `tabulate`."""
    return "".join(render(_analyses(talks, model, **options), audio=sound))


def _analyses(
    talks: Talks,
    model: Model,
    *,
    scheme: Scheme | str | Path | None = None,
    keep_segments: bool = False,
    any_language: bool = False,
    **reading: Any,
) -> Iterator[Analysis]:
    job = Job(tagger_for(model), Reader.of(**reading), keep_segments, any_language)
    known = load_scheme(scheme) if isinstance(scheme, str | Path) else scheme
    parts: Iterator[list[Conversation]]
    if isinstance(talks, str | os.PathLike):
        parts = map(job.read, find_inputs([talks], recordings=job.reader.audio is None))
    elif reading:
        raise TypeError(f"{', '.join(reading)}: only for reading a file")
    else:
        parts = ([talk] for talk in _conversations(talks))
    for part in parts:
        as_read = has_acts(part)
        yield from analyses(part if as_read else job.tag(part), job.tagger, as_read, known)


def _conversations(talks: Any) -> Sequence[Conversation]:
    if isinstance(talks, Conversation):
        return [talks]
    if hasattr(talks, "columns"):
        return formats.from_frame(talks)
    items = list(talks)
    return items if all(isinstance(item, Conversation) for item in items) else [as_conversation(items)]
