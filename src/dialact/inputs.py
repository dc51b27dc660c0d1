"""From what the user names (files, folders, pairs of speaker and text) to conversations."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeAlias

from dialact import formats, speech
from dialact.conversation import Conversation, Utterance
from dialact.date.agents import with_agent
from dialact.errors import InputError
from dialact.files import STANDARD_INPUT, Input, PathLike, find_inputs, walk
from dialact.formats.document import stem_of

Taggable: TypeAlias = (
    PathLike | Conversation | Iterable[tuple[str | None, str] | str | Utterance | Mapping[str, Any]]
)


@dataclass(frozen=True)
class Reader:
    """How to turn a file into conversations."""

    transcripts: formats.ReadOptions = field(default_factory=formats.ReadOptions)
    recordings: speech.SpeechOptions = field(default_factory=speech.SpeechOptions)
    audio: Path | None = None
    """The recording of a transcript, or a folder with a recording for each, paired by file stem."""
    agent: str | None = None
    """The speaker who is the agent, for models that label only the agent."""
    recognize: bool = True
    """If not, a recording gives its stretches of speech without words."""

    @classmethod
    def of(cls, audio: PathLike | None = None, agent: str | None = None, **options: Any) -> Self:
        """From keywords: `audio`, `agent`, and any field of ReadOptions or SpeechOptions."""
        kinds = formats.ReadOptions, speech.SpeechOptions
        reading, hearing = (
            {f.name: options[f.name] for f in fields(kind) if f.name in options} for kind in kinds
        )
        if unknown := options.keys() - reading.keys() - hearing.keys():
            raise TypeError(f"unknown options: {', '.join(sorted(unknown))}")
        return cls(
            formats.ReadOptions(**reading),
            speech.SpeechOptions(**hearing),
            Path(audio) if audio else None,
            agent,
        )

    def read(self, source: Input) -> list[Conversation]:
        return with_agent(self._read(source), self.agent)

    def join(self, sources: Sequence[Input]) -> Conversation:
        """One conversation from a file per speaker."""
        if all(self._is_recording(source) for source in sources):
            joined = speech.transcribe_sides([source.path for source in sources], self.recordings)
        else:
            joined = formats.join_speakers(side for source in sources for side in self._read(source))
        return with_agent([joined], self.agent)[0]

    def _is_recording(self, source: Input) -> bool:
        return speech.is_recording(source.path) and not self.transcripts.format

    def _read(self, source: Input) -> list[Conversation]:
        if self._is_recording(source) and not self.recognize:
            from dialact.prosody.report import unworded

            return [unworded(*source)]
        if self._is_recording(source):
            return [speech.transcribe(source.path, self.recordings, name=source.name)]
        path = STANDARD_INPUT if str(source.path) == STANDARD_INPUT else source.path
        conversations = formats.read_all(path, self.transcripts, name=source.name)
        if self.audio is None:
            return conversations
        if len(conversations) == 1:
            return [self._with_audio(conversations[0], self._partner(source.name))]
        if not self.audio.is_dir():
            raise InputError(
                f"{source.path}: holds {len(conversations)} conversations, so --audio must be a folder"
            )
        return [self._with_audio(talk, self._partner(talk.name)) for talk in conversations]

    def _with_audio(self, conversation: Conversation, recording: Path) -> Conversation:
        """A lone utterance is all the speech in its recording; other untimed rows must be found in it."""
        if len(conversation) > 1 and all(row.start is None for row in conversation):
            conversation = speech.align(conversation, recording, self.recordings)
        return replace(conversation, audio=recording)

    def _partner(self, name: str) -> Path:
        assert self.audio is not None
        if self.audio.is_file():
            return self.audio
        candidates = self._recordings.get(stem_of(name)) or self._recordings.get(name, [])
        if len(candidates) > 1:
            candidates = [c for c in candidates if Path(c.name).parent == Path(name).parent] or candidates
        if len(candidates) != 1:
            found = (
                f"several recordings ({', '.join(c.name for c in candidates)})"
                if candidates
                else "no recording"
            )
            raise InputError(f"{name}: {self.audio} holds {found} of that name")
        return candidates[0].path

    @cached_property
    def _recordings(self) -> dict[str, list[Input]]:
        assert self.audio is not None
        if not self.audio.is_dir():
            raise InputError(f"{self.audio}: no such file or folder")
        by_stem: dict[str, list[Input]] = {}
        for source in walk(self.audio):
            if speech.is_recording(source.path):
                by_stem.setdefault(source.path.stem, []).append(source)
        return by_stem


def read_all(path: PathLike, reader: Reader | None = None) -> list[Conversation]:
    """Every conversation in a file or folder."""
    reader = reader or Reader()
    sources = find_inputs([path], recordings=reader.audio is None)
    return [conversation for source in sources for conversation in reader.read(source)]


def read_one(path: PathLike, reader: Reader | None = None) -> Conversation:
    conversations = read_all(path, reader)
    if len(conversations) != 1:
        raise InputError(
            f"{path}: holds {len(conversations)} conversations; use dialact.read_all and tag_all"
        )
    return conversations[0]


def as_conversation(talk: Taggable) -> Conversation:
    if isinstance(talk, Conversation):
        return talk
    if isinstance(talk, str | os.PathLike):
        return read_one(talk)
    if hasattr(talk, "columns"):
        conversations = formats.from_frame(talk)
    else:
        rows: list[Any] = [talk] if isinstance(talk, Mapping) else list(talk)
        records = [row for row in rows if isinstance(row, Mapping)]
        if not records or len(records) < len(rows):
            return Conversation([_as_row(row, number) for number, row in enumerate(rows)])
        conversations = formats.from_records(records, "conversation")
    if len(conversations) != 1:
        raise InputError(
            f"the rows hold {len(conversations)} conversations; use dialact.from_frame and tag_all"
        )
    return conversations[0]


def _as_row(row: object, number: int) -> Utterance:
    match row:
        case Utterance():
            return row
        case str(text):
            return Utterance(text)
        case [str() | int() | None as speaker, str(text)]:
            return Utterance(text, None if speaker is None else str(speaker))
    raise InputError(
        f"item {number}: expected (speaker, text), a string or an Utterance, but got {row!r:.60}"
    )
