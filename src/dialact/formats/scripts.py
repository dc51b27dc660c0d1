"""Transcripts laid out for reading: `Speaker: text`, and the exports of Otter, Teams, Meet and Zoom."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from dialact.conversation import Conversation, Utterance
from dialact.formats import speaker_labels, times
from dialact.formats.document import Document, shown
from dialact.formats.values import CLOCK, as_seconds, one_line

_TIME = rf"{CLOCK}(?:\s?(?:[AaPp][Mm]\b|[AaPp]\.[Mm]\.))?"
_STAMP = re.compile(
    rf"(?P<open>[\[(])?(?P<start>{_TIME})"
    rf"(?: *(?:-->|-|–) *(?P<end>{_TIME}))?[\])]?(?:\s+-\s|\s+|$)"
)
_HEADING = re.compile(rf"\[?([^\W_][^:\[\]]{{0,60}}?)\]?(:?\s+|:?\s*[\[(])({_TIME})[\])]?:?")
_TIME_FIRST = re.compile(rf"\[?({_TIME})\]? ([^\W\d_][\w '-]{{0,40}})")
_STAMPED_LABEL = re.compile(rf"([^:\[\]]{{1,60}}?)(?P<colon>:)? ?[\[(](?P<start>{_TIME})[\])] ?(?(colon)|:)")
_MARGIN = re.compile(rf"\d{{1,5}}[.)]?\s+|\[?\d+[-/.]\d+[-/.]\d+,?[ T]{_TIME}Z?\]?\s+(?:- )?")
_TIME_CODE = re.compile(r"#\d\d:\d\d:\d\d-\d#|\[\d{1,2}:\d\d:\d\d(?:\.\d+)?\]")  # f4's, and Rev's
_BARE_NAME = re.compile(r"[^\W\d_](?:[\w .'’-]{0,38}\w)? *")
_MOST_TITLES = 12
_VOICE = re.compile(r"<v ([^>]{1,100})>")
_ZOOM_CHAT = re.compile(r"From\s+(.{1,60}?)(?:\s+[Tt]o\s[^:]{1,80})?\s?:")
_FRONT_MATTER = re.compile(
    r"(?i)(?:title|date|time|duration|location|participants|attendees|speakers|subject|topic|transcript"
    r"|transcriber|file(?: ?name)?|source|keywords|summary|meeting|project|recorded|language)\s?:"
)
_NOT_SPEECH = re.compile(
    r"\[[^\[\]]*\]|[-=_*#]{3,}|Transcribed by https://otter\.ai|[^:]{1,80} (?:started|stopped) transcription"
    rf"|(?:Transcription|Meeting) ended after {CLOCK}.*|This editable transcript was computer generated.*"
)
# Meet puts its notes first, and Otter its keywords.
_TRANSCRIPT_HEADING = re.compile(r"(?m)^(?:📖 Transcript|SPEAKERS\n.*)$")


class Line(NamedTuple):
    text: str
    speaker: str | None = None
    start: float | None = None
    end: float | None = None


def read(document: Document) -> list[Conversation]:
    return read_text(document.text, document)


def read_text(text: str, document: Document) -> list[Conversation]:
    written, skipped = _without_notes(_with_colons(text.replace("\xa0", " ")))
    lines = _parse(_without_margin(written))
    first = next((i for i, line in enumerate(lines) if line.speaker or line.start is not None), len(lines))
    titled = first < min(len(lines), _MOST_TITLES)
    rows = []
    for line in lines[:first]:  # a few lines above the first turn are titles, unless they are sentences
        if not titled or line.text.endswith((".", "?", "!")):
            rows.append(Utterance(line.text))
        else:
            skipped.append(line.text)
    if rows := rows + _turns(lines[first:]):
        document.skipped("titles and notes", [shown(line) for line in skipped])
    times.past_midnight(rows, document)
    times.keep_order(rows, document)
    document.skipped("time codes inside turns", [code for row in rows for code in _take_time_codes(row)])
    return [Conversation([row for row in rows if row.text], document.name)]


def _take_time_codes(row: Utterance) -> list[str]:
    if ":" not in row.text or not (codes := _TIME_CODE.findall(row.text)):
        return []
    row.text = one_line(_TIME_CODE.sub(" ", row.text))
    return codes


def _with_colons(text: str) -> str:
    """As in a play, nearly every paragraph may begin with a line that is only a name."""
    paragraphs = [block.strip().partition("\n") for block in re.split(r"\n\s*\n", text.strip())]
    counts = Counter(first for first, _, said in paragraphs if said and _BARE_NAME.fullmatch(first))
    names = set(filter(speaker_labels.is_name, counts))
    turns = sum(counts[name] for name in names)
    if not 1 < len(names) < turns or turns < 0.7 * len(paragraphs):
        return text
    return "\n".join(f"{first}{':' * (first in names)}\n{said}" for first, _, said in paragraphs)


def _without_notes(text: str) -> tuple[list[str], list[str]]:
    """The lines that may be speech, and those that aren't."""
    *notes, text = _TRANSCRIPT_HEADING.split(text, maxsplit=1)
    skipped = [line for part in notes for line in part.split("\n") if line.strip()]
    written = []
    begun = False
    for line in filter(None, map(str.strip, text.split("\n"))):
        # A "Subject:" who speaks again is a person.
        front = not begun and (key := _FRONT_MATTER.match(line)) and text.count(key[0]) < 2
        if front or (_NOT_SPEECH.fullmatch(line) and not _STAMP.match(line)):
            skipped.append(line)
        else:
            written.append(line)
            begun = begun or ":" in line
    return written, skipped


def _without_margin(written: list[str]) -> list[str]:
    """Take off line numbers, or a chat's dates, if most lines have them."""
    margins = [_MARGIN.match(line) for line in written]
    if sum(map(bool, margins)) < max(2, 0.6 * len(written)):
        return written
    return [line[margin.end() :] if margin else line for line, margin in zip(written, margins, strict=True)]


def _parse(written: list[str]) -> list[Line]:
    lines = [_timed(line) for line in written]
    if headings := _headings(written):
        # Speakers have lines of their own, so a colon in the speech below them is only a colon.
        return [headings.get(index) or Line(text) for index, text in enumerate(written)]
    if _is_old_teams(written, lines):
        return list(_old_teams(written))
    return [
        Line(text, speaker, line.start, line.end) if line.speaker is None else line
        for line, (speaker, text) in zip(
            lines, speaker_labels.split([line.text for line in lines]), strict=True
        )
    ]


def _timed(text: str) -> Line:
    """Take a time off the front of a line, or from beside its speaker."""
    start = end = None
    if stamp := _STAMP.match(text):
        rest = text[stamp.end() :]
        # "10:30 works for me" is speech.
        if (
            stamp["open"]
            or stamp["end"]
            or stamp["start"].count(":") == 2
            or not rest
            or _names_someone(rest)
        ):
            text, start, end = rest, as_seconds(stamp["start"]), as_seconds(stamp["end"])
            if sender := _ZOOM_CHAT.match(text):
                return Line(text[sender.end() :].strip(), sender[1], start)
    elif (label := _STAMPED_LABEL.match(text)) and speaker_labels.looks_like_name(label[1]):
        text, start = f"{label[1]}: {text[label.end() :]}", as_seconds(label["start"])
    if voice := _VOICE.match(text):
        return Line(text[voice.end() :].removesuffix("</v>").strip(), voice[1], start, end)
    return Line(text, None, start, end)


def _names_someone(text: str) -> bool:
    return bool(_VOICE.match(text)) or (
        ":" in text and speaker_labels.looks_like_name(text.partition(":")[0])
    )


def _headings(written: list[str]) -> dict[int, Line]:
    """Lines such as `Ann Lee  12:04`, if they are how this file marks its turns."""
    found = {
        i: m for i, line in enumerate(written[:-1]) if len(line) < 90 and (m := _HEADING.fullmatch(line))
    }
    counts = Counter(match[1] for match in found.values())
    headings = {
        index: Line("", match[1].strip(), as_seconds(match[3]))
        for index, match in found.items()
        if speaker_labels.is_name(match[1]) or "  " in match[2] or (match[2] != " " and counts[match[1]] > 1)
    }
    for index, (line, below) in enumerate(pairwise(written)):  # Word's own transcripts put the time first
        if (
            (match := _TIME_FIRST.fullmatch(line))
            and speaker_labels.is_name(match[2])
            and not _STAMP.match(below)
        ):
            headings[index] = Line("", match[2], as_seconds(match[1]))
    if not headings:
        return {}
    others = speaker_labels.split([line for index, line in enumerate(written) if index not in headings])
    if len(headings) <= sum(speaker is not None for speaker, _ in others):
        return {}
    stamps = {
        i: Line("", None, as_seconds(line)) for i, line in enumerate(written) if re.fullmatch(CLOCK, line)
    }
    return headings | stamps


def _is_old_teams(written: list[str], lines: list[Line]) -> bool:
    """Whether every span of time has a line to itself, and is followed by a name and then speech."""
    spans = [i for i, line in enumerate(lines) if line.end is not None and not line.text]
    ends = [*spans[1:], len(lines)]
    return spans[:1] == [0] and all(
        end - i > 2 and speaker_labels.looks_like_name(written[i + 1])
        for i, end in zip(spans, ends, strict=True)
    )


def _old_teams(written: list[str]) -> Iterator[Line]:
    # Teams pads no part of a time, so that 0:0:2.90 is 2 s and 90 ms.
    unpadded = re.match(r"\d+:\d:", written[0])
    rest = iter(written)
    for text in rest:
        line = _timed(re.sub(r"\.(\d\d?)\b", lambda ms: f".{ms[1]:0>3}", text) if unpadded else text)
        yield Line(text) if line.text or line.end is None else line._replace(speaker=next(rest, None))


def _turns(lines: list[Line]) -> list[Utterance]:
    """A speaker or a time opens a row, and other lines carry it on."""
    turns: list[tuple[Line, list[str]]] = []
    for line in lines:
        previous, said = turns[-1] if turns else (Line(""), [""])
        waiting = bool(turns) and not any(said)
        if waiting and line.speaker and not previous.speaker and line.start is None:  # a time, then a name
            turns[-1] = line._replace(start=previous.start, end=previous.end), [line.text]
        elif line.speaker or line.start is not None:
            earlier = previous.speaker if line.text or waiting else None
            turns.append((line._replace(speaker=line.speaker or earlier), [line.text]))
        else:
            said.append(line.text)
    rows = (Utterance(" ".join(said).strip(), line.speaker, line.start, line.end) for line, said in turns)
    return [row for row in rows if row.text]
