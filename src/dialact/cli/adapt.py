from pathlib import Path
from typing import TYPE_CHECKING

import click

from dialact.cli import options

if TYPE_CHECKING:
    from dialact.inputs import Reader


@click.command(short_help="Teach the DATE model a new system or application.")
@click.argument("data", metavar="[DATA]...", nargs=-1)
@click.option("-o", "--output", required=True, type=Path, metavar="MODEL_DIR", help="The folder to write.")
@options.date_model
@click.option("--patterns", metavar="FILE", type=Path, help="Patterns and context rules to add.")
@click.option("--tasks", metavar="FILE", type=Path, help="A task model, in place of the model's own.")
@options.split
@options.reader
def adapt(
    data: tuple[str, ...],
    output: Path,
    model: str,
    patterns: Path | None,
    tasks: Path | None,
    split: str | None,
    reader: "Reader",
) -> None:
    """Make a model that knows what MODEL does, and also the labelled utterances in DATA.

    A few are enough: label the first rows that `dialact coverage` writes, or correct a tagged log.
    """
    from dialact import agent_logs
    from dialact.tables import printable

    tagger = agent_logs.adapt(
        data, output, model=model, patterns=patterns, tasks=tasks, split=split, reader=reader
    )
    click.echo(printable(f"{tagger.card.description} Saved in {output}"), err=True)
