"""From a recording's channels to sides: the tracks that hold speech, and who speaks when on each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from dialact.errors import InputError
from dialact.formats.document import Document, at
from dialact.formats.nist import read_rttm
from dialact.speech import activity, channels, speakers
from dialact.speech.audio import SPEAKER_NAMES
from dialact.speech.models import Models
from dialact.speech.timeline import Mask, frames, peaks, seconds, tidy
from dialact.speech.track import Track, mix

LEAST_SPEECH = 0.2
"""Seconds. A channel with less has nobody on it."""
PAUSE_DEPTH = 30
"""Decibels below the speech around it."""


@dataclass(frozen=True)
class Side:
    track: Track
    speech: Mask
    speakers: dict[str, Mask]
    """Each one's speech, with the faint sounds that may be theirs too."""

    @cached_property
    def sound(self) -> Mask:
        """The speech without the short pauses in it."""
        levels, anyone = self.track.levels, np.logical_or.reduce([self.speech, *self.speakers.values()])
        return tidy(anyone & (levels > peaks(levels, 1, 1) - PAUSE_DEPTH), bridge=0.2, shortest=0.05)


def find_sides(recording: Sequence[Track], models: Models) -> list[Side]:
    """A side per channel where each has a speaker of its own, else one side with all the speakers."""
    tracks, count = channels.sides(recording), models.options.speakers
    if len(tracks) > 1:
        found = one_speaker_each(tracks, SPEAKER_NAMES, models)
        if not found or (len(found) > 1 and count in (None, len(found))):
            return found
        tracks = [side.track for side in found]
    track = mix(tracks)
    heard = activity.listen(track, models.segmentation(), speakers.OVERLAP)
    speech, faint = activity.speech(track, heard)
    masks = speakers.diarize(track, heard, speech, faint, models.voiceprinter(), count)
    return [Side(track, speech, dict(zip(SPEAKER_NAMES, masks, strict=False)))]


def one_speaker_each(tracks: Sequence[Track], names: Sequence[str], models: Models) -> list[Side]:
    found = []
    for track, name in zip(tracks, names, strict=False):
        speech, faint = activity.speech(track, activity.listen(track, models.segmentation(), overlap=2))
        own = channels.own_sound(track, [other for other in tracks if other is not track])
        speech &= tidy(speech & own, bridge=0.3, shortest=0.1)
        if speech.sum() >= frames(LEAST_SPEECH):
            found.append(Side(track, speech, {name: speech | (faint & own)}))
    return found


def side_from_rttm(recording: Sequence[Track], rttm: Path, name: str) -> Side:
    """The speakers that an RTTM file, or a folder of them, gives for the recording of that name."""
    if rttm.is_dir():
        rttm /= f"{name}.rttm"
    track = mix(recording)
    masks: defaultdict[str, Mask] = defaultdict(lambda: np.zeros(track.size, bool))
    with at(rttm):
        recordings = read_rttm(Document.open(rttm))
        turns = next(iter(recordings.values())) if len(recordings) == 1 else recordings.get(name)
        if not turns:
            raise InputError(f"has no turns for the recording '{name}'")
        for turn in turns:
            masks[turn.text][frames(turn.start) : frames(turn.end)] = True
        speech = np.logical_or.reduce(list(masks.values()))
        if not speech.any():
            raise InputError(f"has no turn within the {seconds(track.size):.0f} s of the recording")
    return Side(track, speech, dict(masks))
