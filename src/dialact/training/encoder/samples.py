"""A labelled conversation as people, recognizers and caption tools would deliver it.

Each pass over the data draws a new style, so that one model serves them all.
"""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from numpy.typing import NDArray

from dialact.conversation import Conversation, Word
from dialact.schemes import Scheme
from dialact.sources.encoder.spelling import spell
from dialact.tagger.layout import Row
from dialact.training.encoder import styles
from dialact.training.encoder.rows import in_rows, row_style
from dialact.training.encoder.styles import Token
from dialact.words import words_of

_spelling = functools.cache(spell)


@dataclass(frozen=True)
class Chances:
    """The chance of each change, for one conversation in one pass."""

    undashed: float = 0.5
    """Without the "--" where a sentence runs on, which few transcripts have."""
    timed: float = 0.25
    fluent: float = 0.3
    """Without fillers and repeats, and punctuated for reading."""
    unpunctuated: float = 0.15
    misheard: float = 0.67
    given: float = 0.3
    """Each row is one utterance."""
    anonymous: float = 0.08
    wordless: float = 0.0
    """With some short utterances heard and timed, but not written down."""
    skipped: float = 0.0


def own_acts(conversation: Conversation, scheme: Scheme) -> NDArray[np.float32]:
    """A row for each utterance, with 1 for its act. Without an act, it is all 0 and teaches nothing."""
    beliefs = np.zeros((len(conversation), len(scheme)), dtype=np.float32)
    for belief, utterance in zip(beliefs, conversation, strict=True):
        if utterance.act is not None:
            belief[scheme.index[utterance.act]] = 1
    return beliefs


class Sample:
    """A labelled conversation, ready to be restyled many times.

    `beliefs` has a probability for each utterance and act. By default it is 1 for the utterance's own act.
    A row with 1 for several acts says that it is one of them.
    """

    def __init__(
        self,
        conversation: Conversation,
        scheme: Scheme,
        chances: Chances | None = None,
        beliefs: NDArray[np.float32] | None = None,
    ) -> None:
        self._utterances, self._scheme = conversation.utterances, scheme
        self.chances = chances or Chances()
        self.beliefs = own_acts(conversation, scheme) if beliefs is None else beliefs
        self.groups = [scheme.group(utterance.act) for utterance in conversation]
        pieces = (
            [(int(piece.id or 0), piece) for piece in conversation.pieces]
            if conversation.pieces
            else enumerate(conversation)
        )
        words = [
            (word, piece.speaker, index) for index, piece in pieces for word in words_of(piece) or [Word("")]
        ]
        self._tokens = [(*_spelling(w.text), w.start, w.end, speaker, index) for w, speaker, index in words]
        self._undashed = [_spelling(word.text.replace("--", ""))[1] for word, *_ in words]
        self._timed = any(utterance.words for utterance in conversation)
        self._punctuated = any(mark in styles.SENTENCE_ENDS for _, mark, *_ in self._tokens)

    @property
    def words(self) -> list[str]:
        return [word for word, *_ in self._tokens]

    def excerpts(self, share: float, rng: Random) -> Iterator["Sample"]:
        """One to three utterances without their context, as people try a model, from this share of places.

        Each pass sees a quarter of them.
        """
        chances = replace(self.chances, skipped=0.75)
        for first in range(len(self._utterances)):
            if rng.random() < share:
                part = slice(first, first + rng.choice([1, 1, 2, 3]))
                yield Sample(Conversation(self._utterances[part]), self._scheme, chances, self.beliefs[part])

    def draw(self, rng: Random) -> tuple[list[Row], list[int]]:
        """Rows in a random style, and the utterance of each of their words."""
        if rng.random() < self.chances.skipped:
            return [], []
        tokens = [Token(*fields) for fields in self._tokens]
        if rng.random() < self.chances.undashed:
            for token, mark in zip(tokens, self._undashed, strict=True):
                token.mark = mark
        timed = self._timed and rng.random() < self.chances.timed
        tokens = styles.with_times(tokens, rng) if timed else styles.without_times(tokens)
        if not tokens:
            return [], []
        if rng.random() < self.chances.fluent:
            tokens = styles.fluent(tokens, self.groups, rng)
            if self._punctuated:
                styles.edit_punctuation(tokens, self.groups, rng)
        if self._punctuated and rng.random() < self.chances.unpunctuated:
            styles.drop_punctuation(tokens, rng)
        if rng.random() < self.chances.misheard:
            styles.hide_words(tokens, rng)
        if timed and rng.random() < self.chances.wordless:
            tokens = styles.lose_short_utterances(tokens, rng)

        given = rng.random() < self.chances.given
        anonymous = rng.random() < self.chances.anonymous
        if given or anonymous:
            tokens.sort(key=lambda token: token.utterance)
        elif timed and rng.random() < 0.6:
            tokens.sort(key=lambda token: token.speaker or "")  # each side is recognized alone
        cut = row_style(rng, given=given, timed=timed)
        groups = list(in_rows(tokens, cut, by_speaker=not anonymous or rng.random() < 0.5))
        rows = [
            Row(None if anonymous else group[0].speaker, [token.written() for token in group], fixed=given)
            for group in groups
        ]
        return rows, [token.utterance for token in tokens]
