"""Folders whose layout carries the labels, and which have no splits."""

from pathlib import Path

from dialact.conversation import Conversation, Utterance
from dialact.corpora import intents
from dialact.errors import InputError
from dialact.formats import is_transcript
from dialact.formats.document import DEFAULTS, Document, ReadOptions, at, log

_TEXT = (".txt", ".md", "")
_HIDDEN = (".", "~$", "__MACOSX")


def read(root: Path, options: ReadOptions = DEFAULTS) -> list[Conversation]:
    """The labelled texts in a folder of such a layout. Any other path gives none."""
    if not ((root / intents.TEXTS).is_file() and (root / intents.LABELS).is_file()):
        return _topics(root, options) if root.is_dir() else []
    try:
        return [intents.read_split(root)]
    except (OSError, ValueError) as error:
        raise InputError(f"{root}: {error}") from error


def read_document(path: Path, options: ReadOptions = DEFAULTS) -> str:
    """A text file, whole, on one line."""
    with at(path):
        return " ".join(Document.open(path, options).text.split())


def _topics(root: Path, options: ReadOptions) -> list[Conversation]:
    """A folder for each topic, with a text file for each document. A copy would leak into held-out data."""
    names = [path.relative_to(root) for path in sorted(root.rglob("*")) if path.is_file()]
    names = [name for name in names if not any(part.startswith(_HIDDEN) for part in name.parts)]
    if any(is_transcript(root / name) and name.suffix.lower() not in _TEXT for name in names):
        return []  # such a file may have labels of its own
    names = [name for name in names if len(name.parts) > 1]
    documents: dict[tuple[str, str], Conversation] = {}
    for name in names:
        if name.suffix.lower() in _TEXT and (text := read_document(root / name, options)):
            row = Utterance(text, act=name.parts[0])
            documents.setdefault((name.parts[0], text), Conversation([row], name.as_posix(), root / name))
    if (topics := len({topic for topic, _ in documents})) < 2:
        return []
    log.info("%s: read as %d documents on %d topics, a topic for each folder", root, len(documents), topics)
    if skipped := len(names) - len(documents):
        log.warning("%s: skipped %d files that are empty, copies of others, or not text", root, skipped)
    return list(documents.values())
