"""The formats of speech evaluations: CTM words, STM segments, RTTM speakers, and Rev's token tables."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from dialact.conversation import Conversation, Utterance, Word, by_start
from dialact.errors import InputError
from dialact.formats.document import Document, at, stem_of
from dialact.formats.timeline import Interval, best_matches, rows_from_words, split_by_speaker
from dialact.formats.values import as_seconds, end_of

_ALTERNATIVES = re.compile(r"\{([^{}/]*)/[^{}]*\}")
_NOT_WORDS = {"@", "ignore_time_segment_in_scoring", "<eps>", "<sil>"}


def read_stm(document: Document) -> list[Conversation]:
    recordings = defaultdict(list)
    for place, (recording, _, speaker, start, end, *words) in _lines(document, 5):
        if words and re.fullmatch(r"<[^<>]*,[^<>]*>|<[oO]?>|<NA>", words[0]):  # labels for scoring
            del words[0]
        words = _ALTERNATIVES.sub(r"\1", " ".join(words)).replace("\\;", ";").split()
        if text := " ".join(word for word in words if word.lower() not in _NOT_WORDS):
            with at(place):
                row = Utterance(text, speaker, as_seconds(start, "start"), as_seconds(end, "end"))
            recordings[recording].append(row)
    return [Conversation(by_start(rows), name) for name, rows in recordings.items()]


def read_ctm(document: Document) -> list[Conversation]:
    recordings: dict[str, dict[str, list[tuple[str | None, Word]]]] = defaultdict(lambda: defaultdict(list))
    alternative = False
    for place, (recording, channel, began, duration, text, *rest) in _lines(document, 5):
        if text.upper() in ("<ALT_BEGIN>", "<ALT>", "<ALT_END>"):
            alternative = text.upper() == "<ALT>"
        elif not alternative and text.lower() not in _NOT_WORDS:
            try:
                start = as_seconds(began, "start")
                word = Word(text, start, end_of(start, as_seconds(duration, "duration")))
            except InputError as error:
                raise InputError(f"{place}: {error}") from None
            speaker = rest[2] if len(rest) > 2 and rest[2].strip("<>") not in ("NA", "null") else None
            recordings[recording][channel].append((speaker, word))
    conversations = []
    for name, channels in recordings.items():
        rows = []
        for channel, spoken in channels.items():
            side = f"{name}-{channel}" if len(channels) > 1 else None
            spoken.sort(key=lambda pair: pair[1].start or 0)
            rows += rows_from_words((speaker or side, word) for speaker, word in spoken)
        conversations.append(Conversation(by_start(rows), name))
    return conversations


def read_nlp(document: Document) -> list[Conversation]:
    header, *lines = document.text.strip().split("\n")
    columns = header.lower().split("|")
    spoken = []
    for number, line in enumerate(lines, 2):
        cells = dict(zip(columns, line.split("|"), strict=False))
        with at(f"line {number}"):
            if line and not cells.keys() >= {"token", "speaker"}:
                raise InputError("expected a token and its speaker")
            if line:
                text = cells.get("prepunctuation", "") + cells["token"] + cells.get("punctuation", "")
                times = (as_seconds(cells.get(column), column) for column in ("ts", "endts"))
                spoken.append((cells["speaker"] or None, Word(text, *times)))
    return [Conversation(rows_from_words(spoken), document.name)]


def add_speakers(conversations: list[Conversation], rttm: Path, document: Document) -> None:
    """Give each word, or each row if words have no times, to whoever the RTTM file has speaking then."""
    if rttm.is_dir():
        rttm /= f"{stem_of(document.origin)}.rttm"
    with at(rttm):
        recordings = read_rttm(Document.open(rttm))
        for conversation in conversations:
            turns = recordings.get(conversation.name) or recordings.get(stem_of(conversation.name))
            if not turns and len(recordings) == len(conversations) == 1:
                (turns,) = recordings.values()
            if not turns:
                raise InputError(f"has no turns for the recording '{conversation.name}'")
            conversation.utterances = list(_diarized(conversation, turns))


def _diarized(conversation: Conversation, turns: list[Interval]) -> Iterator[Utterance]:
    if all(row.start is None for row in conversation):
        raise InputError("can't be matched to a transcript that has no times")
    parts: list[Utterance | Word] = [*conversation, *(word for row in conversation for word in row.words)]
    speakers = (turn and turn.text for turn in best_matches(parts, turns, or_nearest=True))
    for row, speaker in zip(conversation, speakers, strict=False):
        row.speaker = speaker
    for row in conversation:
        yield from split_by_speaker(row, [next(speakers) for _ in row.words], at_pauses=False)


def read_rttm(document: Document) -> dict[str, list[Interval]]:
    recordings = defaultdict(list)
    for place, fields in _lines(document, 8):
        if fields[0].upper() == "SPEAKER":
            with at(place):
                start, duration = (
                    as_seconds(fields[3], "start") or 0.0,
                    as_seconds(fields[4], "duration") or 0.0,
                )
            recordings[fields[1]].append(Interval(start, start + duration, fields[7]))
    return recordings


def _lines(document: Document, least: int) -> Iterator[tuple[str, list[str]]]:
    for number, line in enumerate(document.text.split("\n"), 1):
        fields = line.split()
        if fields and not fields[0].startswith(";;"):
            if len(fields) < least:
                raise InputError(f"line {number}: expected at least {least} fields, found {len(fields)}")
            yield f"line {number}", fields
