"""WebVTT and SRT. One parser takes both, since real files of each break its rules in the other's ways."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import BinaryIO

from dialact.conversation import Conversation, Utterance, Word
from dialact.errors import InputError
from dialact.formats import speaker_labels
from dialact.formats.document import Document, shown
from dialact.formats.spans import only_one, spans
from dialact.formats.speakers import named_once_a_turn
from dialact.formats.values import CLOCK, as_seconds, one_line

_TIMING = re.compile(r"\n[ \t]*+([0-9][0-9:.,]*+)[ \t]*+[-–—]{1,2} ?>[ \t]*+(\S*+).*+")
_STRAY_TIMING = re.compile(r"(?:.*\n)?(?:\d\d:\d[\d:.,]*(?: .*\d:\d\d.*| -*)?|\S+ --> \S+)(?:\n|$)")
_COMMENT = re.compile(r"(?:NOTE|STYLE|REGION)\b")
_ACT = re.compile(r"<c\.act>\[([^<>]*)\]</c>")
_TAG = re.compile(
    rf"<(?:c\.act>\[[^<>]*\]</c|/?(?i:[cibuv]|ruby|rt|lang|font)(?:[. ][^<>]*)?|{CLOCK})>|\{{\\[^{{}}]*\}}"
)
_ENTITY = re.compile(r"&#?\w{1,8};")  # left to itself, html.unescape finds one in "R&notes"
_BREAK = re.compile(r"(?i)<br ?/?>")
_VOICE = re.compile(r"<v(?:\.[^ <>]*)? ([^<>]*)>")
_WORD_TIME = re.compile(rf"<({CLOCK})>")


@dataclass(slots=True)
class Cue:
    start: float | None
    end: float | None
    lines: list[str]


Piece = tuple[Cue, str | None, str]
"""A stretch of one line: its cue, its voice if it has one, and its markup."""


def read(document: Document) -> list[Conversation]:
    text = _BREAK.sub(" ", document.text.replace("\xa0", " "))
    cues = _cues(text)
    ours = "<c.act>" in text  # which never rolls, and names speakers only in voice tags
    if not ours and ("><c> " in text or _has_echo(cues)):
        cues = list(_unrolled(cues))
    rows, markups = _rows(_pieces(cues), ours)
    if ours or _WORD_TIME.search(text):
        for row, markup in zip(rows, markups, strict=True):
            row.words = _timed_words(markup, row) if _WORD_TIME.search(markup) else ()
            row.act = html.unescape(act[1]) if (act := _ACT.search(markup)) else None
    if "<u>" in text:
        rows = list(_unhighlighted(rows, markups))
    names = [row.speaker for row in rows]
    if None in names and not ours and named_once_a_turn(names):
        for before, row in pairwise(rows):
            row.speaker = row.speaker or before.speaker
    return [Conversation([row for row in rows if row.text or row.act], document.name)]


def _rows(pieces: list[Piece], ours: bool) -> tuple[list[Utterance], list[str]]:
    """A row for each cue, and for each further speaker in it; and the markup that each was made from."""
    texts = [_plain(markup) for _, _, markup in pieces]
    voiced = ours or any(voice for _, voice, _ in pieces)
    named = [(None, text) for text in texts] if voiced else speaker_labels.split(texts)
    rows: list[Utterance] = []
    markups: list[str] = []
    previous = None
    for (cue, voice, markup), (label, text) in zip(pieces, named, strict=True):
        if cue is previous and not (voice or label or text.startswith(("- ", ">> "))):
            rows[-1].text = f"{rows[-1].text} {text}".strip()
            markups[-1] += " " + markup
        else:
            rows.append(Utterance(text, voice or label, cue.start, cue.end))
            markups.append(markup)
        previous = cue
    return rows, markups


def _cues(text: str) -> list[Cue]:
    header, *parts = _TIMING.split("\n" + text)
    numbered = header.rstrip().rpartition("\n")[2].strip().isdigit()
    last = len(parts) // 3 - 1
    cues = []
    index = -1
    try:
        _payload("\n" + header, is_last=not parts)
        for index, (began, ended, body) in enumerate(zip(parts[::3], parts[1::3], parts[2::3], strict=True)):
            start, end = as_seconds(began, "start"), as_seconds(ended, "end")
            if index < last:
                body = _without_identifier(body, numbered)
            elif not body:
                raise InputError("the file ends in the middle of a cue")
            cues.append(Cue(start, end, _payload(body, index == last)))
    except InputError as error:
        places = [0, *(timing.start() for timing in _TIMING.finditer("\n" + text))]
        raise InputError(f"line {text.count(chr(10), 0, places[index + 1]) + 1}: {error}") from None
    return cues


def _without_identifier(body: str, numbered: bool) -> str:
    """The line above a timing may name the next cue."""
    above, _, last = body.rstrip().rpartition("\n")
    if numbered and last.strip().isdigit():
        return above
    if "\n" in body[len(above) + 1 :]:  # a blank line parts it from the timing
        return body
    after_gap = above.endswith("\n") or (above.strip() and not above.rpartition("\n")[2].strip())
    return above if after_gap else body


def _payload(body: str, is_last: bool) -> list[str]:
    """A cue's lines. Text after a blank line is kept too, unless it is a comment."""
    payload, _, rest = body.partition("\n\n")
    for stray in filter(None, map(str.strip, rest.split("\n\n"))) if rest else ():
        if _STRAY_TIMING.match(stray) or (is_last and stray.isdigit()):
            raise InputError(f"the next cue is cut short or has no readable times: {shown(stray)}")
        if not _COMMENT.match(stray):
            payload += "\n" + stray
    return payload.rstrip("\n").split("\n")[1:]


def _plain(markup: str) -> str:
    if "<" in markup or "{" in markup:
        markup = _TAG.sub("", markup)
    if "&" in markup:
        markup = _ENTITY.sub(lambda entity: html.unescape(entity[0]), markup)
    return one_line(markup)


def _pieces(cues: list[Cue]) -> list[Piece]:
    """The cues' lines, cut where a voice begins."""
    pieces: list[Piece] = []
    for cue in cues:
        for line in cue.lines:
            before, *voiced = _VOICE.split(line)
            if before.strip() and (not voiced or _plain(before).strip("- ")):
                pieces.append((cue, None, before))
            for index in range(0, len(voiced), 2):
                pieces.append((cue, _plain(voiced[index]), voiced[index + 1]))
    return pieces


def _has_echo(cues: list[Cue]) -> bool:
    """YouTube repeats a line for 10 ms before it rolls up."""
    return any(
        _plain(line) == _plain(cue.lines[0]) != ""
        for before, cue in pairwise(cues)
        if cue.start == before.end and 0.009 < (cue.end or 0) - (cue.start or 0) < 0.011 and cue.lines
        for line in before.lines
    )


def _unrolled(cues: list[Cue]) -> Iterator[Cue]:
    """YouTube's captions roll: each cue opens with the line that the one before ended on."""
    last = None
    for cue in cues:
        lines = cue.lines
        if lines and _plain(lines[0]) == last and not _WORD_TIME.search(lines[0]):
            lines = lines[1:]
        if lines := [line for line in lines if _plain(line)]:
            last = _plain(lines[-1])
            yield Cue(cue.start, cue.end, lines)


def _timed_words(markup: str, row: Utterance) -> list[Word]:
    """Stamps inside a cue say when a word starts, and not when it ends."""
    first, *rest = _WORD_TIME.split(markup)
    stretches = [(row.start, first), *zip(map(as_seconds, rest[::2]), rest[1::2], strict=True)]
    words = [
        Word(word, None if index else start)
        for start, stretch in stretches
        for index, word in enumerate(_plain(stretch).split())
    ]
    return words[-len(row.text.split()) :]  # without a speaker's label


def _unhighlighted(rows: list[Utterance], markups: list[str]) -> Iterator[Utterance]:
    """Whisper's --highlight_words shows a sentence once per word, underlining each in turn."""
    sentence, reached = None, 0
    for row, markup in zip(rows, markups, strict=True):
        underlined = re.search(r"<u>([^<]*)</u>", markup)
        left = len(_plain(markup[underlined.end() :])) if underlined else reached
        words = [Word(_plain(underlined[1]), row.start, row.end)] if underlined else []
        if sentence and sentence.text == row.text and reached and (left < reached or not underlined):
            sentence.end, sentence.words = row.end, [*sentence.words, *words]
        else:
            sentence, left = row, left if underlined else 0
            row.words = row.words or words
            yield row
        reached = left


def write_vtt(conversations: Iterable[Conversation], stream: BinaryIO) -> None:
    """A cue for each utterance. Its act follows in a span that `::cue(.act)` can style or hide."""
    conversation = only_one(conversations, "WebVTT")
    stream.write(b"WEBVTT\n")
    for start, end, u in sorted(spans(conversation, "WebVTT"), key=lambda span: span.start):
        voice = f"<v {_escaped(u.speaker)}>" if u.speaker else ""
        act = f" <c.act>[{_escaped(u.act)}]</c>" if u.act else ""
        stream.write(f"\n{_clock(start)} --> {_clock(end)}\n{voice}{_escaped(u.text)}{act}\n".encode())


def _escaped(text: str) -> str:
    return html.escape(one_line(text), quote=False).replace("{\\", "&#123;\\")


def _clock(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
