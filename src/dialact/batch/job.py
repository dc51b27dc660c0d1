"""What to do with each input. Another process can do the same, if the job has its model by name."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from dialact.conversation import Conversation
from dialact.errors import DialactError, InputError
from dialact.files import Input
from dialact.inputs import Reader
from dialact.tagger.folder import load
from dialact.tagger.locate import DEFAULT
from dialact.tagger.tagger import Tagger


class Outcome(NamedTuple):
    source: Input
    conversations: Sequence[Conversation] = ()
    error: DialactError | None = None
    as_read: bool = False
    """Whether the acts are the input's own."""


@dataclass(frozen=True)
class Job:
    """Its repr holds every option that bears on the results, apart from the model."""

    model: str | Path | Tagger = field(default=DEFAULT, repr=False)
    reader: Reader = field(default_factory=Reader)
    keep_segments: bool = False
    any_language: bool = False
    keep_acts: bool = False
    """Leave an input that already has acts as it is."""
    threads: int | None = field(default=None, repr=False)

    @cached_property
    def tagger(self) -> Tagger:
        return self.model if isinstance(self.model, Tagger) else load(self.model, threads=self.threads)

    @cached_property
    def _reader(self) -> Reader:
        return replace(self.reader, recognize=self.tagger.reads_words)

    def load_model(self) -> Tagger:
        """Before the first input: a model that won't load is no fault of an input."""
        return self.tagger

    def read(self, source: Input) -> list[Conversation]:
        return self._reader.read(source)

    def tag(self, conversations: Sequence[Conversation]) -> list[Conversation]:
        keep_segments, any_language = self.keep_segments, self.any_language
        return list(
            self.tagger.tag_all(conversations, keep_segments=keep_segments, any_language=any_language)
        )

    def run(self, source: Input) -> Outcome:
        try:
            conversations = self.read(source)
            if self.keep_acts and has_acts(conversations):
                return Outcome(source, conversations, as_read=True)
            return Outcome(source, self.tag(conversations))
        except DialactError as error:
            return Outcome(source, error=error)
        except Exception as error:  # one strange file must not cost the thousands after it
            cause = " ".join(f"{type(error).__name__}: {error}".split())
            return Outcome(source, error=InputError(f"{source.path}: failed unexpectedly ({cause})"))


def has_acts(conversations: Sequence[Conversation]) -> bool:
    return any(utterance.act is not None for talk in conversations for utterance in talk)
