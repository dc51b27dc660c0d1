"""What the commands that write a table share."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from dialact.cli import options
from dialact.outputs import open_output, spare_inputs

FORMATS = ["csv", "tsv", "xlsx", "jsonl"]

output = options.output("A .csv, .tsv, .xlsx or .jsonl file.")
to = click.option(
    "--to", type=click.Choice(FORMATS, case_sensitive=False), help="The format, in place of text."
)


def table_format(output: Path | None, to: str | None) -> str | None:
    """The format in which to write a table, or None for text on the screen."""
    if output and (to := to or output.suffix[1:].lower()) not in FORMATS:
        raise click.BadParameter(f"its suffix is none of {', '.join(FORMATS)}; give --to", param_hint="-o")
    return to


def spare_logs(output: Path | None, logs: Sequence[str], *others: Path | None) -> None:
    from dialact.files import find_inputs

    if output:
        spare_inputs([*(source.path for source in find_inputs(logs)), *others], [output])


def write_table(
    rows: Iterable[Mapping[str, Any]], header: Sequence[str], output: Path | None, to: str
) -> None:
    from dialact.formats.rows import dump_rows

    with open_output(output) as file:
        dump_rows(rows, header, file, to)
