"""From a path or bytes to conversations: find the format, run its reader, check the result."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dialact.conversation import Conversation
from dialact.errors import InputError
from dialact.formats import convokit, delimited, speaker_labels, tables
from dialact.formats.document import DEFAULTS, Document, ReadOptions, at, suffix_of
from dialact.formats.registry import BY_SUFFIX, FORMATS, load
from dialact.formats.speakers import unify_spellings

_ZIP = b"PK\x03\x04"
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as .xlsx or .docx",
    b"%PDF-": "a PDF file; save its text as .txt or .docx",
    b"{\\rtf": "an RTF file; save it as .txt or .docx",
    b"ooBinaryFile": "a binary Praat file; use Praat's 'Save as text file'",
}


def read_all(
    path: Path | str, options: ReadOptions = DEFAULTS, *, name: str | None = None
) -> list[Conversation]:
    """Every conversation in a file, a ConvoKit folder, or standard input ("-").

    `name` is for a conversation that the file leaves unnamed; by default it is the file's name.
    """
    with at("stdin" if path == "-" else path):
        is_corpus = path != "-" and Path(path).is_dir()
        document = Document.open(_corpus_file(Path(path)) if is_corpus else path, options)
        document.name = name or (Path(path).name if is_corpus else document.name)
        conversations = _read(document)
    for conversation in conversations:
        conversation.source = None if path == "-" else Path(path)
    return conversations


def parse(data: bytes, name: str = "conversation", options: ReadOptions = DEFAULTS) -> list[Conversation]:
    """Every conversation in the bytes of a file."""
    with at(name):
        return _read(Document(data, name, name, options))


def read_table(path: Path | str) -> list[dict[str, Any]]:
    """The rows of any CSV, TSV or XLSX table, keyed by its header. An empty cell is None."""
    with at(path):
        document = Document.open(path)
        if not document.data.startswith(_ZIP):
            return tables.plain_rows(delimited.grid(document))
        return tables.plain_rows(
            enumerate(max(load("xlsx.sheets")(document).values(), key=len, default=[]), 1)
        )


def is_transcript(path: Path | str) -> bool:
    """Whether a file met in a folder is one to read, going by its name."""
    path = Path(path)
    if (
        suffix_of(path) not in BY_SUFFIX
        or path.name.startswith((".", "~$"))
        or path.stem.upper() in ("README", "LICENSE", "CHANGELOG")
    ):
        return False
    if path.is_dir():
        return BY_SUFFIX[suffix_of(path)] == "convokit"
    if path.name in convokit.SIDE_FILES:
        return not any(path.with_name(name).exists() for name in convokit.UTTERANCE_FILES)
    # Of Lhotse's pair of manifests, only one has words.
    supervisions = path.with_name(path.name.replace("recordings", "supervisions"))
    return supervisions == path or not supervisions.exists()


def detect(document: Document) -> str:
    """The format's name. Content decides; the suffix settles only what content leaves open."""
    if document.data.startswith(_ZIP):
        return str(load("containers.office_format")(document))
    for magic, cause in _UNREADABLE.items():
        if document.data.startswith(magic):
            raise InputError(cause)
    head = document.text.lstrip()[:20_000]
    if not head:
        raise InputError("the file is empty")
    if re.match(r"(?:;;.*\n)*+(?:SPEAKER|SPKR-INFO) .*<NA>", head):
        raise InputError("an RTTM file has speakers but no words; give it with --rttm, beside a transcript")
    for name, entry in FORMATS.items():
        if entry.signature and re.match(entry.signature, head):
            return name
    by_suffix = BY_SUFFIX.get(document.suffix)
    if by_suffix == "markdown":
        return by_suffix
    if delimited.has_header(head, document.options):
        return "csv"
    if by_suffix not in ("csv", "tsv") and speaker_labels.are_usual(head.split("\n")):
        return "text"
    if by_suffix or not document.suffix:
        return by_suffix or "text"
    raise InputError(f"not a known kind of transcript; if it is one, give --from ({', '.join(FORMATS)})")


def _read(document: Document) -> list[Conversation]:
    name = (document.options.format or detect(document)).lower()
    if name not in FORMATS:
        raise InputError(f"unknown format '{name}'; the formats are {', '.join(FORMATS)}")
    with _collector_paused(len(document.data) > 1 << 22):
        conversations = [found for found in load(FORMATS[name].reader)(document) if found]
    if not conversations:
        raise InputError(f"no speech found in it, read as {name}")
    backwards = [
        u for c in conversations for u in c if u.start is not None and u.end is not None and u.end < u.start
    ]
    document.skipped("end times that come before their start", [u.end for u in backwards])
    for utterance in backwards:
        utterance.end = None
    for conversation in conversations:
        unify_spellings(conversation, document.origin)
    if document.options.rttm:
        load("nist.add_speakers")(conversations, Path(document.options.rttm), document)
    return conversations


@contextmanager
def _collector_paused(worthwhile: bool) -> Iterator[None]:
    """A large file makes millions of objects and no cycles, and looking for cycles would double its time."""
    if pausing := worthwhile and gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if pausing:
            gc.enable()


def _corpus_file(folder: Path) -> Path:
    for name in convokit.UTTERANCE_FILES:
        if (folder / name).is_file():
            return folder / name
    raise InputError("a folder, and not a ConvoKit corpus")
