from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dialact.cli import options, surveying
from dialact.errors import DialactError, InputError
from dialact.outputs import open_output

if TYPE_CHECKING:
    from dialact.insight.analysis import Analysis


@click.command(short_help="Write a page that shows conversations, and lets you correct their acts.")
@surveying.analyses
@options.output("The HTML file to write.", required=True)
@click.option("--no-audio", is_flag=True, help="Keep recordings out of the page.")
def report(analyses: Iterable["Analysis"], output: Path | None, no_audio: bool) -> list[DialactError]:
    """Write one HTML page, which works offline, for a conversation or for many.

    INPUT is a recording, a transcript, a folder, or - for standard input. Input that has acts is shown as it
    is, and the rest is tagged.
    """
    from dialact.report.html import render

    silent: list[DialactError] = []
    with open_output(output) as file:
        file.writelines(piece.encode() for piece in render(analyses, audio=not no_audio, errors=silent))
    return [InputError(f"{error}; the page has no sound for it") for error in silent]
