"""From conversations to a file or stream."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from dialact.atomic import replacing
from dialact.conversation import Conversation
from dialact.errors import InputError, OutputError
from dialact.formats import convokit
from dialact.formats.document import DEFAULTS, Document, ReadOptions
from dialact.formats.reading import detect
from dialact.formats.registry import BY_SUFFIX, FORMATS, WRITE_FORMATS, load
from dialact.outputs import spare_inputs


def write(
    conversations: Iterable[Conversation],
    path: Path | str,
    format: str | None = None,
    options: ReadOptions = DEFAULTS,
) -> None:
    """Write a whole file or none. The format comes from the suffix unless it is given.

    `options` are those that the conversations were read with, so that a workbook's rows can be found again.
    """
    path = Path(path)
    format = (format or BY_SUFFIX.get(path.suffix.lower(), "")).lower()
    if not format:
        raise OutputError(f"{path}: its suffix names no format; give --to ({', '.join(WRITE_FORMATS)})")
    conversations = _sparing_inputs(conversations, path)
    if format == "convokit":
        own = (*convokit.UTTERANCE_FILES, *convokit.SIDE_FILES)
        if path.is_dir() and any(file.name not in own for file in path.iterdir()):
            raise OutputError(
                f"{path}: a ConvoKit corpus needs a folder of its own, and this one holds other files"
            )
        with replacing(path) as draft:
            convokit.write_folder(conversations, draft)
    else:
        with replacing(path) as draft, draft.open("wb") as stream:
            dump(conversations, stream, format, options)


def dump(
    conversations: Iterable[Conversation],
    stream: BinaryIO,
    format: str = "jsonl",
    options: ReadOptions = DEFAULTS,
) -> None:
    """Write to an open binary stream, such as standard output. Of ConvoKit, this gives utterances.jsonl."""
    format = format.lower()
    entry = FORMATS.get(format)
    if not (entry and entry.writer):
        raise OutputError(f"can't write '{format}'; the formats are {', '.join(WRITE_FORMATS)}")
    if entry.amends:
        conversations, original = _with_original(iter(conversations), format, options)
        load(entry.writer)(conversations, stream, original)
    else:
        load(entry.writer)(conversations, stream)


def _with_original(
    conversations: Iterator[Conversation], format: str, options: ReadOptions
) -> tuple[Iterable[Conversation], Document | None]:
    """The conversations, and the file of this format that they all came from, if there is one."""
    seen = list(islice(conversations, 1))
    source = seen[0].source if seen else None
    if not (source and source.is_file()) or source == seen[0].audio:
        return chain(seen, conversations), None
    for conversation in conversations:
        seen.append(conversation)
        if conversation.source != source:
            return chain(seen, conversations), None
    with suppress(InputError):  # then it is no file of this format
        original = Document.open(source, options)
        if detect(original) == format:
            original.quiet = True
            return seen, original
    return seen, None


def _sparing_inputs(conversations: Iterable[Conversation], target: Path) -> Iterator[Conversation]:
    existing = list(target.iterdir()) if target.is_dir() else []
    existing += [target] if target.exists() else []
    for conversation in conversations:
        for source in filter(None, (conversation.source, conversation.audio)):
            held = [source / name for name in convokit.UTTERANCE_FILES]
            spare_inputs([source, *held], existing)
        yield conversation
