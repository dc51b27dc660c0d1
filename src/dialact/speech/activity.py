"""When there is speech, and which of up to three voices it is, ten seconds at a time.

The model is pyannote's segmentation-3.0. Its three voices mean nothing outside their own window.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper.vad import get_vad_model
from numpy.typing import NDArray

from dialact.progress import progress
from dialact.speech.audio import Samples
from dialact.speech.networks import session
from dialact.speech.timeline import FRAME, FRAME_SECONDS, Mask, Span, frames, spans, tidy, widen
from dialact.speech.track import Track

WINDOW = 589
# The model's first frame is centred 495 samples into its input, so the input starts a frame early.
LEAD, TAIL = 1, 2
BATCH = 4
# Each output class is a set of voices: nobody, each one alone, then each pair.
CLASSES = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], bool)
VAD_FRAME = 512
VAD_SUSPICION = 0.3
FAINT, LONGEST_FAINT = 0.1, 1.5


@dataclass(frozen=True)
class Activity:
    """What the model heard in overlapping windows of a track."""

    size: int
    windows: list[Span]
    voices: Mask
    """[window, frame, voice]"""

    def average(self, values: Iterable[NDArray[Any]]) -> Samples:
        """Join each window's [frame, column] into one such array, trusting a window most in its middle."""
        taper = np.hamming(WINDOW).astype(np.float32)[:, None]
        total, weight = None, np.zeros((max(self.size, WINDOW), 1), np.float32)
        for window, value in zip(self.windows, values, strict=True):
            if total is None:
                total = np.zeros((len(weight), value.shape[1]), np.float32)
            total[window.frames] += taper * value
            weight[window.frames] += taper
        assert total is not None
        return np.asarray(total / weight)[: self.size]


def listen(track: Track, model: Path, overlap: int) -> Activity:
    """Run the model so that each frame is in `overlap` windows."""
    last = max(0, track.size - WINDOW)
    windows = [Span(start, start + WINDOW) for start in [*range(0, last, WINDOW // overlap), last]]
    voices = np.zeros((len(windows), WINDOW, 3), bool)
    with progress("finding speech", track.size * FRAME_SECONDS, "s") as advance:
        for first in range(0, len(windows), BATCH):
            batch = [
                track.read(Span(start - LEAD, end + TAIL)) for start, end in windows[first : first + BATCH]
            ]
            samples = np.stack(batch)[:, None]
            # The model scales its input itself, but not enough for a very quiet recording.
            samples /= np.abs(samples).max(axis=2, keepdims=True).clip(min=1e-2)
            scores = session(model).run(None, {"input_values": samples})[0]
            voices[first : first + BATCH] = CLASSES[scores.argmax(axis=2)]
            advance(len(batch) / len(windows) * track.size * FRAME_SECONDS)
    return Activity(track.size, windows, voices)


def speech(track: Track, activity: Activity) -> tuple[Mask, Mask]:
    """Where anyone speaks, by this model and by Silero's; and the brief sounds that only might be speech.

    Each finds short words that the other misses, and each is fooled by music that the other isn't. So where
    one is sure, the other must at least suspect speech.
    """
    anyone = activity.average(voices.any(axis=1, keepdims=True) for voices in activity.voices)[:, 0]
    silero = np.concatenate([_silero(track, block) for block in track.blocks()])
    found = tidy((anyone > 0.5) | ((anyone > 0) & (silero > 0.5)), bridge=0.1, shortest=0.1)
    suspected = widen(silero > VAD_SUSPICION, 0.2)
    for span in spans(found):
        found[span.frames] = suspected[span.frames].any()
    faint = tidy(widen((anyone > FAINT) | (silero > VAD_SUSPICION), 0.05), bridge=0.1, shortest=0)
    for span in spans(faint):
        faint[span.frames] = span.size < frames(LONGEST_FAINT) and not found[span.frames].any()
    return found, faint


def _silero(track: Track, block: Span) -> Samples:
    """Each frame's probability of speech. The detector has a memory, so it starts a little early."""
    heard = Span(block.start - frames(1), block.end + 2)
    samples = track.read(heard)
    samples = samples[: len(samples) // VAD_FRAME * VAD_FRAME]
    scores = get_vad_model()(samples * (0.5 / max(np.abs(samples).max(), 1e-2))).ravel()
    return np.asarray(scores[(np.arange(*block) - heard.start) * FRAME // VAD_FRAME], np.float32)
