from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dialact.cli import options

if TYPE_CHECKING:
    from dialact.inputs import Reader


@click.command(short_help="Show what a model has learned, or why it chose each act.")
@click.argument("model")
@click.argument("path", metavar="[INPUT]", required=False)
@click.option("--arpa", type=Path, metavar="DIR", help="Write the word models there as ARPA files instead.")
@click.option("--draw", type=Path, metavar="FILE.svg", help="Also draw the prosodic tree there.")
@options.keep_segments
@options.any_language
@options.reader
def explain(
    model: str,
    path: str | None,
    arpa: Path | None,
    draw: Path | None,
    keep_segments: bool,
    any_language: bool,
    reader: "Reader",
) -> None:
    """Show what MODEL has learned. With an INPUT, show what each source contributed to each act."""
    from dialact.explaining import explain_model, explain_tagging
    from dialact.inputs import read_all
    from dialact.tagger.folder import load

    if arpa and path:
        raise click.UsageError("--arpa writes the model, and takes no INPUT")
    tagger = load(model)
    if draw:
        from dialact import svg
        from dialact.sources.tree import drawing

        svg.save(drawing.draw(tagger), draw)
    if arpa:
        from dialact.rescoring.rescore import word_models
        from dialact.sources.ngram.arpa import export

        export(word_models(tagger), arpa)
        return
    if path is None:
        click.echo(explain_model(tagger))
        return
    for conversation in read_all(path, replace(reader, recognize=tagger.reads_words)):
        tagged = tagger.tag_with_scores(conversation, keep_segments=keep_segments, any_language=any_language)
        click.echo(explain_tagging(tagger, *tagged) + "\n")
