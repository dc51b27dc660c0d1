"""Which channels carry a sound of their own, and when that sound is speech.

`speech.channels` asks the same of wider frames, and keeps a margin around speech for the recognizer.
Here the edges must be exact, since pauses and durations are measured from them.
"""

from typing import NamedTuple

import numpy as np

from dialact.prosody.arrays import Floats, Mask, Runs, quantile, running_max

PAUSE = 10
"""Frames. A shorter silence is part of the speech."""
FEWEST_VOICED = 3
SAME_SOUND = 0.75
"""Channels whose energies correlate more are ordinary stereo."""

# Decibels.
SILENT = -85
SPEECH_RANGE = 35
ABOVE_NOISE = 6
ALWAYS_SPEECH = 12
"""Sound this close to the loudest counts even with no quieter noise to compare it with."""
ABOVE_LEAK = 8


class Channel(NamedTuple):
    number: int
    """From 0, in the recording."""
    f0: Floats
    """Hz; NaN where unvoiced, and outside speech."""
    rms: Floats
    """Full scale is 1."""
    speech: Mask
    clipped: Mask


def decibels(rms: Floats) -> Floats:
    return np.asarray(20 * np.log10(rms + 1e-6))


def distinct_channels(f0: Floats, rms: Floats, clipped: Mask) -> list[Channel]:
    """From [channel, frame]. Of channels with the same sound, the loudest stands for all."""
    kept = _distinct(rms)
    level = decibels(rms)
    channels = []
    for number in kept:
        audible = level[number] > SILENT
        for other in set(kept) - {number}:
            audible &= level[number] > _leak(level[number], level[other]) + ABOVE_LEAK
        speech = _speech(level[number], ~np.isnan(f0[number]) & audible, audible)
        channels.append(
            Channel(number, np.where(speech, f0[number], np.nan), rms[number], speech, clipped[number])
        )
    return [channel for channel in channels if channel.speech.any()] or channels[:1]


def _distinct(rms: Floats) -> list[int]:
    loudest, *others = np.argsort(-rms.sum(axis=1), kind="stable").tolist()
    kept = [loudest]
    for number in others:
        if rms[number].std() > 0 and all(_correlation(rms[number], rms[k]) < SAME_SOUND for k in kept):
            kept.append(number)
    return sorted(kept)


def _correlation(a: Floats, b: Floats) -> float:
    return float(np.mean((a - a.mean()) * (b - b.mean())) / (a.std() * b.std() + 1e-20))


def _leak(level: Floats, other: Floats) -> Floats:
    """The level at which another channel's sound, or its echo, is expected in this one."""
    loud = other >= quantile(other, 0.99) - ALWAYS_SPEECH
    # A low quantile, since some of those frames hold this channel's own speech too.
    gain = min(quantile((level - other)[loud], 0.4), -ABOVE_LEAK - ALWAYS_SPEECH)
    return running_max(other, 4) + gain


def _speech(level: Floats, voiced: Mask, audible: Mask) -> Mask:
    """Runs of sound above the noise that have some voice in them."""
    if not voiced.any():
        return voiced
    loud, noise = quantile(level[voiced], 0.98), quantile(level[level > SILENT], 0.05)
    margin = np.where(voiced, ABOVE_NOISE / 2, ABOVE_NOISE)
    sounding = audible & (level > (noise + margin).clip(loud - SPEECH_RANGE, loud - ALWAYS_SPEECH))
    runs = Runs.of(sounding).bridged(PAUSE)
    return runs.pick(runs.total(voiced & sounding) >= FEWEST_VOICED).mask(len(level))
