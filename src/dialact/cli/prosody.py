import sys
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dialact.cli import options, tabular
from dialact.outputs import open_output

if TYPE_CHECKING:
    from dialact.inputs import Reader


@click.command(short_help="Measure pitch, energy, rate, pauses and turn timing.")
@click.argument("path", metavar="AUDIO", type=Path)
@click.option("--transcript", metavar="FILE", type=Path, help="The utterances to measure, with their times.")
@click.option("--frames", is_flag=True, help="Write CSV with a row every 10 ms.")
@click.option("--events", is_flag=True, help="Write a row for each accent and boundary tone.")
@click.option("-m", "--model", metavar="MODEL", help="Tag the rows too. `prosody` needs no words.")
@options.any_language
@tabular.output
@options.reader
def prosody(
    path: Path,
    transcript: Path | None,
    frames: bool,
    events: bool,
    model: str | None,
    any_language: bool,
    output: Path | None,
    reader: "Reader",
) -> None:
    """Write a table of prosodic features, with a row for each utterance.

    Without a transcript, the utterances are the stretches of speech in AUDIO. A transcript in place of AUDIO
    gives the features that need only times. Both may be folders, paired by file stem.
    """
    from dialact import formats
    from dialact.batch.finding import inputs_apart_from
    from dialact.prosody import report
    from dialact.tagger.folder import load

    if frames + events + bool(model) > 1:
        raise click.UsageError("give only one of --frames, --events and --model")
    suffixes = [".csv"] if frames else [f".{name}" for name in tabular.FORMATS]
    if output and output.suffix.lower() not in suffixes:
        raise click.BadParameter(f"end the name with {' or '.join(suffixes)}", param_hint="-o")
    reader = replace(reader, audio=path if transcript else reader.audio, recognize=False)
    inputs = inputs_apart_from(output, [transcript or path], reader)
    talks = (talk for source in inputs for talk in reader.read(source))
    if frames:
        talk, *others = islice(talks, 2)
        if others:
            raise click.UsageError("--frames takes one recording at a time")
        with open_output(output) as file:
            file.writelines(piece.encode() for piece in report.frames_csv(talk))
        return
    if model:
        tagger = load(model)
        talks = (tagger.tag(talk, keep_segments=True, any_language=any_language) for talk in talks)
    tables = map(report.intonation_events if events else report.with_features, talks)
    if output:
        formats.write(tables, output)
    else:
        formats.dump(tables, sys.stdout.buffer, "csv")
