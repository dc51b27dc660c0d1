"""The inputs of a run that also writes somewhere, perhaps among them."""

from collections.abc import Sequence
from pathlib import Path

from dialact import formats
from dialact.errors import InputError
from dialact.files import STANDARD_INPUT, Input, PathLike, find_inputs
from dialact.inputs import Reader
from dialact.outputs import spare_inputs

_DESCRIPTORS = ("/dev/stdin", "/dev/fd/", "/proc/self/")


def inputs_apart_from(output: Path | None, paths: Sequence[PathLike], reader: Reader) -> list[Input]:
    """In an input folder, an earlier result at `output` is passed over. Anything else there is refused."""
    is_input = output is not None and _lies_within(output, paths) and _is_original(output, reader)
    inputs = find_inputs(paths, recordings=reader.audio is None, skip=None if is_input else output)
    spare_inputs([*(source.path for source in inputs), reader.audio], [output])
    return inputs


def size_of(source: Input) -> int:
    return source.path.stat().st_size if source.path.is_file() else 0


def is_pipe(source: Input) -> bool:
    """Whether only this process can read it."""
    name = source.path.as_posix()
    return name == STANDARD_INPUT or name.startswith(_DESCRIPTORS) or source.path.is_fifo()


def _lies_within(file: Path, folders: Sequence[PathLike]) -> bool:
    return any(file.resolve().is_relative_to(Path(folder).resolve()) for folder in folders)


def _is_original(file: Path, reader: Reader) -> bool:
    """Whether it is a transcript that no model has tagged."""
    if not (file.is_file() and formats.is_transcript(file)):
        return False
    try:
        return all(
            row.confidence is None for talk in formats.read_all(file, reader.transcripts) for row in talk
        )
    except InputError:
        return False
