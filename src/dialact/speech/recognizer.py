"""Whisper on CTranslate2, a step at a time: encode a passage, name its language, write it, time the words."""

import os
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio, get_suppressed_tokens

from dialact.errors import InputError, ModelError
from dialact.parallel import cores
from dialact.speech.audio import Samples
from dialact.speech.gpu import on_gpu
from dialact.speech.pieces import as_pieces, as_written, is_unspaced
from dialact.speech.timeline import RATE

WINDOW_SECONDS = 30
STEPS_PER_SECOND = 50
LEAD_SECONDS = 0.03
"""The decoder turns to a word this long before it begins."""
MAX_TOKENS = 448
MOST_WRITTEN = MAX_TOKENS // 2
"""CTranslate2 stops at half of the length that it is given, and doesn't say so."""
BEAM = 3
VERBATIM = " Um, so, yeah. Mm-hmm. Okay, uh, right."
"""Given as the text so far, it leads Whisper to keep fillers and punctuation."""
# Whisper's own tests for text that loops and for text written over silence.
LOOP_COMPRESSION = 2.4
NO_SPEECH = 0.6
UNSURE = -1.0
LANGUAGE_ODDS = 5
"""How much likelier another language must be than the one spoken so far. Accents alone come close."""


class Sound(NamedTuple):
    encoded: Any
    seconds: float


class Reading(NamedTuple):
    words: list[str]
    confidence: float
    """The mean log probability of a token."""


class Recognizer:
    def __init__(self, folder: Path) -> None:
        try:
            self._whisper = on_gpu(folder) or WhisperModel(
                str(folder), "cpu", compute_type="int8", cpu_threads=_threads()
            )
        except Exception as error:  # the tokenizer raises a bare Exception
            cause = str(error).partition("\n")[0]
            raise ModelError(
                f"{folder}: can't open the recognizer ({cause}); if dialact fetched it, delete it"
            ) from error
        self._model = self._whisper.model
        self._suppressed = get_suppressed_tokens(self._tokenizer("en"), [-1])

    def check_language(self, language: str) -> None:
        if language not in self._whisper.supported_languages:
            raise InputError(f"the recognizer knows no language '{language}': give a code such as 'en'")

    def hear(self, samples: Samples, window: float = WINDOW_SECONDS) -> Sound:
        """Encode up to `window` seconds. A short window is cheaper, and only good for a word or two."""
        padded = np.zeros(round(window * RATE), np.float32)
        padded[: len(samples)] = samples * (0.5 / max(np.abs(samples).max(), 1e-4))
        features = self._whisper.feature_extractor(padded, padding=0)
        return Sound(self._whisper.encode(features), len(samples) / RATE)

    def language(self, sound: Sound, so_far: str) -> str:
        if not self._model.is_multilingual:
            return "en"
        odds = {token[2:-2]: p for token, p in self._model.detect_language(sound.encoded)[0]}
        best: str = max(odds, key=odds.__getitem__)
        return best if odds[best] > LANGUAGE_ODDS * odds[so_far] else so_far

    def read(self, sound: Sound, language: str, *, verbatim: bool = True) -> Reading:
        """What was said; no words if the model doubts that anything was, loops, or runs out of room."""
        tokenizer = self._tokenizer(language)
        budget = round(10 + 12 * sound.seconds)  # faster than anyone speaks
        for style, no_repeats in ((VERBATIM if verbatim and language == "en" else "", 0), ("", 4)):
            prompt = self._whisper.get_prompt(tokenizer, tokenizer.encode(style), without_timestamps=True)
            result = self._model.generate(
                sound.encoded,
                [prompt],
                max_length=2 * min(MOST_WRITTEN, len(prompt) + budget),
                suppress_tokens=self._suppressed,
                return_scores=True,
                return_no_speech_prob=True,
                beam_size=BEAM,
                no_repeat_ngram_size=no_repeats,
            )[0]
            tokens = result.sequences_ids[0]
            text = tokenizer.decode(tokens)
            confidence = result.scores[0] * len(tokens) / (len(tokens) + 1)
            if result.no_speech_prob > NO_SPEECH and confidence < UNSURE:
                break
            if len(tokens) < budget and get_compression_ratio(text) < LOOP_COMPRESSION:
                if len(tokens) >= MOST_WRITTEN:
                    break
                return Reading(_words(text, tokenizer), confidence)
        return Reading([], -np.inf)

    def time(self, sound: Sound, language: str, words: Sequence[str]) -> list[tuple[float, float]]:
        """Each word's start and end in seconds, from where the decoder listens as it writes that word."""
        tokenizer = self._tokenizer(language)
        pieces = [tokenizer.encode(as_written(word)) for word in words]
        tokens = [token for piece in pieces for token in piece]
        if not 0 < len(tokens) <= MAX_TOKENS - len(tokenizer.sot_sequence) - 2:
            return []
        mel_frames = max(16, round(sound.seconds * 2 * STEPS_PER_SECOND))
        result = self._model.align(sound.encoded, tokenizer.sot_sequence, [tokens], mel_frames)[0]
        places, steps = np.array(result.alignments).T
        reached = np.searchsorted(places, np.cumsum([0, *map(len, pieces)])).clip(max=len(steps) - 1)
        return list(pairwise((steps[reached] / STEPS_PER_SECOND + LEAD_SECONDS).tolist()))

    def _tokenizer(self, language: str) -> Any:
        return Tokenizer(self._whisper.hf_tokenizer, self._model.is_multilingual, "transcribe", language)


@cache
def load(folder: Path) -> Recognizer:
    return Recognizer(folder)


def _words(text: str, tokenizer: Any) -> list[str]:
    """Split at spaces, and drop the dashes and dots that stand alone."""
    words = []
    for word in text.split():
        if is_unspaced(word):
            words += as_pieces(tokenizer.split_tokens_on_unicode(tokenizer.encode(word))[0])
        elif any(map(str.isalnum, word)):
            words.append(word)
    return words


def _threads() -> int:
    """0 leaves the choice to OMP_NUM_THREADS. CTranslate2's own default of 4 is slow on fewer cores."""
    if "OMP_NUM_THREADS" in os.environ:
        return 0
    return min(cores(), 8)
