from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dialact.cli import surveying, tabular

if TYPE_CHECKING:
    from dialact.insight.analysis import Analysis


@click.command(short_help="Tabulate speakers, questions and their answers, acts or conversations.")
@click.argument("kind", metavar="KIND", type=click.Choice(["speakers", "questions", "acts", "conversations"]))
@surveying.analyses
@tabular.output
@tabular.to
@click.option("--unanswered", is_flag=True, help="Of the questions, list only those with no answer.")
def table(
    analyses: Iterable["Analysis"], kind: str, output: Path | None, to: str | None, unanswered: bool
) -> None:
    """Write a table. KIND is speakers, questions, acts or conversations.

    INPUT is a recording, a transcript, a folder, or - for standard input. Input that has acts is taken as it
    is, and the rest is tagged.
    """
    from dialact.insight import tables, text

    if unanswered and kind != "questions":
        raise click.UsageError("--unanswered is for the table of questions")
    to = tabular.table_format(output, to)
    rows = tables.rows(kind, analyses)
    if unanswered:
        rows = (row for row in rows if row["status"] == "unanswered")
    if to is None:
        click.echo(text.shown(kind, list(rows)))
    else:
        tabular.write_table(rows, tables.header(kind), output, to)
