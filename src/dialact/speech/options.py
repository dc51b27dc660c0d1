"""What a user can choose about recordings."""

from dataclasses import dataclass
from pathlib import Path

from dialact.errors import InputError

MAX_SPEAKERS = 20


@dataclass(frozen=True, slots=True)
class SpeechOptions:
    """How to get from a recording to words. None means the default, or "find out"."""

    asr: str | Path | None = None
    """A Whisper size such as "small", a Hugging Face repository, or a folder. The default is "base"."""
    language: str | None = None
    """A code such as "en"."""
    speakers: int | None = None
    """How many people speak."""
    rttm: str | Path | None = None
    """Who speaks when: an RTTM file, or a folder with one named after each recording."""
    voices: str | Path | None = None
    """A speaker embedding model: an ONNX file, or "owner/repository/file.onnx" on Hugging Face."""
    models: str | Path | None = None
    """The folder that holds the speech models, or receives them."""

    def __post_init__(self) -> None:
        if self.language:  # "EN" and "en-US" are "en" to the recognizer
            object.__setattr__(self, "language", self.language.lower().replace("_", "-").partition("-")[0])
        if self.speakers is not None and not 1 <= self.speakers <= MAX_SPEAKERS:
            raise InputError(f"the number of speakers must be from 1 to {MAX_SPEAKERS}, not {self.speakers}")
        if self.speakers and self.rttm:
            raise InputError("give the number of speakers or an RTTM file, not both")
