"""Chat and agent logs: OpenAI and ShareGPT messages, LiveKit, Pipecat, Vapi and Rasa."""

from collections.abc import Iterator, Sequence
from typing import Any

from dialact.formats.document import at
from dialact.formats.json_paths import every, first
from dialact.formats.records import Record
from dialact.formats.values import as_name, as_object, as_seconds, as_text, end_of

_LISTS = (
    "messages|conversations|conversation|items|history|chat_history.items|events"
    "|artifact.messages|message.artifact.messages"
)
_ROLE = "role|from"
_CONTENT = ("content", "value", "message", "parts", "text")
_PROMPTS = {"system", "developer"}
_TOOLS = {"tool", "function", "function_call", "observation", "tool_calls", "tool_call_result"}
_AGENTS = {"assistant", "gpt", "bot", "agent", "model"}


def is_log(items: Sequence[object]) -> bool:
    """Whether these are messages. With `text` they are plain records, in which "system" is a speaker."""
    return any(
        isinstance(item, dict)
        and (item.get("event") in ("user", "bot") or ("text" not in item and first(item, _ROLE) is not None))
        and not item.keys().isdisjoint(_CONTENT)
        for item in items[:100]
    )


def log_in(file: Record) -> list[Any] | None:
    return next((items for path in _LISTS.split("|") if is_log(items := every(file, path))), None)


def records(
    items: Sequence[tuple[int, object]], unit: str, unspoken: list[str]
) -> Iterator[tuple[int, Record]]:
    """What people and agents said. The places of prompts and tool calls are added to `unspoken`."""
    roles = [str(first(item, f"{_ROLE}|event")).lower() for _, item in items]
    # With no other agent, a "system" that keeps taking turns is the agent.
    system_speaks = roles.count("system") > 1 and _AGENTS.isdisjoint(roles)
    silent = _TOOLS if system_speaks else _TOOLS | _PROMPTS
    for (number, item), role in zip(items, roles, strict=True):
        with at(f"{unit} {number}"):
            message = as_object(item, "a message")
            record = _rasa(message) if "event" in message and "role" not in message else _message(message)
        if record["text"] and role not in silent:
            yield number, record
        else:
            unspoken.append(f"{unit} {number}")


def _message(message: Record) -> Record:
    content = first(message, "|".join(_CONTENT))
    parts = content if isinstance(content, list) else [content]
    texts = (first(part, "text|transcript") if isinstance(part, dict) else part for part in parts)
    record = {key: value for key, value in message.items() if key not in (*_CONTENT, "role", "from")}
    record["text"] = " ".join(as_text(text, "content") for text in texts if text is not None).strip()
    record.setdefault("speaker", as_name(first(message, _ROLE), "role"))
    if "secondsFromStart" in record:  # Vapi, whose other times are milliseconds since 1970
        began, ended = (as_seconds(record.pop(key, None), key, 1000) for key in ("time", "endTime"))
        record["start"] = as_seconds(record.pop("secondsFromStart"), "secondsFromStart")
        record["end"] = end_of(record["start"], round(ended - began, 3) if began and ended else None)
        record.pop("duration", None)
    return record


def _rasa(event: Record) -> Record:
    record = {"speaker": event["event"], "text": None, "timestamp": event.get("timestamp")}
    if event["event"] in ("user", "bot"):
        record["text"] = event.get("text")
    if intent := first(event, "parse_data.intent.name"):
        record["rasa_intent"] = intent  # a model's guess, so not the row's label
    return record
