"""What `report` and `table` share: their inputs, and how these become analyses."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dialact.cli import options
from dialact.errors import DialactError

if TYPE_CHECKING:
    from dialact.inputs import Reader


def analyses(command: Callable[..., list[DialactError] | None]) -> options.Command:
    """Add the options, and pass the command its `analyses`.

    Bad inputs are listed once it is done, with any errors that it returns.
    """

    @click.argument("paths", metavar="INPUT...", nargs=-1, required=True)
    @options.model
    @click.option("--retag", is_flag=True, help="Tag even the inputs that already have acts.")
    @click.option("--scheme", metavar="FILE", help="The scheme of the acts that the inputs already have.")
    @options.keep_segments
    @options.any_language
    @options.jobs
    @options.reader
    @functools.wraps(command)
    def with_analyses(
        paths: tuple[str, ...],
        model: str,
        retag: bool,
        scheme: str | None,
        keep_segments: bool,
        any_language: bool,
        jobs: int | None,
        reader: "Reader",
        output: Path | None,
        **own: Any,
    ) -> None:
        from dialact.batch.finding import inputs_apart_from
        from dialact.batch.job import Job
        from dialact.batch.running import Runner
        from dialact.batch.survey import survey
        from dialact.batch.tally import Tally
        from dialact.schemes import load_scheme

        inputs = inputs_apart_from(output, paths, reader)
        job, tally = Job(model, reader, keep_segments, any_language, not retag, threads=jobs), Tally()
        found = survey(Runner(job, processes=True), inputs, tally, load_scheme(scheme) if scheme else None)
        for error in command(analyses=found, output=output, **own) or ():
            tally.fail_after_all(error)
        tally.check()

    return with_analyses
