"""The whole way from a recording to rows of timed words."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from dialact.conversation import Conversation, Utterance, Word
from dialact.errors import InputError
from dialact.speech.models import Models
from dialact.speech.options import SpeechOptions
from dialact.speech.passages import Heard
from dialact.speech.pieces import joined
from dialact.speech.recognition import speech_by_speaker
from dialact.speech.sides import Side, find_sides, one_speaker_each, side_from_rttm
from dialact.speech.timeline import Span, frames, seconds
from dialact.speech.track import decode, mix
from dialact.words import letters

ROW_PAUSE = frames(0.5)
ECHO_DELAY = frames(0.5)
ECHO_WORDS = 3
"""Two people do say "okay" or "thank you" at once, but not more."""


def transcribe(path: Path, options: SpeechOptions, name: str | None) -> Conversation:
    models = Models(options)
    with ExitStack() as cleanup:
        channels = decode(path, cleanup)
        models.recognizer()  # a wrong name should fail before the slow work
        if options.rttm:
            sides = [side_from_rttm(channels, Path(options.rttm), path.stem)]
        else:
            sides = find_sides(channels, models)
        rows = _rows(sides, models)
    _check_not_empty(rows, [path])
    return Conversation(rows, name or path.name, source=path, audio=path)


def transcribe_sides(paths: Sequence[Path], options: SpeechOptions, name: str | None) -> Conversation:
    if options.rttm or options.speakers not in (None, len(paths)):
        raise InputError(
            f"each of the {len(paths)} joined files is one speaker, so --rttm and --speakers don't apply"
        )
    models = Models(options)
    shared, speakers = _names(paths)
    with ExitStack() as cleanup:
        tracks = [mix(decode(path, cleanup)) for path in paths]
        models.recognizer()
        rows = _rows(one_speaker_each(tracks, speakers, models), models)
    _check_not_empty(rows, paths)
    return Conversation(rows, name or shared or "conversation")


def _check_not_empty(rows: Sequence[Utterance], paths: Sequence[Path]) -> None:
    if not any(row.text for row in rows):
        cause = "no words recognized in its speech" if rows else "no speech found in it"
        raise InputError(f"{', '.join(map(str, paths))}: {cause}")


def _names(paths: Sequence[Path]) -> tuple[str, list[str]]:
    """What the file names share and what each adds: "call_ann" and "call_bo" give "call", "ann" and "bo"."""
    if not paths:
        raise InputError("no recordings given")
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError(f"{', '.join(map(str, paths))}: the same file is given for two speakers")
    names = [path.stem for path in paths]
    if len(set(names)) < len(names):
        return "", [str(path) for path in paths]
    prefix = os.path.commonprefix(names)  # noqa: RUF071 (names, not paths)
    cut = max(prefix.rfind(mark) for mark in "_-. ") + 1
    own = [name[cut:] for name in names]
    return (prefix[:cut].rstrip("_-. "), own) if all(own) else ("", names)


def _rows(sides: Sequence[Side], models: Models) -> list[Utterance]:
    rows = [
        _Row(side, speaker, words)
        for side in sides
        for speaker, said in speech_by_speaker(side, models).items()
        for words in _stretches(said)
    ]
    rows.sort(key=lambda row: row.span)
    echoes = set(_echoes(rows))
    return [row.utterance() for index, row in enumerate(rows) if index not in echoes]


def _stretches(words: Sequence[Heard]) -> Iterator[Sequence[Heard]]:
    first = 0
    for last, word in enumerate(words, 1):
        if last == len(words) or words[last].span.start - word.span.end > ROW_PAUSE:
            yield words[first:last]
            first = last


class _Row(NamedTuple):
    side: Side
    speaker: str
    words: Sequence[Heard]

    @property
    def span(self) -> Span:
        return Span(self.words[0].span.start, max(word.span.end for word in self.words))

    def utterance(self) -> Utterance:
        heard = joined(word for word in self.words if word.text)
        words = [Word(text, seconds(start), seconds(end)) for text, (start, end) in heard]
        text = " ".join(word.text for word in words)
        return Utterance(text, self.speaker, seconds(self.span.start), seconds(self.span.end), words)


def _echoes(rows: Sequence[_Row]) -> Iterator[int]:
    """Rows that repeat another side's words as they are said, and more faintly: leaks that got through."""
    said = defaultdict(list)
    for index, row in enumerate(rows):
        for word in row.words:
            said[letters(word.text), word.span.start // ECHO_DELAY].append(index)
    strengths = [(row.side.track.levels[row.span.frames].max(), -i) for i, row in enumerate(rows)]
    for index, row in enumerate(rows):
        repeated = sum(
            any(
                rows[other].side is not row.side and strengths[other] > strengths[index]
                for step in (-1, 0, 1)
                for other in said.get((letters(word.text), word.span.start // ECHO_DELAY + step), ())
            )
            for word in row.words
        )
        if repeated >= max(ECHO_WORDS, len(row.words) / 2):
            yield index
