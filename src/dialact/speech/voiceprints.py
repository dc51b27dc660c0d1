"""Voiceprints: a vector for a second or two of speech, close to others from the same person."""

from pathlib import Path
from typing import Protocol

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from numpy.lib.stride_tricks import sliding_window_view

from dialact.errors import ModelError, needs_extra
from dialact.speech.audio import Samples
from dialact.speech.networks import session
from dialact.speech.timeline import RATE


class Voiceprinter(Protocol):
    def measure(self, samples: Samples) -> Samples: ...

    def adapt(self, measures: Samples, seconds: Samples) -> Samples:
        """[piece, size] from all the measures of one recording, scaled so that distances compare."""
        ...


class Cepstra:
    """The mean mel cepstrum, in units of how much it moves from sound to sound in this very recording.

    It needs no model, and it hears the microphone and the line along with the voice.
    """

    FFT, HOP, BANDS = 512, 160, 48
    # Coefficient 0 is loudness, which varies more within a speaker than between two.
    COEFFICIENTS = range(1, 24)

    def __init__(self) -> None:
        self._bands = FeatureExtractor.get_mel_filters(RATE, self.FFT, self.BANDS).T
        self._cosines = np.cos(np.pi / self.BANDS * np.outer(np.arange(self.BANDS) + 0.5, self.COEFFICIENTS))

    def measure(self, samples: Samples) -> Samples:
        """The mean of the loud frames, above their covariance."""
        windows = sliding_window_view(samples, self.FFT)[:: self.HOP]
        windows = (windows - windows.mean(axis=1, keepdims=True)) * np.hanning(self.FFT)
        power = np.abs(np.fft.rfft(windows)) ** 2
        energy = power.sum(axis=1)
        bands = power[energy >= np.percentile(energy, 90) / 100] @ self._bands
        cepstra = np.log(bands + 1e-4 * bands.mean() + 1e-12) @ self._cosines
        return np.vstack([cepstra.mean(axis=0), np.cov(cepstra.T, bias=True)]).astype(np.float32)

    def adapt(self, measures: Samples, seconds: Samples) -> Samples:
        variances, axes = np.linalg.eigh(np.average(measures[:, 1:], 0, seconds))
        return np.asarray(measures[:, 0] @ axes / np.sqrt(variances.clip(min=1e-3)), np.float32)


class Embedder:
    """A trained network that reads Kaldi filter banks, as WeSpeaker and 3D-Speaker export them."""

    BANDS = 80

    def __init__(self, model: Path) -> None:
        self._session = session(model)
        self._input, *others = self._session.get_inputs()
        if others or self._input.shape[2:] != [self.BANDS]:
            raise ModelError(f"{model}: not a speaker model that takes [batch, frame, 80] filter banks")

    def measure(self, samples: Samples) -> Samples:
        with needs_extra("speech", "A speaker model"):
            from kaldi_native_fbank import FbankOptions, OnlineFbank

        options = FbankOptions()
        options.frame_opts.dither = 0
        options.mel_opts.num_bins = self.BANDS
        bank = OnlineFbank(options)
        bank.accept_waveform(RATE, samples * 32768)
        bank.input_finished()
        features = np.stack([bank.get_frame(index) for index in range(bank.num_frames_ready)])
        return np.asarray(
            self._session.run(None, {self._input.name: [features - features.mean(axis=0)]})[0][0]
        )

    def adapt(self, measures: Samples, seconds: Samples) -> Samples:
        return np.asarray(measures / np.linalg.norm(measures, axis=1, keepdims=True), np.float32)
