"""Where results go: standard output, one file, or a folder that mirrors the inputs."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Self

from dialact import formats
from dialact.atomic import replacing
from dialact.batch.job import Job
from dialact.conversation import Conversation
from dialact.errors import OutputError
from dialact.files import Input
from dialact.outputs import spare_inputs
from dialact.transcript import transcript

TRANSCRIPT = "transcript"
SUFFIXES = {**formats.WRITE_FORMATS, TRANSCRIPT: ".txt"}


@dataclass(frozen=True)
class Destination:
    path: Path | None
    format: str
    is_folder: bool = False

    @classmethod
    def of(cls, output: str | None, format: str | None) -> Self:
        """From -o and --to. A path that ends in a slash, or is a folder already, gets a file per input."""
        format = format and format.lower()
        if format and format not in SUFFIXES:
            raise OutputError(f"can't write '{format}'; the formats are {', '.join(SUFFIXES)}")
        if output is None or output == "-":
            return cls(None, format or TRANSCRIPT)
        path = Path(output)
        if output.endswith(("/", os.sep)) or path.is_dir():
            return cls(path, format or "jsonl", is_folder=True)
        by_suffix = {suffix.lower(): name for name, suffix in SUFFIXES.items() if suffix}
        if not (format := format or by_suffix.get(path.suffix.lower())):
            raise OutputError(f"{path}: its suffix names no format; give --to, or end it with / for a folder")
        return cls(path, format)

    def targets(self, inputs: Sequence[Input]) -> dict[Input, Path]:
        """The file for each input. Inputs that differ only in suffix keep theirs, so that none collide."""
        if self.path is None or not self.is_folder:
            return dict.fromkeys(inputs, self.path) if self.path else {}
        stems = {source: str(PurePosixPath(source.name).with_suffix("")) for source in inputs}
        taken = Counter(name.casefold() for name in [*stems.values(), *(source.name for source in inputs)])
        targets = {
            source: self.path
            / ((stem if taken[stem.casefold()] == 1 else source.name) + SUFFIXES[self.format])
            for source, stem in stems.items()
        }
        spare_inputs((source.path for source in inputs), targets.values())
        return targets

    def write(self, conversations: Iterable[Conversation], path: Path | None, job: Job) -> None:
        card, options = job.tagger.card, job.reader.transcripts
        if self.format != TRANSCRIPT:
            if path:
                formats.write(conversations, path, self.format, options)
            else:
                formats.dump(conversations, sys.stdout.buffer, self.format, options)
        elif path:
            with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
                file.writelines(transcript(conversations, card))
        else:
            width = os.get_terminal_size().columns if sys.stdout.isatty() else None
            coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
            sys.stdout.writelines(transcript(conversations, card, width=width, coloured=coloured))
