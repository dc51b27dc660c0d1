"""Cutting words into rows: turns, chat messages, captions, stretches of speech, or the true utterances."""

from collections.abc import Callable, Iterator
from random import Random

from dialact.tagger.layout import STRETCH_PAUSE
from dialact.training.encoder.styles import SENTENCE_ENDS, Token

Cut = Callable[[list[Token], Token], bool]
"""Whether a row that holds these tokens ends before this one."""


def row_style(rng: Random, *, given: bool, timed: bool) -> Cut:
    style = _given if given else _pauses if timed and rng.random() < 0.8 else rng.choice(_ROW_STYLES)
    return style(rng)


def in_rows(tokens: list[Token], cut: Cut, *, by_speaker: bool) -> Iterator[list[Token]]:
    row: list[Token] = []
    for token in tokens:
        if row and ((by_speaker and token.speaker != row[-1].speaker) or cut(row, token)):
            yield row
            row = []
        row.append(token)
    if row:
        yield row


def _given(rng: Random) -> Cut:
    return lambda row, token: token.utterance != row[-1].utterance


def _turns(rng: Random) -> Cut:
    return lambda row, token: False


def _messages(rng: Random) -> Cut:
    share = rng.uniform(0.2, 1.2)
    return lambda row, token: token.utterance != row[-1].utterance and rng.random() < share


def _captions(rng: Random) -> Cut:
    width, at_stops = rng.randint(5, 25), rng.random() < 0.5
    return lambda row, token: len(row) >= width or (at_stops and row[-1].mark in SENTENCE_ENDS)


def _pauses(rng: Random) -> Cut:
    pause = rng.choice([STRETCH_PAUSE, rng.uniform(0.3, 1.5)])
    return lambda row, token: (token.start or 0) - (row[-1].end or 0) > pause


_ROW_STYLES = [*[_turns] * 7, _messages, _captions, _captions]
