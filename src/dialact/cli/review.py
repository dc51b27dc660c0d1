from pathlib import Path
from typing import TYPE_CHECKING

import click

from dialact.cli import options

if TYPE_CHECKING:
    from dialact.inputs import Reader


@click.command(short_help="Export the utterances that are most worth coding by hand.")
@click.argument("paths", metavar="INPUT...", nargs=-1, required=True)
@options.model
@click.option("-o", "--output", required=True, type=Path, metavar="SHEET", help="A new .xlsx or .csv file.")
@click.option(
    "-n", "--count", type=click.IntRange(min=1), default=50, metavar="N", help="How many.  [default: 50]"
)
@click.option(
    "--coded", metavar="SHEET", multiple=True, help="An earlier sheet, whose rows aren't asked again."
)
@click.option("--prefill", is_flag=True, help="Fill in the model's guesses, so that you only correct them.")
@options.keep_segments
@options.any_language
@options.jobs
@options.reader
def review(
    paths: tuple[str, ...],
    model: str,
    output: Path,
    count: int,
    coded: tuple[str, ...],
    prefill: bool,
    keep_segments: bool,
    any_language: bool,
    jobs: int | None,
    reader: "Reader",
) -> None:
    """Tag each INPUT, and write the utterances that the model is least sure of to a sheet.

    Fill in its act column, then give it to `dialact train` beside your other labels.
    """
    from dialact.files import find_inputs
    from dialact.inputs import read_all
    from dialact.review import SUGGESTED, check_sheet, tag_afresh, write_sheet
    from dialact.tagger.folder import load

    check_sheet(output)
    done = [rows for path in coded for rows in read_all(path)]
    inputs, tagger = find_inputs(paths, recordings=reader.audio is None), load(model, threads=jobs)
    talks = (talk for source in inputs for talk in reader.read(source))
    tagged = tag_afresh(tagger, talks, keep_segments=keep_segments, any_language=any_language)
    written = write_sheet(list(tagged), output, count, coded=done, prefill=prefill)
    click.echo(
        f"{output}: code the {written} rows that have a '{SUGGESTED}' act, in the column 'act'", err=True
    )
