import json
import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dialact.cli import options

if TYPE_CHECKING:
    from dialact.inputs import Reader


def _finite(ctx: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise click.BadParameter(f"{value} is not a number")
    return value


@click.command(short_help="Re-rank a recognizer's N-best lists by the likely acts.")
@click.argument("path", metavar="NBEST", type=Path)
@options.model
@options.output("A file for the re-ranked rows.")
@click.option("--to", metavar="FORMAT", help="Their format, as for `dialact tag`.  [default: jsonl]")
@options.split
@click.option(
    "--tune", type=Path, metavar="NBEST", help="Other lists with transcripts, to fit the weights on."
)
@click.option("--lm-weight", type=float, callback=_finite, help="The weight of the word models.")
@click.option("--word-bonus", type=float, callback=_finite, help="Added to a hypothesis for each word.")
@click.option("--json", "as_json", is_flag=True, help="Print the word error and perplexity as JSON.")
@options.reader
def rescore(
    path: Path,
    model: str,
    output: Path | None,
    to: str | None,
    split: str | None,
    tune: Path | None,
    lm_weight: float | None,
    word_bonus: float | None,
    as_json: bool,
    reader: "Reader",
) -> None:
    """Re-rank the hypotheses in NBEST, with a model trained by `dialact train --method ngram`.

    NBEST has rows with an `nbest` list, or is the folder of a public corpus. Where rows have their
    transcript as `text`, word error and perplexity are reported too.
    """
    from dialact import formats
    from dialact.corpora import corpus_at
    from dialact.errors import InputError
    from dialact.labelled import read_data
    from dialact.outputs import spare_inputs
    from dialact.rescoring.measures import measure
    from dialact.rescoring.rescore import MIXTURE, Rescorer, balances
    from dialact.tagger.folder import load

    spare_inputs([path, tune], [output])
    rescorer = Rescorer.of(load(model), read_data(path, split, reader))
    if as_json and not rescorer.transcribed:
        raise InputError(f"{path}: --json reports word error, which needs each row's transcript as 'text'")
    chosen = {"language": lm_weight, "word_bonus": word_bonus}
    public = corpus_at(path) is not None
    weights = balances(rescorer.tagger, read_data(tune, "valid", reader) if tune else (), chosen)
    to_screen = not output and not as_json and bool(to or not public)
    if output:
        formats.write(rescorer.rescored(weights[MIXTURE]), output, to)
    elif to_screen:
        formats.dump(rescorer.rescored(weights[MIXTURE]), sys.stdout.buffer, to or "jsonl")
        sys.stdout.flush()
    if rescorer.transcribed:
        measures = measure(rescorer, weights)
        click.echo(json.dumps(measures.to_dict(), indent=1) if as_json else str(measures), err=to_screen)
