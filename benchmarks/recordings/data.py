"""The recordings, with their reference rows."""

import json
import tempfile
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

import numpy as np
from common import read_sound, read_tsv, write_wav
from faster_whisper.vad import get_speech_timestamps

from dialact.conversation import Utterance, Word

RATE = 16_000
CLIP_SECONDS = 30


@contextmanager
def as_file(pieces):
    """A mono WAV file of these arrays, one after another."""
    with tempfile.TemporaryDirectory() as folder:
        yield write_wav(Path(folder, "mono.wav"), pieces, RATE)


def rows_of(words):
    """A row per run of one speaker's words."""
    runs = [(speaker, [word for _, word in run]) for speaker, run in groupby(words, key=lambda pair: pair[0])]
    return [
        Utterance(" ".join(w.text for w in run), who, run[0].start, run[-1].end, run) for who, run in runs
    ]


def phone_calls(corpora):
    """Name, [channel, sample] and reference rows. For Harper Valley, these are each side's speech."""
    for path in sorted(corpora.glob("spokenwoz_calls/*.flac")):
        words = json.loads(path.with_suffix(".json").read_text())
        yield (
            path.stem,
            read_sound(path, RATE),
            rows_of((w["speaker"], Word(w["word"], w["start"], w["end"])) for w in words),
        )
    sides = [
        read_sound(path, RATE)[0]
        for path in sorted(corpora.glob("harper_valley_calls/0002f70f7386445b_*.flac"))
    ]
    rows = [
        Utterance("", str(number), found["start"] / RATE, found["end"] / RATE)
        for number, side in enumerate(sides)
        for found in get_speech_timestamps(side, min_silence_duration_ms=300, speech_pad_ms=30)
    ]
    length = max(map(len, sides))
    yield "Harper Valley", np.stack([np.pad(side, (0, length - len(side))) for side in sides]), rows


def meeting_clips(corpora):
    """Path, reference sentences with their words, and reference turns."""
    folder = corpora / "ami_clips"
    sentences, words = read_tsv(folder / "sentences.tsv"), read_tsv(folder / "words.tsv")
    turns = [line.split() for line in (folder / "reference.rttm").read_text().splitlines()]
    for path in sorted(folder.glob("*.flac")):
        rows = []
        for s in (s for s in sentences if s["file"] == path.stem):
            own = [
                Word(w["word"], float(w["start"]), float(w["end"]))
                for w in words
                if (w["file"], w["speaker"]) == (path.stem, s["speaker"])
                and float(s["start"]) <= float(w["start"]) < min(float(s["end"]), CLIP_SECONDS)
            ]
            if own:  # the last sentence may run on past the clip
                text = s["text"] if float(s["end"]) <= CLIP_SECONDS else " ".join(w.text for w in own)
                rows.append(Utterance(text, s["speaker"], own[0].start, own[-1].end, own))
        own_turns = [
            Utterance("", t[7], float(t[3]), float(t[3]) + float(t[4])) for t in turns if t[1] == path.stem
        ]
        yield path, rows, own_turns
