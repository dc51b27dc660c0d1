from pathlib import Path
from typing import TYPE_CHECKING

import click

from dialact.cli import options, tabular

if TYPE_CHECKING:
    from dialact.inputs import Reader


@click.command(short_help="Show where an agent's effort goes, and compare systems.")
@options.logs
@options.date_model
@click.option(
    "--unit",
    type=click.Choice(["utterances", "words", "seconds"]),
    default="utterances",
    show_default=True,
    help="What the text shows. A written table has all three.",
)
@click.option(
    "--table",
    type=click.Choice(["systems", "changes", "dialogues"]),
    help="The table to write.  [default: systems]",
)
@tabular.output
@tabular.to
@options.reader
def measure(
    logs: tuple[str, ...],
    model: str,
    unit: str,
    table: str | None,
    output: Path | None,
    to: str | None,
    reader: "Reader",
) -> None:
    """Count the agent's utterances, words and seconds by domain, speech act and task.

    Each folder of logs is a system, and so is each file of many dialogues, unless the rows have a `system`
    field. Later systems are compared with the first.
    """
    from dialact import agent_logs
    from dialact.date.text import effort_text

    to = tabular.table_format(output, to) or (table and "csv")
    tabular.spare_logs(output, logs)
    effort = agent_logs.measure(logs, model, reader=reader)
    if not to:
        click.echo(effort_text(effort, unit))
        return
    tables = {"systems": effort.per_system, "changes": effort.comparison, "dialogues": effort.per_dialogue}
    if not (rows := tables[table or "systems"]()):
        raise click.ClickException("changes need two systems: give a folder or a file of dialogues for each")
    tabular.write_table(rows, list(rows[0]), output, to)
