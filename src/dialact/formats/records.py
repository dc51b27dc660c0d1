"""The native record, one flat dict per utterance. Every table and JSON row passes through it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from dialact.conversation import Conversation, Hypothesis, Utterance, Word
from dialact.errors import InputError
from dialact.formats import times
from dialact.formats.columns import SOURCE_NAMES, TIME_FIELDS, in_milliseconds, match_columns, plain
from dialact.formats.document import DEFAULTS, MAX_NESTING, Document, ReadOptions, at, log, shown
from dialact.formats.values import (
    as_list,
    as_name,
    as_number,
    as_object,
    as_seconds,
    as_text,
    end_of,
    is_count,
)

Record = dict[str, Any]

ALWAYS = ("conversation", "id", "speaker", "start", "end", "text", "act", "name", "group", "confidence")
WHEN_SET = ("alternatives", "reference", "reply_to", "words", "nbest")
_OWN = frozenset(ALWAYS + WHEN_SET)


def to_record(utterance: Utterance, conversation_name: str) -> Record:
    """An extra field whose name a result has taken is kept as `input_NAME`."""
    u = utterance
    record: Record = {
        "conversation": conversation_name,
        "id": u.id,
        "speaker": u.speaker,
        "start": u.start,
        "end": u.end,
        "text": u.text,
        "act": u.act,
        "name": u.name,
        "group": u.group,
        "confidence": u.confidence,
    }
    if u.alternatives:
        record["alternatives"] = u.alternatives
    if u.reference is not None:
        record["reference"] = u.reference
    if u.reply_to is not None:
        record["reply_to"] = u.reply_to
    if u.words:
        record["words"] = [{"text": text, "start": start, "end": end} for text, start, end in u.words]
    if u.nbest:
        record["nbest"] = [{"text": text, "score": score} for text, score in u.nbest]
    for key, value in u.extra.items():
        record[f"input_{key}" if key in _OWN else key] = value
    return record


def to_records(conversations: Iterable[Conversation]) -> Iterator[Record]:
    return (to_record(u, conversation.name) for conversation in conversations for u in conversation)


def from_records(
    records: Iterable[Mapping[str, Any]], name: str = "conversation", options: ReadOptions = DEFAULTS
) -> list[Conversation]:
    """Conversations from dicts with a record's fields, under their own or other usual names."""
    with at(name):
        return gather(enumerate(records, 1), Document(b"", name, name, options), "record")


def gather(rows: Iterable[tuple[int, object]], document: Document, unit: str) -> list[Conversation]:
    """Group numbered records into conversations. `unit` is what the numbers count, such as "line"."""
    groups: dict[str, list[Utterance]] = {}
    layouts: dict[tuple[str, ...], Layout] = {}
    textless = []
    for number, row in rows:
        try:
            if not isinstance(row, Mapping):
                raise InputError(f"a record should be an object, not {shown(row)}")
            keys = tuple(row)
            layout = layouts.get(keys) or layouts.setdefault(keys, Layout(keys, document.options.columns))
            name, utterance = layout.read(row)
        except InputError as error:
            raise InputError(f"{unit} {number}: {error}") from None
        if utterance is None:
            textless.append(f"{unit} {number}")
        else:
            groups.setdefault(name or document.name, []).append(utterance)
    if groups:
        document.skipped("rows with no text", textless)
    if list(groups) == [document.name]:
        groups = _by_source(groups[document.name], document) or groups
    spelled = any(layout.spells_times for layout in layouts.values())
    if not any(layout.names_unit for layout in layouts.values()):
        settle = times.settle_clocks if spelled else times.settle_counts
        settle([u for utterances in groups.values() for u in utterances], document)
    for utterances in groups.values():
        if spelled:
            times.past_midnight(utterances, document)
        times.from_first_moment(utterances)
    return [Conversation(utterances, name) for name, utterances in groups.items()]


def _by_source(utterances: list[Utterance], document: Document) -> dict[str, list[Utterance]]:
    """A column such as `file` parts conversations, unless it has a value for each speaker or each row."""
    for column in (key for key in utterances[0].extra if plain(key) in SOURCE_NAMES):
        groups: dict[str, list[Utterance]] = {}
        name = document.name
        for u in utterances:
            if (value := u.extra.get(column)) is not None:  # it may be typed on a call's first row only
                name = str(value)
            groups.setdefault(name, []).append(u)
        if len(groups) > 1 and any(len({u.speaker for u in rows}) > 1 for rows in groups.values()):
            log.info("%s: each value of %s is read as a conversation", document.origin, shown(column))
            return groups
    return {}


class Layout:
    """How to read the records that have one set of keys."""

    def __init__(self, keys: tuple[str, ...], chosen: Mapping[str, str]) -> None:
        self.columns = match_columns(keys, chosen)
        if not self.columns.keys() & {"text", "nbest"}:
            raise no_text_column(keys, chosen)
        # A clock time is kept as written too, since `start` only counts from the first of them.
        used = {column for field, column in self.columns.items() if field not in ("time", "duration")}
        self.others = [key for key in keys if key not in used]
        self.per_second = {
            field: 1000 if in_milliseconds(self.columns.get(field)) else 1 for field in TIME_FIELDS
        }
        self.names_unit = any(unit != 1 for unit in self.per_second.values())
        self.spells_times = False
        """Whether a start has been more than a bare number, such as 1:02 or 5 min."""

    def read(self, row: Mapping[str, Any]) -> tuple[str | None, Utterance | None]:
        """The conversation's name and the utterance, which is None if the row has nothing to tag."""
        given = {field: value for field, column in self.columns.items() if (value := row[column]) is not None}
        name = as_name(given.pop("conversation", None), "conversation")
        if not given.keys() & {"text", "act", "nbest"}:
            return name, None
        u = Utterance("", extra={key: _shallow(row[key]) for key in self.others})
        if (start := given.get("start", given.get("time"))) is not None and not self.spells_times:
            self.spells_times = not is_count(start)
        u.start = as_seconds(given.pop("start", None), "start", self.per_second["start"])
        u.end = as_seconds(given.pop("end", None), "end", self.per_second["end"])
        if "time" in given:
            time = given.pop("time")
            began, dash, ended = (
                re.sub("-->|–", " - ", time).partition(" - ") if isinstance(time, str) else (time, "", "")
            )
            with suppress(InputError):  # such a column may just as well say "morning"
                u.start = as_seconds(began, "time", self.per_second["time"])
                u.end = as_seconds(ended, "time", self.per_second["time"]) if dash else u.end
        if "duration" in given:
            duration = as_seconds(given.pop("duration"), "duration", self.per_second["duration"])
            u.end = end_of(u.start, duration) if u.end is None else u.end
        if isinstance(given.get("words"), int | float):  # a word count
            u.extra["words"] = given.pop("words")
        for field, value in given.items():
            setattr(u, field, _READERS[field](value, field))
        if "text" not in given and u.nbest:
            u.text = max(u.nbest, key=lambda hypothesis: hypothesis.score).text
            u.text_from_nbest = True
        return name, u


def no_text_column(columns: Iterable[str], chosen: Mapping[str, str]) -> InputError:
    wanted = f"'{chosen['text']}'" if "text" in chosen else "text"
    return InputError(f"no {wanted} column among {shown(list(columns))}; name it with --column text=NAME")


def _shallow(value: Any, room: int = MAX_NESTING) -> Any:
    """The value itself, once it is known that writers can follow its nesting."""
    if isinstance(value, dict | list):
        if not room:
            raise InputError(f"nested deeper than the limit of {MAX_NESTING} levels")
        for inner in value.values() if isinstance(value, dict) else value:
            _shallow(inner, room - 1)
    return value


def _id(value: object, what: str) -> int | str | None:
    return value if type(value) is int else as_name(value, what)


def _words(value: object, what: str) -> list[Word]:
    words = (as_object(word, "each word") for word in as_list(value, what))
    return [
        Word(
            as_text(word.get("text", word.get("word")), "a word's text"),
            as_seconds(word.get("start"), "a word's start"),
            as_seconds(word.get("end"), "a word's end"),
        )
        for word in words
    ]


def _nbest(value: object, what: str) -> list[Hypothesis]:
    entries = (
        {"text": e} if isinstance(e, str) else as_object(e, "each hypothesis") for e in as_list(value, what)
    )
    return [
        Hypothesis(as_text(entry.get("text"), "a hypothesis"), as_number(entry.get("score"), "score") or 0.0)
        for entry in entries
    ]


def _alternatives(value: object, what: str) -> dict[str, float]:
    return {act: as_number(share, what) or 0.0 for act, share in as_object(value, what).items()}


_READERS: dict[str, Callable[[Any, str], object]] = {
    "text": as_text,
    "id": _id,
    "reply_to": _id,
    "confidence": as_number,
    "alternatives": _alternatives,
    "words": _words,
    "nbest": _nbest,
    **dict.fromkeys(("speaker", "act", "name", "group", "reference"), as_name),
}
