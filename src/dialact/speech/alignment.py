"""Timing a transcript's own words from its recording.

The recording is recognized, and the words that both texts share say which passage holds each written word.
The recognizer is then made to write the transcript's words over that passage, and gives their times.
"""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from dialact.conversation import Conversation, Utterance, Word
from dialact.errors import InputError
from dialact.progress import progress
from dialact.speech import channels
from dialact.speech.audio import SPEAKER_NAMES
from dialact.speech.models import Models
from dialact.speech.options import SpeechOptions
from dialact.speech.passages import Heard
from dialact.speech.recognition import Recognized, recognize
from dialact.speech.sides import Side, one_speaker_each
from dialact.speech.timeline import seconds
from dialact.speech.track import decode, mix
from dialact.words import letters, split

LEAST_MATCH = 0.3
SMALL_GAP = 40
"""Between anchors, single words are matched too if neither text has more than this many."""
SURPLUS = 3
WORDS_PER_SECOND = 5

log = logging.getLogger("dialact")


class _Written(NamedTuple):
    text: str
    row: int
    place: int


def align(conversation: Conversation, path: Path, options: SpeechOptions) -> Conversation:
    models = Models(options)
    words = [[Word(text) for text in split(row.text)] for row in conversation]
    matched = 0
    with ExitStack() as cleanup:
        tracks = channels.sides(decode(path, cleanup))
        if len(conversation.speakers) < len(tracks):
            tracks = [mix(tracks)]
        sides = one_speaker_each(tracks, SPEAKER_NAMES, models)
        heard = [(side, recognize(side, models)) for side in sides]
        if not heard:
            raise InputError(f"{path}: no speech found in it")
        scripts = _scripts(conversation, [_texts(results) for _, results in heard])
        for (side, results), script in zip(heard, scripts, strict=True):
            anchors = _anchors([letters(word.text) for word in script], _texts(results))
            matched += len(anchors)
            for written, word in _timed(script, anchors, side, results, models):
                words[written.row][written.place] = word
    total = sum(map(len, words))
    origin = conversation.source or conversation.name
    if matched < LEAST_MATCH * total:
        raise InputError(
            f"{origin}: doesn't match {path}: only {matched} of its {total} words were heard there"
        )
    rows = [_with_times(row, own) for row, own in zip(conversation, words, strict=True)]
    if missing := sum(row.start is None for row in rows):
        log.warning(
            "%s: %d of %d rows were not found in %s, and have no times", origin, missing, len(rows), path
        )
    return replace(conversation, utterances=rows, audio=path)


def _with_times(row: Utterance, words: list[Word]) -> Utterance:
    timed = [word for word in words if word.start is not None]
    if row.start is not None or not timed:
        return row
    return replace(row, start=timed[0].start, end=timed[-1].end, words=words)


def _texts(results: Sequence[Recognized]) -> list[str]:
    return [letters(word.text) for result in results for word in result.words]


def _scripts(conversation: Conversation, heard: Sequence[list[str]]) -> list[list[_Written]]:
    """The written words of each side. A speaker is on the side where most of their words were heard."""
    by_speaker: defaultdict[str | None, list[_Written]] = defaultdict(list)
    for number, row in enumerate(conversation):
        by_speaker[row.speaker] += [_Written(text, number, i) for i, text in enumerate(split(row.text))]
    scripts: list[list[_Written]] = [[] for _ in heard]
    for script in by_speaker.values():
        texts = [letters(word.text) for word in script]
        matches = [len(_anchors(texts, side)) for side in heard] if len(heard) > 1 else [0]
        scripts[matches.index(max(matches))] += script
    return [sorted(script, key=lambda word: (word.row, word.place)) for script in scripts]


def _anchors(ours: list[str], theirs: list[str]) -> list[tuple[int, int]]:
    """Pairs of places that hold the same word. Word pairs go first: they are rarer, so surer and faster."""
    anchors: list[tuple[int, int]] = []
    i = j = 0
    *blocks, _ = SequenceMatcher(
        None, list(pairwise(ours)), list(pairwise(theirs)), False
    ).get_matching_blocks()
    for a, b, size in [*blocks, (len(ours), len(theirs), -1)]:
        if max(a - i, b - j) <= SMALL_GAP:
            singles = SequenceMatcher(None, ours[i:a], theirs[j:b], False).get_matching_blocks()
            anchors += [(i + x + k, j + y + k) for x, y, length in singles for k in range(length)]
        anchors += [(a + k, b + k) for k in range(size + 1) if a + k >= i and b + k >= j]
        i, j = a + size + 1, b + size + 1
    return anchors


def _timed(
    script: Sequence[_Written],
    anchors: list[tuple[int, int]],
    side: Side,
    results: Sequence[Recognized],
    models: Models,
) -> Iterator[tuple[_Written, Word]]:
    if not anchors:
        return
    heard = [word for result in results for word in result.words]
    homes = [number for number, result in enumerate(results) for _ in result.words]
    lines = defaultdict(list)
    for entry, place in _merged(script, heard, anchors, side):
        lines[homes[place]].append(entry)
    recognizer = models.recognizer()
    with progress("aligning", len(lines), "passage") as advance:
        for number, entries in lines.items():
            passage, language, _ = results[number]
            texts = [entry.text for entry in entries]
            times = recognizer.time(recognizer.hear(passage.samples()), language, texts)
            for entry, (text, span) in zip(entries, passage.place(texts, times, side.sound), strict=False):
                if isinstance(entry, _Written):
                    yield entry, Word(text, seconds(span.start), seconds(span.end))
            advance(1)


def _merged(
    script: Sequence[_Written], heard: Sequence[Heard], anchors: list[tuple[int, int]], side: Side
) -> Iterator[tuple[_Written | Heard, int]]:
    """All that was said, each with the place of a recognized word near it.

    Recognized words stand in for talk that the transcript leaves out. Written words are left out where the
    recording has no room for them.
    """
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *anchors, (len(script), len(heard))]):
        gap = script[i + 1 : next_i]
        ending = [word for word in gap if i >= 0 and word.row == script[i].row]
        start = heard[j].span.end if j >= 0 else 0
        end = heard[next_j].span.start if next_j < len(heard) else side.track.size
        if len(gap) > SURPLUS + WORDS_PER_SECOND * seconds(side.speech[start:end].sum()):
            gap = ending = []
        entries: list[_Written | Heard] = list(gap)
        unwritten = next_j - j - 1 - len(gap)
        if unwritten >= SURPLUS:
            entries[len(ending) : len(ending)] = heard[j + 1 + len(ending) :][:unwritten]
        for index, entry in enumerate(entries):
            if next_j - j > 1:
                yield entry, j + 1 + index * (next_j - j - 1) // len(entries)
            else:
                yield entry, j if index < len(ending) or next_j == len(heard) else next_j
        if next_i < len(script):
            yield script[next_i], next_j
