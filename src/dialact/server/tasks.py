"""What a worker does for a request. Parsing and writing happen here too, away from the live streams."""

import functools
import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from logging.handlers import BufferingHandler
from typing import NamedTuple

from pydantic import TypeAdapter

from dialact import formats, speech
from dialact.batch.job import Job, Outcome
from dialact.batch.survey import analyses
from dialact.conversation import Conversation
from dialact.date.agents import with_agent
from dialact.errors import InputError, OutputError
from dialact.files import Input
from dialact.formats.records import to_records
from dialact.formats.values import to_json
from dialact.inputs import Reader
from dialact.report.html import render
from dialact.server.refusals import parsed
from dialact.server.schemas import FileChoices, OutputChoices, Transcript
from dialact.server.settings import Settings
from dialact.server.uploads import check_recording, check_transcript
from dialact.tagger.folder import load
from dialact.tagger.tagger import Tagger

_loaded = functools.cache(load)
log = logging.getLogger("dialact")


class Files(NamedTuple):
    main: Input
    audio: Input | None = None
    """The recording of a transcript."""

    @property
    def have_sound(self) -> bool:
        return self.audio is not None or speech.is_recording(self.main.path)


class Answer(NamedTuple):
    body: bytes
    notes: Sequence[str] = ()
    """Those that the body has no place for."""


def warm_up(settings: Settings) -> None:
    _loaded(settings.model)


def tag_rows(settings: Settings, body: bytes) -> Answer:
    given = parsed(TypeAdapter(Transcript), body)
    job = Job(_loaded(settings.model), keep_segments=given.keep_segments, any_language=given.any_language)
    with _for_the_caller() as notes:
        read = formats.from_records(row.model_dump(exclude_unset=True) for row in given.utterances)
        tagged = job.tag(with_agent(read, given.agent))
    return _as_json(tagged, job.tagger, notes)


def tag_file(settings: Settings, files: Files, choices: OutputChoices) -> Answer:
    with _for_the_caller(*filter(None, files)) as notes:
        outcome = _outcome(settings, files, choices)
        tagged = [replace(talk, audio=None) for talk in outcome.conversations]  # ELAN would link to our copy
        if choices.to != "json":
            formats.dump(tagged, written := BytesIO(), choices.to)
    if choices.to == "json":
        return _as_json(tagged, _loaded(settings.model), notes)
    return Answer(written.getvalue(), notes)


def report_file(settings: Settings, files: Files, choices: FileChoices) -> Answer:
    with _for_the_caller(*filter(None, files)) as notes:
        outcome = _outcome(settings, files, choices, keep_acts=True)
        page = "".join(render(analyses(outcome.conversations, _loaded(settings.model), outcome.as_read)))
    return Answer(page.encode(), notes)


def _outcome(settings: Settings, files: Files, choices: FileChoices, keep_acts: bool = False) -> Outcome:
    if not speech.is_recording(files.main.path):
        check_transcript(files.main, settings.limits.transcript_bytes)
    elif files.audio:
        raise InputError(f"{files.main.name}: is a recording; with 'audio', 'file' must be its transcript")
    if files.have_sound:
        check_recording(files.audio or files.main, settings.limits.minutes)
    audio = files.audio.path if files.audio else None
    reader = Reader.of(audio, choices.agent, asr=settings.asr, speakers=choices.speakers)
    job = Job(_loaded(settings.model), reader, choices.keep_segments, choices.any_language, keep_acts)
    outcome = job.run(files.main)
    if outcome.error:
        raise outcome.error
    return outcome


def _as_json(tagged: Sequence[Conversation], tagger: Tagger, notes: list[str]) -> Answer:
    card, records = tagger.card, list(to_records(tagged))
    return Answer(
        to_json({"model": card.name, "licence": card.licence, "utterances": records, "notes": notes})
    )


@contextmanager
def _for_the_caller(*uploads: Input) -> Iterator[list[str]]:
    """Notes quote the input, so they go to the caller and not to the log. Files get the caller's names."""

    def renamed(message: str) -> str:
        for upload in uploads:
            message = message.replace(str(upload.path), upload.name)
        return message

    notes: list[str] = []
    logged = BufferingHandler(sys.maxsize)
    logged.setLevel(logging.WARNING)
    log.addHandler(logged)
    try:
        yield notes
    except (InputError, OutputError) as error:
        raise InputError(renamed(str(error))) from None
    finally:
        log.removeHandler(logged)
    notes += [renamed(record.getMessage()) for record in logged.buffer]
