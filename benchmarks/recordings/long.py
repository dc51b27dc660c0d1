"""Memory, and the speakers' names, over hours of sound."""

import resource
from functools import cache
from itertools import pairwise
from unittest import mock

import numpy as np

from dialact import speech
from dialact.conversation import Utterance
from dialact.speech import recognizer
from recordings.data import RATE, as_file, phone_calls
from recordings.scoring import TICKS, attribution, percent, timeline


class Skimming(recognizer.Recognizer):
    """Recognizes one passage in twenty, and fills the others with three placeholder words a second."""

    turn = -1

    def hear(self, samples, *window):
        self.turn += 1
        return (
            super().hear(samples, *window)
            if self.turn % 20 == 0
            else recognizer.Sound(None, len(samples) / RATE)
        )

    def language(self, sound, so_far):
        return so_far

    def read(self, sound, language, **style):
        if sound.encoded is None:
            return recognizer.Reading(["placeholder."] * round(3 * sound.seconds), 0.0)
        return super().read(sound, language, **style)

    def time(self, sound, language, words):
        if sound.encoded is None:
            return list(pairwise(np.linspace(0, sound.seconds, len(words) + 1)))
        return super().time(sound, language, words)


def long(corpora, options, hours=3):
    """Two calls, so four voices, take turns for hours at random gains."""
    chosen = [call for call in phone_calls(corpora) if call[0] in ("SNG0480", "Harper Valley")]
    random, reference, clock = np.random.default_rng(0), [], 0.0

    def pieces():
        nonlocal clock
        while clock < hours * 3600:
            name, samples, rows = chosen[random.integers(len(chosen))]
            reference.extend(Utterance("", name + u.speaker, clock + u.start, clock + u.end) for u in rows)
            mono = random.uniform(0.3, 0.7, 2) @ samples
            mono = np.pad(mono, (0, random.integers(RATE)))
            clock += len(mono) / RATE
            yield mono + 1e-4 * random.standard_normal(len(mono))

    with as_file(pieces()) as path, mock.patch.object(recognizer, "load", cache(Skimming)):
        found = speech.transcribe(path, options)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{clock / 3600:.2f} hours, {len(found)} rows, {len(found.speakers)} speakers, {megabytes:.0f} MB")
    right, given = timeline(reference, clock), timeline(found, clock)
    print(f"right speaker, with one pairing of names throughout: {percent(attribution(right, given))}")
    for hour in range(hours):
        part = slice(hour * 3600 * TICKS, (hour + 1) * 3600 * TICKS)
        print(f"  hour {hour + 1}, paired alone: {percent(attribution(right[:, part], given[:, part]))}")
