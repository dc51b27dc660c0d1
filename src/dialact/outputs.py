"""Where a result may go: to standard output, or to a file that is none of its inputs."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from dialact.atomic import replacing
from dialact.errors import OutputError


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """A file that appears whole or not at all. Without a path, standard output."""
    if path is None:
        yield sys.stdout.buffer
        return
    with replacing(path) as draft, draft.open("wb") as file:
        yield file


def spare_inputs(inputs: Iterable[Path | None], outputs: Iterable[Path | None]) -> None:
    """Refuse an output that is one of the inputs, under whatever name or link."""
    if existing := dict(_identified(outputs)):
        for identity, _ in _identified(inputs):
            if path := existing.get(identity):
                raise OutputError(
                    f"{path}: is an input, and inputs are never overwritten; choose another name"
                )


def _identified(paths: Iterable[Path | None]) -> Iterator[tuple[tuple[int, int | Path], Path]]:
    for path in filter(None, paths):
        with suppress(OSError):
            status = path.stat()
            yield (status.st_dev, status.st_ino or path.resolve()), path  # some drives number no files
