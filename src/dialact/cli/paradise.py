from pathlib import Path
from typing import TYPE_CHECKING

import click

from dialact.cli import options, tabular

if TYPE_CHECKING:
    from dialact.inputs import Reader


@click.command(short_help="Explain users' ratings by where the agent's effort went.")
@options.logs
@click.option(
    "--ratings", metavar="FILE", type=Path, help="A table with conversation, rating and perhaps success."
)
@click.option("--rating", metavar="COLUMN", help="The column to explain, if it has another name.")
@click.option("--predictor", "predictors", metavar="COLUMN", multiple=True, help="A further cost or outcome.")
@options.date_model
@click.option(
    "--table",
    type=click.Choice(["weights", "fit", "systems"]),
    help="The table to write.  [default: weights]",
)
@tabular.output
@tabular.to
@options.reader
def paradise(
    logs: tuple[str, ...],
    ratings: Path | None,
    rating: str | None,
    predictors: tuple[str, ...],
    model: str,
    table: str | None,
    output: Path | None,
    to: str | None,
    reader: "Reader",
) -> None:
    """Regress satisfaction on task success and costs (PARADISE), without the DATE measures and with them.

    Without --ratings, each dialogue needs a row with a `rating` field.
    """
    from dialact import agent_logs
    from dialact.date.text import paradise_text

    to = tabular.table_format(output, to) or (table and "csv")
    tabular.spare_logs(output, logs, ratings)
    effort = agent_logs.measure(logs, model, reader=reader, skip=ratings)
    result = agent_logs.paradise(effort, ratings, column=rating, predictors=predictors)
    if to:
        rows = getattr(result, table or "weights")
        tabular.write_table(rows, list(rows[0]), output, to)
    else:
        click.echo(paradise_text(result))
