"""Digests of all that a result depends on: the input, its partner files, the model and the options."""

import hashlib
from collections.abc import Callable, Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

from dialact.batch.job import Job
from dialact.errors import ModelError
from dialact.files import Input
from dialact.tagger.locate import locate
from dialact.tagger.tagger import Tagger

LARGE = 16 << 20
"""Bytes. A larger input is known by its size and time, since reading hours of sound would slow each run."""


def model_digest(model: str | Path | Tagger) -> str:
    """The same on any machine that has this model and this version of dialact."""
    if isinstance(model, Tagger):
        raise ModelError(f"{model.card.name}: a batch knows its model by its files; give its name or folder")
    folder = locate(model)
    files = [(path.relative_to(folder).as_posix(), _content(path)) for path in _files(folder)]
    return _digest(version("dialact"), files)


def fingerprinter(job: Job, format: str) -> Callable[[Input], str | None]:
    """Its function gives None for an input that can't be read twice, or at all."""
    settings = _digest(job, format, model_digest(job.model))
    reader = job.reader
    options = reader.audio, reader.transcripts.rttm, reader.recordings.rttm
    partners = [_Partners(Path(path)) for path in dict.fromkeys(options) if path]

    def fingerprint(source: Input) -> str | None:
        try:
            own = [_state(path) for path in _files(source.path)]
            return _digest(settings, source.name, own, [p.state(source) for p in partners]) if own else None
        except OSError:
            return None

    return fingerprint


class _Partners:
    """A file that goes with every input, or a folder of files that are paired with them by stem."""

    def __init__(self, path: Path) -> None:
        self._by_stem: dict[str, list[Path]] = {}
        for file in (files := _files(path)):
            self._by_stem.setdefault(file.stem, []).append(file)
        self._all = cache(lambda: _digest([_state(file) for file in files]))

    def state(self, source: Input) -> object:
        """A file of many conversations may be paired with any of them."""
        own = self._by_stem.get(Path(source.name.removesuffix(".gz")).stem)
        return [_state(file) for file in own] if own else self._all()


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path] if path.is_file() else []
    visible: Iterable[Path] = (child for child in sorted(path.iterdir()) if not child.name.startswith("."))
    return [
        file for child in visible if not (child.is_symlink() and child.is_dir()) for file in _files(child)
    ]


def _state(path: Path) -> object:
    status = path.stat()
    return (status.st_size, status.st_mtime_ns) if status.st_size > LARGE else _content(path)


def _content(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]
