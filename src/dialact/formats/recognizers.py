"""The JSON of speech recognizers. They differ mostly in field paths and time units, so each is a Schema."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

from dialact.conversation import Hypothesis, Utterance, Word, by_start
from dialact.formats.document import Document, at
from dialact.formats.json_paths import every, first
from dialact.formats.timeline import split_by_speaker
from dialact.formats.values import as_name, as_number, as_object, as_seconds, as_text, end_of
from dialact.words import from_words

Node = dict[str, Any]

_LONGEST_HYPOTHESIS = 100
"""In words. A row with an N-best list is never cut, so a list for a whole recording is of no use."""


def _is_punctuation(item: Node) -> bool:
    return (item.get("type") or item.get("Type")) in ("punctuation", "punct", "spacing")


@dataclass(frozen=True)
class Schema:
    """Where one recognizer keeps things, as paths. The paths of fields serve for rows and words alike."""

    marker: str
    """Something that only this recognizer's files have."""
    rows: str
    words: str = "words"
    text: str = "text"
    start: str = "start"
    end: str = "end"
    duration: str = ""
    speaker: str = "speaker"
    channel: str = "channel"
    alternatives: str = ""
    per_second: float = 1
    continues_word: Callable[[Node], bool] = _is_punctuation
    repair: Callable[[Node], None] | None = None
    """Puts right, in place, what paths can't express."""


def _number_deepgram_channels(file: Node) -> None:
    for number, channel in enumerate(every(file, "results.channels")):
        as_object(channel, "each channel")["channel"] = number


def _label_aws_items(file: Node) -> None:
    """Older files list speakers apart from the words, by start time."""
    labelled = every(file, "results.speaker_labels.segments.items")
    speakers = {str(first(item, "start_time")): first(item, "speaker_label") for item in labelled}
    for path in ("items", "segments.alternatives.0.items", "channel_labels.channels.items"):
        for item in every(file, f"results.{path}") if speakers else ():
            as_object(item, "each item").setdefault(
                "speaker_label", speakers.get(str(item.get("start_time")))
            )


def _drop_google_repeats(file: Node) -> None:
    """With diarization, the last result says every word again, this time with speakers."""
    results = every(file, _GOOGLE_RESULTS)
    if len(results) > 1 and first(
        results[-1], "alternatives.words.speakerTag|alternatives.words.speaker_tag"
    ):
        opening, again = (first(result, "alternatives.words.0") for result in (results[0], results[-1]))
        if opening is None or all(
            first(opening, path) == first(again, path) for path in ("word", _GOOGLE_START)
        ):
            summary = {"alternatives": [{"words": first(results[-1], "alternatives.words")}]}
            file.clear()
            file["results"] = [summary]


def _drop_special_tokens(file: Node) -> None:
    for segment in every(file, "transcription"):
        tokens = every(as_object(segment, "each segment"), "tokens")
        segment["tokens"] = [token for token in tokens if not str(first(token, "text")).startswith("[_")]


_GOOGLE_RESULTS = "response.results|results"
_GOOGLE_START = "startTime|startOffset|start_time|start_offset"

SCHEMAS = {
    "Deepgram": Schema(
        "results.channels.alternatives",
        rows="results.utterances|results.channels",
        words="words|alternatives.0.words",
        text="punctuated_word|word|transcript|alternatives.transcript",
        alternatives="alternatives",
        repair=_number_deepgram_channels,
    ),
    "AWS Transcribe": Schema(
        "results.transcripts",
        rows="results.channel_labels.channels|results.segments|results",
        words="items|alternatives.0.items",
        text="content|alternatives.content|alternatives.transcript|transcript",
        start="start_time",
        end="end_time",
        speaker="speaker_label",
        channel="channel_label",
        alternatives="alternatives",
        repair=_label_aws_items,
    ),
    "AWS Call Analytics": Schema(
        "Transcript.Content",
        rows="Transcript",
        words="Items",
        text="Content",
        start="BeginOffsetMillis",
        end="EndOffsetMillis",
        speaker="ParticipantRole|ParticipantId",
        per_second=1000,
    ),
    "Google": Schema(
        "results.alternatives|results.resultEndTime|results.resultEndOffset|response.results",
        rows=_GOOGLE_RESULTS,
        words="alternatives.0.words",
        text="word|transcript|alternatives.transcript",
        start=_GOOGLE_START,
        end="endTime|endOffset|end_time|end_offset",
        speaker="speakerLabel|speakerTag|speaker_tag|speaker_label",
        channel="channelTag|channel_tag",
        alternatives="alternatives",
        repair=_drop_google_repeats,
    ),
    "Azure batch": Schema(
        "recognizedPhrases",
        rows="recognizedPhrases",
        words="nBest.0.displayWords|nBest.0.words",
        text="displayText|word|display|nBest.display",
        start="offsetInTicks",
        duration="durationInTicks",
        alternatives="nBest",
        per_second=10_000_000,
    ),
    "Azure fast": Schema(
        "combinedPhrases|phrases.offsetMilliseconds",
        rows="phrases",
        start="offsetMilliseconds",
        duration="durationMilliseconds",
        per_second=1000,
    ),
    "Azure Content Understanding": Schema(
        "result.contents.transcriptPhrases",
        rows="result.contents.transcriptPhrases",
        start="startTimeMs",
        end="endTimeMs",
        per_second=1000,
    ),
    "AssemblyAI": Schema(
        "acoustic_model|language_model|audio_duration", rows="utterances|@", per_second=1000
    ),
    "Rev": Schema(
        "monologues",
        rows="monologues",
        words="elements",
        text="value",
        start="ts|timestamp",
        end="end_ts|end_timestamp",
        speaker="speaker_name|speaker_info.display_name|speaker",
    ),
    "whisper.cpp": Schema(
        "transcription.offsets",
        rows="transcription",
        words="tokens",
        start="offsets.from",
        end="offsets.to",
        per_second=1000,
        continues_word=lambda token: not str(token.get("text")).startswith(" "),
        repair=_drop_special_tokens,
    ),
    "Retell": Schema(
        "transcript_object|call.transcript_object",
        rows="transcript_object|call.transcript_object",
        text="content|word",
        speaker="role",
    ),
    "Whisper, WhisperX and OpenAI": Schema("segments.start|segments.text", rows="segments", text="text|word"),
    "Transformers": Schema("chunks.timestamp", rows="chunks", start="timestamp.0", end="timestamp.1"),
    "OpenAI, words only": Schema("task", rows="@", text="text|word"),
}


def schema_of(file: Node) -> Schema | None:
    return next((schema for schema in SCHEMAS.values() if first(file, schema.marker) is not None), None)


def read(file: Node, schema: Schema, document: Document) -> list[Utterance]:
    if schema.repair:
        schema.repair(file)
    heard: list[tuple[str | None, Utterance]] = []
    for number, node in enumerate(every(file, schema.rows), 1):
        with at(f"segment {number}"):
            node = as_object(node, "it")
            channel = as_name(first(node, schema.channel), "channel")
            heard += [(channel, row) for row in _rows(node, schema, document) if row.text]
    if len({channel for channel, _ in heard}) < 2:
        return [row for _, row in heard]
    # Some recognizers number the speakers of each channel from the beginning again.
    voices = {(channel, row.speaker) for channel, row in heard}
    distinct = len(voices) == len({speaker for _, speaker in voices if speaker})
    for channel, row in heard:
        row.extra["channel"] = channel
        if not distinct:
            row.speaker = "-".join(filter(None, (channel, row.speaker)))
    return by_start(row for _, row in heard)


def _rows(node: Node, schema: Schema, document: Document) -> list[Utterance]:
    words, speakers = _words(node, schema)
    speaker = as_name(first(node, schema.speaker))
    start, end = _times(node, schema)
    row = from_words(words, speaker)
    may_lack_text = schema.alternatives or first(node, schema.words) is not None
    if (text := first(node, schema.text)) is not None or not may_lack_text:
        row.text = as_text(text)
    row.start, row.end = row.start if start is None else start, row.end if end is None else end
    nbest = _nbest(node, schema)
    whole = start is not None or (bool(nbest) and len(words) <= _LONGEST_HYPOTHESIS)
    # A segment's speaker outranks those of its words, which flicker at every overlap.
    rows = split_by_speaker(row, [speaker or own for own in speakers], at_pauses=not whole)
    if nbest and len(rows) == 1:
        return [replace(rows[0], nbest=nbest)]
    document.skipped("alternatives that span several rows", [f"{row.start} s"] if nbest else [])
    return rows


def _times(node: Node, schema: Schema) -> tuple[float | None, float | None]:
    start = as_seconds(first(node, schema.start), "start", schema.per_second)
    if schema.duration:
        return start, end_of(start, as_seconds(first(node, schema.duration), "duration", schema.per_second))
    return start, as_seconds(first(node, schema.end), "end", schema.per_second)


def _words(node: Node, schema: Schema) -> tuple[list[Word], list[str | None]]:
    words: list[Word] = []
    speakers = []
    for item in every(node, schema.words):
        text = as_text(first(as_object(item, "each word"), schema.text), "a word")
        if words and schema.continues_word(item):
            end = _times(item, schema)[1] if text[-1:].isalnum() else None
            words[-1] = Word(words[-1].text + text, words[-1].start, end or words[-1].end)
        elif text:
            words.append(Word(text, *_times(item, schema)))
            speakers.append(as_name(first(item, schema.speaker)))
    return words, speakers


def _nbest(node: Node, schema: Schema) -> list[Hypothesis]:
    alternatives = every(node, schema.alternatives)
    if len(alternatives) < 2:
        return []
    # AWS gives confidences only for words. Google gives one only for the best, which then ranks nothing.
    confidences = [
        [as_number(value, "confidence") or 0.0 for value in every(alternative, "confidence|items.confidence")]
        for alternative in alternatives
    ]
    scored = all(map(any, confidences))
    scores = (sum(math.log(c) for c in own if c > 0) if scored else 0.0 for own in confidences)
    texts = (as_text(first(alternative, schema.text) or "") for alternative in alternatives)
    return list(map(Hypothesis, texts, accumulate(scores, min)))  # the recognizer's own ranking stands
