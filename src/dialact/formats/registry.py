"""The table of formats. A new format is one module and one line here."""

from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name
from typing import Any, NamedTuple


class Format(NamedTuple):
    suffix: str
    reader: str
    """`module.function`, imported on first use. It takes a Document and gives conversations."""
    writer: str | None = None
    """Likewise. It takes conversations and a binary stream."""
    signature: str | None = None
    """A pattern for how such a file begins. They are tried in the table's order."""
    amends: bool = False
    """Whether the writer also takes the Document that was read, to add to it."""


_COMMENTS = r"(?:[ \t]*(?:;;.*)?\n)*+"
_SPAN = r"\d+\.\d+[ \t]+\d+\.\d+"

FORMATS = {
    "jsonl": Format(".jsonl", "json_files.read", "json_files.write"),
    "json": Format(
        ".json", "json_files.read", signature=r'(?:```\w*\s*)?(?:\{\s*["}]|\[\s*(?:\{|\[\s*"|\]))'
    ),
    "csv": Format(".csv", "delimited.read", "delimited.write_csv"),
    "tsv": Format(
        ".tsv", "delimited.read", "delimited.write_tsv", r"(?:[^\W\d][^\t\n:]{0,40}\t[^\t\n]+\n+){3}"
    ),
    "vtt": Format(".vtt", "captions.read", "captions.write_vtt", "(?i:WEBVTT)"),
    "srt": Format(".srt", "captions.read", signature=r"\d+[ \t]*\n\s*[\d:.,]+[ \t]*--?>"),
    "text": Format(".txt", "scripts.read"),
    "markdown": Format(".md", "markdown.read"),
    "docx": Format(".docx", "docx.read"),
    "xlsx": Format(".xlsx", "xlsx.read", "xlsx.write", amends=True),
    "textgrid": Format(
        ".TextGrid", "textgrid.read", "textgrid.write", r'(?:File type *= *)?"ooTextFile', amends=True
    ),
    "elan": Format(".eaf", "elan.read", "elan.write", r"<\?xml|<ANNOTATION_DOCUMENT", amends=True),
    "chat": Format(".cha", "chat.read", signature=r"@(?:UTF8|Begin|Font:|PID:|Window:|Participants:)"),
    "stm": Format(".stm", "nist.read_stm", signature=rf"{_COMMENTS}(?:[^\s:]++[ \t]++){{3}}{_SPAN}\s"),
    "ctm": Format(".ctm", "nist.read_ctm", signature=rf"{_COMMENTS}(?:[^\s:]++[ \t]++){{2}}{_SPAN}[ \t]"),
    "nlp": Format(".nlp", "nist.read_nlp", signature=r"token\|speaker\|"),
    "convokit": Format(".convokit", "json_files.read", "convokit.write"),
}

READ_FORMATS = {name: entry.suffix for name, entry in FORMATS.items()}
WRITE_FORMATS = {name: entry.suffix for name, entry in FORMATS.items() if entry.writer}
BY_SUFFIX = {suffix.lower(): name for name, suffix in READ_FORMATS.items()} | {
    ".ndjson": "jsonl",
    ".markdown": "markdown",
}


@cache
def load(function: str) -> Callable[..., Any]:
    found: Callable[..., Any] = resolve_name(f"dialact.formats.{function.replace('.', ':')}")
    return found
