from pathlib import Path
from typing import TYPE_CHECKING

import click

from dialact.cli import options, tabular

if TYPE_CHECKING:
    from dialact.inputs import Reader

TEMPLATES_SHOWN = 20


@click.command(short_help="List what a model's patterns miss, ready to label.")
@options.logs
@options.date_model
@tabular.output
@tabular.to
@options.reader
def coverage(
    logs: tuple[str, ...], model: str, output: Path | None, to: str | None, reader: "Reader"
) -> None:
    """Group the utterances that no pattern matches by template, the most frequent first.

    Fill in the `act` column of the written table, and give it to `dialact adapt`.
    """
    from dialact import agent_logs
    from dialact.sources.patterns.coverage import HEADER
    from dialact.tables import table

    to = tabular.table_format(output, to)
    tabular.spare_logs(output, logs)
    if output and _holds_labels(output):
        raise click.BadParameter(f"{output} has labels that would be lost; name a new file", param_hint="-o")
    found = agent_logs.coverage(logs, model, reader=reader)
    if to:
        tabular.write_table(found.unmatched, HEADER, output, to)
    elif found.unmatched:
        rows = [
            (row["count"], row["guess"], row["template"][:80]) for row in found.unmatched[:TEMPLATES_SHOWN]
        ]
        click.echo(table(rows, ["count", "guess", "template"]) + "\n")
    click.echo(found.summary(), err=bool(to))


def _holds_labels(path: Path) -> bool:
    from dialact import formats
    from dialact.errors import InputError

    try:
        return path.is_file() and any(row.label for rows in formats.read_all(path) for row in rows)
    except InputError:
        return False
