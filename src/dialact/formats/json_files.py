"""JSON and JSON Lines: parse the file, then hand it to the reader that knows its shape."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, BinaryIO

import orjson

from dialact.conversation import Conversation
from dialact.errors import InputError
from dialact.formats import convokit, lhotse, messages, recognizers
from dialact.formats.columns import match_columns
from dialact.formats.document import Document, at
from dialact.formats.json_paths import first
from dialact.formats.records import Record, gather, to_records
from dialact.formats.values import as_name, as_object, to_json

_NAME = "conversation_id|call_id|sender_id|dialogue_id|id"
_STRING_OR_NAN = re.compile(r'("(?:[^"\\]|\\.)*+"?)|\bNaN\b')


def read(document: Document) -> list[Conversation]:
    items, unit = _items(document.text)
    top = list(islice(items, 100))
    items = chain(top, items)
    item = top[0][1] if top else None
    if not isinstance(item, dict) or item.keys() >= {"conversation", "text"}:
        return gather(items, document, unit)
    if convokit.is_utterance(item):
        return convokit.read(items, document, unit)
    if lhotse.is_manifest(item):
        return lhotse.read(items, document, unit)
    unspoken: list[str] = []
    if messages.is_log([item for _, item in top]):
        conversations = gather(messages.records(list(items), unit, unspoken), document, unit)
    elif not _holds_conversation(item, document, alone=len(top) == 1):
        return gather(items, document, unit)
    elif len(top) == 1:
        conversations = _nested(item, document, unspoken)
    else:
        conversations = []
        taken = set()
        for number, item in items:
            with at(f"{unit} {number}"):
                name = as_name(first(as_object(item, "it"), _NAME), "its id")
                name = name if name and name not in taken else f"{document.name}#{number}"
                taken.add(name)
                for found in _nested(item, document, unspoken):
                    found.name = name if found.name == document.name else found.name
                    conversations.append(found)
    document.skipped("prompts, tool calls and other events", unspoken)
    return conversations


def write(conversations: Iterable[Conversation], stream: BinaryIO) -> None:
    stream.writelines(to_json(record) + b"\n" for record in to_records(conversations))


def _holds_conversation(item: Record, document: Document, alone: bool) -> bool:
    """Whether an object is a whole conversation, rather than one record."""
    if _is_record(item, document):  # many files have their whole text at the top, too
        if "speaker" in item or "act" in item:
            return False
        if not alone:
            return first(item, "segments.text|acoustic_model|messages") is not None
        return bool(recognizers.schema_of(item) or messages.log_in(item) or first(item, "utterances|turns"))
    return bool(recognizers.schema_of(item) or messages.log_in(item) or _records_in(item, document))


def _nested(file: Record, document: Document, unspoken: list[str]) -> list[Conversation]:
    records = _records_in(file, document)
    if (schema := recognizers.schema_of(file)) and first(records, "act|label") is None:
        return [Conversation(recognizers.read(file, schema, document), document.name)]
    if log := messages.log_in(file):
        return gather(messages.records(list(enumerate(log, 1)), "message", unspoken), document, "message")
    if records is None:
        raise InputError("holds no conversation, unlike those before it")
    return gather(enumerate(records, 1), document, "item")


def _records_in(file: Record, document: Document) -> list[Any] | None:
    """The list of records in an object such as {"title": ..., "turns": [...]}."""
    lists = (
        value for key, value in file.items() if isinstance(value, list) and key not in ("words", "nbest")
    )
    return max((items for items in lists if items and _is_record(items[0], document)), key=len, default=None)


def _is_record(item: object, document: Document) -> bool:
    if not isinstance(item, dict):
        return False
    return isinstance(item.get(match_columns(list(item), document.options.columns).get("text")), str)


def _items(text: str) -> tuple[Iterator[tuple[int, Any]], str]:
    """The numbered lines of JSON Lines or the items of an array, and which of the two they are."""
    text = text.rstrip()
    if text.startswith("```"):  # as pasted from a chat
        text = "\n" + text.partition("\n")[2].removesuffix("```")
    if re.match(r"\s*+[{\[].*[}\]][ \t]*\n\s*+[{\[]", text) or not re.match(r"\s*+(?:\[|\{.*\n)", text):
        lines = ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())
        values = ((number, _loads(line, number)) for number, line in lines)
        return ((n, {"messages": v} if isinstance(v, list) else v) for n, v in values), "line"
    value = _loads(text)
    return enumerate(value if isinstance(value, list) else [value], 1), "item"


def _loads(text: str, first_line: int = 1) -> Any:
    if "NaN" in text:  # not JSON, but Python writes it, and so WhisperX does
        text = _STRING_OR_NAN.sub(lambda match: match[1] or "null", text)
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise InputError(f"{place}: not valid JSON: {error.msg}") from error
