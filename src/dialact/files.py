"""Finding the files that the user means by a list of files and folders."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from dialact import formats, speech
from dialact.errors import InputError
from dialact.formats.document import report_skipped, suffix_of
from dialact.formats.registry import BY_SUFFIX

PathLike: TypeAlias = str | os.PathLike[str]
STANDARD_INPUT = "-"


class Input(NamedTuple):
    path: Path
    name: str
    """Its path below the folder that the user gave. It names the conversation and the output file."""


def find_inputs(
    paths: Sequence[PathLike], *, recordings: bool = True, skip: Path | None = None
) -> list[Input]:
    """The files named and those in the folders named, each once and under a name of its own.

    Within folders, `skip` (such as the output) and hidden files are passed over.
    """
    found: dict[Path, Input] = {}
    for path in map(Path, paths):
        if not path.is_dir() or formats.is_transcript(path):
            name = "stdin" if str(path) == STANDARD_INPUT else path.name or path.resolve().name
            found.setdefault(path.resolve(), Input(path, name))
            continue
        for source in _in_folder(path, recordings, skip):
            found.setdefault(source.path.resolve(), source)
    inputs = list(found.values())
    if len({source.name for source in inputs}) < len(inputs):
        places = [Path(os.path.abspath(source.path)) for source in inputs]  # noqa: PTH100 (links stay unresolved)
        common = os.path.commonpath(places)
        return [
            Input(s.path, place.relative_to(common).as_posix())
            for s, place in zip(inputs, places, strict=True)
        ]
    return inputs


def _in_folder(folder: Path, recordings: bool, skip: Path | None) -> list[Input]:
    skipped = skip.resolve() if skip and skip.resolve() != folder.resolve() else None
    found, unknown = [], []
    for source in walk(folder):
        if skipped and source.path.resolve().is_relative_to(skipped):
            continue
        if speech.is_recording(source.path):
            found += [source] if recordings else []
        elif formats.is_transcript(source.path):
            found.append(source)
        elif suffix_of(source.path) not in (*BY_SUFFIX, ".rttm"):
            unknown.append(source.name)
    if unknown:
        report_skipped(folder, "what is not named like a transcript or a recording", unknown)
    if not found:
        raise InputError(f"{folder}: the folder holds no transcript or recording")
    return found


def walk(root: Path, folder: Path | None = None) -> Iterator[Input]:
    """All that isn't hidden. A link to a folder is not followed."""
    for path in sorted((folder or root).iterdir()):
        if path.name.startswith((".", "~$")):
            continue
        if path.is_dir() and not path.is_symlink() and not formats.is_transcript(path):
            yield from walk(root, path)
        else:
            yield Input(path, path.relative_to(root).as_posix())
