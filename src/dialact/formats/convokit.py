"""ConvoKit corpora: utterances.jsonl, and the side files that make a folder of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from dialact.conversation import Conversation, by_start
from dialact.formats.document import Document, at
from dialact.formats.json_paths import first
from dialact.formats.records import Record, gather, to_record
from dialact.formats.values import as_object, to_json

UTTERANCE_FILES = ("utterances.jsonl", "utterances.json")
SIDE_FILES = ("speakers.json", "users.json", "conversations.json", "corpus.json", "index.json")


def is_utterance(item: Record) -> bool:
    return "meta" in item and not item.keys().isdisjoint(("reply-to", "reply_to"))


def read(items: Iterable[tuple[int, object]], document: Document, unit: str) -> list[Conversation]:
    records = []
    for number, item in _parents_first(list(items)):
        with at(f"{unit} {number}"):
            utterance = as_object(item, "an utterance")
            meta = as_object(utterance.get("meta") or {}, "meta")
        record = {
            "conversation": first(utterance, "conversation_id|root"),
            "id": utterance.get("id"),
            "speaker": first(utterance, "speaker|user"),
        }
        if "start" not in meta and utterance.get("timestamp") is not None:
            record["timestamp"] = utterance["timestamp"]
        records.append((number, record | meta | {"text": utterance.get("text")}))
    conversations = gather(records, document, unit)
    for conversation in conversations:
        if all("timestamp" in u.extra for u in conversation):
            conversation.utterances = by_start(conversation)
            if all(u.start == index + (conversation[0].start or 0) for index, u in enumerate(conversation)):
                for u in conversation:  # many corpora only count their utterances there
                    u.start = None
    return conversations


def _parents_first(items: list[tuple[int, object]]) -> Iterator[tuple[int, object]]:
    """File order, except that a reply waits for what it replies to."""
    unseen = {str(first(item, "id")) for _, item in items}
    waiting: dict[str, list[tuple[int, object]]] = defaultdict(list)
    for entry in items:
        if (parent := first(entry[1], "reply-to|reply_to")) is not None and str(parent) in unseen:
            waiting[str(parent)].append(entry)
            continue
        ready = [entry]
        for released in ready:
            yield released
            unseen.discard(own := str(first(released[1], "id")))
            ready += waiting.pop(own, [])
    for circular in waiting.values():
        yield from circular


def write(conversations: Iterable[Conversation], stream: BinaryIO) -> dict[str, Record]:
    """Write utterances.jsonl, and give the content of the side files."""
    speakers: Record = {}
    names: Record = {}
    types: dict[str, dict[str, None]] = defaultdict(dict)
    for number, conversation in enumerate(conversations, 1):
        name = f"{conversation.name}#{number}" if conversation.name in names else conversation.name
        names[name] = {"meta": {}, "vectors": []}
        for index, u in enumerate(conversation):
            meta = to_record(u, name)
            del meta["conversation"], meta["text"]
            for key, value in meta.items():
                types[key].update({} if value is None else {str(type(value)): None})
            speaker = u.speaker or "unknown"
            speakers[speaker] = {"meta": {}, "vectors": []}
            utterance: Record = {
                "id": f"{name}/{index}",
                "conversation_id": name,
                "text": u.text,
                "speaker": speaker,
                "meta": meta,
                "reply-to": f"{name}/{index - 1}" if index else None,
                "timestamp": u.start,
                "vectors": [],
            }
            stream.write(to_json(utterance) + b"\n")
    contents = {
        "utterances-index": {key: list(seen) for key, seen in types.items()},
        **{f"{kind}-index": {} for kind in ("speakers", "conversations", "overall")},
        "version": 1,
        "vectors": [],
    }
    return {"speakers.json": speakers, "conversations.json": names, "corpus.json": {}, "index.json": contents}


def write_folder(conversations: Iterable[Conversation], folder: Path) -> None:
    folder.mkdir()
    with (folder / UTTERANCE_FILES[0]).open("wb") as stream:
        side_files = write(conversations, stream)
    for name, content in side_files.items():
        (folder / name).write_bytes(to_json(content))
