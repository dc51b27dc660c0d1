"""Speakers, words and speed on phone calls, in mono and in stereo."""

from collections import Counter, defaultdict

import numpy as np
from common import Stopwatch

import dialact
from dialact import speech
from dialact.prosody.features import features
from recordings.data import RATE, as_file, phone_calls
from recordings.scoring import TICKS, attribution, percent, timeline, word_errors


def sounding(reference, samples):
    """The reference without its pauses: the ticks within 35 dB of the peak of the speaker's own channel."""
    ticks = reference.shape[1]
    padded = np.pad(samples, ((0, 0), (0, RATE)))[:, : ticks * RATE // TICKS]
    levels = 10 * np.log10(padded.reshape(2, ticks, -1).var(axis=2) + 1e-10)
    loud = levels > np.percentile(levels, 99, axis=1, keepdims=True) - 35
    return np.array([talk & max(loud, key=lambda channel: channel[talk].mean()) for talk in reference])


def calls(corpora, options):
    tagger, totals, spent = dialact.load(), defaultdict(int), defaultdict(Stopwatch)
    speech.download_models(options)
    for name, samples, reference in phone_calls(corpora):
        length = samples.shape[1] / RATE
        right = timeline(reference, length)
        with as_file([samples.mean(axis=0)]) as mono:
            versions = {"mono": mono, "stereo": corpora / f"spokenwoz_calls/{name}.flac"}
            for kind in versions if reference[0].words else ["mono"]:
                with spent[kind, "speech"]:
                    heard = speech.transcribe(versions[kind], options)
                with spent[kind, "tagging"]:
                    tagged = tagger.tag(heard)
                    features(tagged)
                counts = attribution(sounding(right, samples), timeline(heard, length))
                totals[kind, "seconds"] += length
                totals[kind, "sounding"] += counts
                totals[kind, "with pauses"] += attribution(right, timeline(heard, length))
                totals[kind, "words"] += word_errors(reference, heard) if reference[0].words else 0
                asked = dict(Counter(u.speaker for u in tagged if u.group == "question"))
                print(f"{name}, {kind}: {heard.speakers}, {percent(counts[::2])} right, questions {asked}")
    for kind in ("mono", "stereo"):
        hearing, tagging = spent[kind, "speech"], spent[kind, "tagging"]
        whole = np.array([hearing.wall + tagging.wall, hearing.cpu + tagging.cpu])
        wall, cpu = totals[kind, "seconds"] / whole
        print(f"{kind}: {totals[kind, 'seconds']:.0f} s; word error {percent(totals[kind, 'words'])}")
        for basis in ("sounding", "with pauses"):
            counts = totals[kind, basis]
            print(f"  right speaker, {basis}: {percent(counts[::2])} of all, {percent(counts)} of that found")
        share = percent([tagging.cpu, whole[1]])
        print(f"  {wall:.1f}x real time, {cpu:.1f}x by CPU time, of which tagging and prosody {share}")
