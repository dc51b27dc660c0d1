"""Files from strangers: kept under names of ours, and checked before a reader or the decoder sees them."""

import gzip
import re
import shutil
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

from dialact.files import Input
from dialact.server.refusals import RefusedError, too_large
from dialact.tables import printable

_SUFFIX = re.compile(r"\.[a-z0-9]{1,10}(\.gz)?$")
_LONGEST_NAME = 255
_COUNTING_RATE = 1000


def keep(content: BinaryIO, filename: str | None, stem: Path) -> Input:
    """Of the caller's name for the file, only a plain suffix reaches the disk."""
    name = printable(PureWindowsPath(filename or "").name)[-_LONGEST_NAME:] or "upload"
    suffix = _SUFFIX.search(name.lower())
    path = stem.with_name(stem.name + (suffix[0] if suffix else ""))
    try:
        with path.open("wb") as file:
            shutil.copyfileobj(content, file)
    except OSError as error:
        raise RefusedError(503, f"the server can't store the upload: {error.strerror}") from error
    return Input(path, name)


def check_transcript(upload: Input, limit: int) -> None:
    if upload.path.stat().st_size > limit:
        raise too_large(f"{upload.name}: the transcript", limit)
    if _unpacked_size(upload.path, limit) > limit:
        raise too_large(f"{upload.name}: the unpacked transcript", limit)


def _unpacked_size(path: Path, limit: int) -> int:
    """Damage is left for the readers, which name it."""
    with path.open("rb") as file, suppress(OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError):
        packed = file.read(2) == b"\x1f\x8b"
        file.seek(0)
        content = gzip.GzipFile(fileobj=file) if packed else file
        if (size := len(content.read(limit + 1))) > limit:
            return size
        return sum(member.file_size for member in zipfile.ZipFile(content).infolist())
    return 0


def check_recording(upload: Input, minutes: float) -> None:
    from dialact.speech import audio

    # A header may state no length, or a false one. Decoding costs little beside recognizing.
    samples = 0
    for chunk in audio.chunks(upload.path, _COUNTING_RATE):
        samples += chunk.shape[-1]
        if samples > minutes * 60 * _COUNTING_RATE:
            raise RefusedError(
                413, f"{upload.name}: is longer than the server's limit of {minutes:g} minutes"
            )
