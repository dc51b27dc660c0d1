"""A file on its way in: its bytes, its text, its limits, and how a reader says where it is wrong."""

import codecs
import gzip
import logging
import re
import sys
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO
from pathlib import Path, PurePath
from typing import Self

from dialact.errors import InputError

MAX_BYTES = 1 << 30
MAX_EXPANSION = 200
"""How many times larger than itself a compressed file may unpack, once past 64 MiB."""
MAX_NESTING = 100

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x14\x16-\x1a\x1c-\x1f]")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # in text saved from a terminal

log = logging.getLogger("dialact")
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # it takes an empty file for a broken one


@dataclass(frozen=True)
class ReadOptions:
    """What a file can't say about itself. Each reader ignores the options that aren't meant for it."""

    format: str | None = None
    """A key of READ_FORMATS. By default the content decides."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The column or key that holds each field, as in {"text": "Said"}. Digits count columns from 1."""
    speech_tiers: Sequence[str] = ()
    """Names of the TextGrid or ELAN tiers that hold speech. `*` stands for any text."""
    label_tiers: Sequence[str] = ()
    """Names of the TextGrid, ELAN or CHAT tiers that hold acts."""
    rttm: Path | str | None = None
    """An RTTM file that says who spoke when, or a folder of them paired by file stem."""
    encoding: str | None = None
    """Needed only for text that is neither Unicode nor Windows-1252."""

    def __post_init__(self) -> None:
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise InputError(
                f"no encoding is called {shown(self.encoding)}; try one such as cp1251"
            ) from None


DEFAULTS = ReadOptions()


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put a file, line or field in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error.__cause__


def shown(value: object) -> str:
    """A user's value, short enough for a one-line message."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"larger than the limit of {MAX_BYTES >> 20} MiB; split the file")


def unpacked_limit(packed: int) -> int:
    return min(MAX_BYTES, max(64 << 20, packed * MAX_EXPANSION))


def check_unpacked(size: int, packed: int) -> None:
    if size > (limit := unpacked_limit(packed)):
        raise InputError(f"unpacks to more than {limit >> 20} MiB, the limit for a file of its size")


@dataclass
class Document:
    data: bytes
    name: str
    """For a conversation that the file leaves unnamed."""
    origin: str
    """What messages call the file."""
    options: ReadOptions = DEFAULTS
    quiet: bool = False
    """Set when the user has had its notes already."""

    def __post_init__(self) -> None:
        check_size(packed := len(self.data))
        if self.data.startswith(b"\x1f\x8b"):
            try:
                self.data = gzip.GzipFile(fileobj=BytesIO(self.data)).read(unpacked_limit(packed) + 1)
            except (OSError, EOFError, zlib.error) as error:
                raise InputError(f"damaged gzip data: {error}") from error
            check_unpacked(len(self.data), packed)

    @classmethod
    def open(cls, path: Path | str, options: ReadOptions = DEFAULTS) -> Self:
        if path == "-":
            return cls(sys.stdin.buffer.read(MAX_BYTES + 1), "stdin", "stdin", options)
        path = Path(path)
        try:
            size = path.stat().st_size
            check_size(size)
            with path.open("rb") as file:
                data = file.read(size or MAX_BYTES + 1)  # a pipe has no size
            return cls(data, path.name, str(path), options)
        except OSError as error:
            raise InputError(f"can't read: {error.strerror}") from error

    @property
    def suffix(self) -> str:
        return suffix_of(self.origin)

    @cached_property
    def text(self) -> str:
        """The content as text, with every line ending in a line feed."""
        from bs4.dammit import UnicodeDammit

        stated = [self.options.encoding] if self.options.encoding else []
        text = (
            UnicodeDammit(self.data, stated, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup
            or ""
        )
        if len(_CONTROL.findall(head := text[:4096])) > 1 + len(head) / 20:
            raise InputError("binary data, not a transcript")
        if "\x1b" in text:
            text = _COLOUR.sub("", text)
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        return text.replace("\0", "")

    def skipped(self, what: str, places: Sequence[object]) -> None:
        """Tell the user of content that the result leaves out."""
        if places and not self.quiet:
            report_skipped(self.origin, what, places)


def report_skipped(origin: object, what: str, places: Sequence[object]) -> None:
    more = f" and {len(places) - 3} more" if len(places) > 3 else ""
    log.warning("%s: skipped %s: %s%s", origin, what, ", ".join(map(str, places[:3])), more)


def suffix_of(path: PurePath | str) -> str:
    """The suffix in lower case, looking through `.gz`."""
    return PurePath(str(path).lower().removesuffix(".gz")).suffix


def stem_of(path: PurePath | str) -> str:
    """The name without its suffix, looking through `.gz`."""
    return PurePath(str(path).removesuffix(".gz")).stem
