"""Lhotse's supervision and cut manifests."""

from collections.abc import Iterable, Iterator

from dialact.conversation import Conversation, by_start
from dialact.formats.document import Document, at
from dialact.formats.json_paths import every, first
from dialact.formats.records import Record, gather
from dialact.formats.values import as_number, as_object, end_of


def is_manifest(item: Record) -> bool:
    return (
        item.keys() >= {"recording_id", "start", "duration"}
        or first(item, "supervisions|tracks.cut") is not None
    )


def read(items: Iterable[tuple[int, object]], document: Document, unit: str) -> list[Conversation]:
    records: dict[str, tuple[int, Record]] = {}
    for number, item in items:
        with at(f"{unit} {number}"):
            for record in _records(as_object(item, "it")):
                # A supervision that crosses the edge of a cut is in the next cut too.
                records.setdefault(
                    repr([record.get(key) for key in ("conversation", "id", "start")]), (number, record)
                )
    return [Conversation(by_start(c), c.name) for c in gather(records.values(), document, unit)]


def _records(item: Record) -> Iterator[Record]:
    for track in every(item, "tracks"):
        for supervision in every(track, "cut.supervisions"):
            yield _record(supervision, first(track, "offset")) | {"conversation": item.get("id")}
    for supervision in every(item, "supervisions"):
        yield _record(supervision, item.get("start"))
    if "recording_id" in item:
        yield _record(item, 0)


def _record(supervision: object, offset: object) -> Record:
    record = {"text": None, **as_object(supervision, "a supervision")}
    start = end_of(as_number(record.pop("start", None), "start"), as_number(offset, "start") or 0.0)
    end = end_of(start, as_number(record.pop("duration", None), "duration"))
    words = [_word(item) for item in every(record.pop("alignment", None), "word") if first(item, "0|symbol")]
    record.pop("channel", None)
    record |= as_object(record.pop("custom", None) or {}, "custom")
    name = record.pop("recording_id", None)
    return {"speaker": None, **record, "conversation": name, "start": start, "end": end, "words": words}


def _word(item: object) -> Record:
    """Alignments count from the start of the recording, even inside a cut."""
    start, duration = (as_number(first(item, path), "a word's time") for path in ("1|start", "2|duration"))
    return {"text": first(item, "0|symbol"), "start": start, "end": end_of(start, duration)}
