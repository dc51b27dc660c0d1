"""Rewriting the words, punctuation and times of a transcript, as editors and recognizers do."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from random import Random

from dialact.conversation import Word
from dialact.sources.encoder.spelling import NOISE, Mark

SENTENCE_ENDS = (Mark.STOP, Mark.QUESTION)
_FILLERS = {"uh", "um"}
_WRITTEN = dict(zip(Mark, ["", ",", ".", "?", "-", "..."], strict=True))


@dataclass(slots=True)
class Token:
    """A word that remembers which utterance it belongs to."""

    word: str
    mark: Mark
    start: float | None
    end: float | None
    speaker: str | None
    utterance: int

    def written(self) -> Word:
        return Word(self.word + _WRITTEN[self.mark], self.start, self.end)


def fluent(tokens: list[Token], groups: Sequence[str | None], rng: Random) -> list[Token]:
    """Drop what editors and Whisper leave out: fillers, repeats, noises and many backchannels."""
    lost = rng.choice([0, 0.5, 0.9])
    dropped = {i for i, group in enumerate(groups) if group == "backchannel" and rng.random() < lost}
    kept: list[Token] = []
    for _, run in groupby(tokens, key=lambda token: token.utterance):
        piece = list(run)
        if piece[0].utterance in dropped:
            continue
        said: list[Token] = []
        for token in piece:
            if token.word not in _FILLERS and token.word != NOISE and token.mark != Mark.CUT_OFF:
                said.append(token)
                for size in (1, 2, 3):
                    words = [token.word for token in said[-2 * size :]]
                    if words[:size] == words[size:]:
                        del said[-2 * size : -size]
        if said and piece[-1].mark in SENTENCE_ENDS:
            said[-1].mark = piece[-1].mark
        kept += said
    return kept or tokens


def edit_punctuation(tokens: list[Token], groups: Sequence[str | None], rng: Random) -> None:
    """Punctuate as for reading: fewer commas, full sentences, and dots where talk breaks off."""
    commas, stops, trails, breaths = rng.random(), rng.random(), rng.random() * 0.8, rng.random() * 0.03
    last = {token.utterance: token for token in tokens}
    for token, after in pairwise([*tokens, tokens[-1]]):
        turn_ends = after.speaker != token.speaker
        if last[token.utterance] is not token:
            if (token.mark == Mark.COMMA and rng.random() < 0.05) or (
                turn_ends and rng.random() < trails / 2
            ):
                token.mark = Mark.TRAILING
            elif token.mark == Mark.COMMA and rng.random() > commas:
                token.mark = Mark.NONE
            elif token.mark == Mark.NONE and rng.random() < breaths:
                token.mark = Mark.COMMA
        elif groups[token.utterance] == "incomplete" and rng.random() < trails:
            token.mark = Mark.TRAILING
        elif token.mark in (Mark.NONE, Mark.COMMA) and (turn_ends or rng.random() < stops):
            token.mark = Mark.QUESTION if groups[token.utterance] == "question" else Mark.STOP


def without_times(tokens: list[Token]) -> list[Token]:
    for token in tokens:
        token.start = token.end = None
    return tokens


def with_times(tokens: list[Token], rng: Random) -> list[Token]:
    """Keep only timed words (a missing time gives the act away), and sometimes blur them like Whisper."""
    tokens = [token for token in tokens if token.start is not None]
    if rng.random() < 0.3:
        swallowed = rng.uniform(0.05, 0.4)
        latest: dict[str | None, float] = {}
        for token in tokens:
            assert token.start is not None and token.end is not None
            previous_end = latest.get(token.speaker, -1.0)
            token.start = (
                previous_end if token.start - previous_end < swallowed else token.start + rng.gauss(0, 0.05)
            )
            token.end = latest[token.speaker] = max(token.start, token.end + rng.gauss(0, 0.04))
    return tokens


def drop_punctuation(tokens: list[Token], rng: Random) -> None:
    """Lose all punctuation, or much of it as in chat and poor captions."""
    kept = rng.choice([0, 0, 0.3, 0.7])
    for token in tokens:
        if rng.random() >= kept:
            token.mark = Mark.NONE


def hide_words(tokens: list[Token], rng: Random) -> None:
    """Swap a few words inside utterances for others, as a recognizer's errors and unseen topics do."""
    for _ in range(int(len(tokens) * rng.choice([0.02, 0.06])) if len(tokens) > 2 else 0):
        index = rng.randrange(1, len(tokens) - 1)
        if tokens[index - 1].utterance == tokens[index + 1].utterance:
            tokens[index].word = rng.choice(tokens).word


def lose_short_utterances(tokens: list[Token], rng: Random) -> list[Token]:
    """Leave one sound for a few words, as when a recognizer misses them under another voice."""
    sizes, kept = Counter(token.utterance for token in tokens), []
    for utterance, run in groupby(tokens, key=lambda token: token.utterance):
        piece = list(run)
        if sizes[utterance] <= 3 and rng.random() < 0.3:
            piece = [replace(piece[0], word=NOISE, mark=Mark.NONE, end=piece[-1].end)]
        kept += piece
    return kept
