import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click
from click.core import ParameterSource

from dialact.cli import options
from dialact.cli.train import training_options

if TYPE_CHECKING:
    from dialact.evaluation.comparison import CoderAgreement, Comparison
    from dialact.evaluation.evaluate import Evaluation
    from dialact.inputs import Reader
    from dialact.labels import Heard

_FOR_FOLDS = ["ablate", "chart", "by", "method", "scheme", "grammar", "settings", "seed"]
_FOR_MODELS = ["model", "against"]
_FOR_TAGGING = ["classes", "equal_priors", "words", "no_times", "folds"]


def _refuse(names: Iterable[str], reason: str) -> None:
    ctx = click.get_current_context()
    for option in ctx.command.params:
        if option.name in names and ctx.get_parameter_source(option.name) != ParameterSource.DEFAULT:
            raise click.UsageError(f"{option.opts[-1]} {reason}")


@click.command(short_help="Score a model, a way of training or a second coder on labelled conversations.")
@click.argument("data", metavar="DATA...", nargs=-1, required=True)
@options.model
@options.split
@click.option("--against", metavar="MODEL", help="Compare with another model, by a sign test.")
@click.option("--coder", metavar="DATA", help="Compare with another coder's labels instead, by kappa.")
@click.option("--coder-column", metavar="NAME", help="Likewise, where they are another column of DATA.")
@click.option(
    "--folds", type=click.IntRange(min=2), metavar="N", help="Cross-validate: train on the other parts."
)
@click.option(
    "--by",
    type=click.Choice(["conversation", "speaker"]),
    default="conversation",
    show_default=True,
    help="What a fold holds out.",
)
@click.option("--ablate", is_flag=True, help="With --folds: what each family of prosodic features is worth.")
@click.option("--chart", type=Path, metavar="FILE.svg", help="Draw the ablations there.")
@training_options
@click.option(
    "--words",
    type=click.Choice(["text", "best", "nbest"]),
    help="Of rows with an N-best list, show the model the text, the best hypothesis, or the list.",
)
@click.option("--no-times", is_flag=True, help="Hide all times from the model.")
@click.option("--keep-segments", is_flag=True, help="Skip the measures of finding utterances.")
@click.option("--json", "as_json", is_flag=True, help="Print every figure as JSON.")
@options.jobs
@options.reader
def evaluate(
    data: tuple[str, ...],
    model: str,
    split: str | None,
    against: str | None,
    coder: str | None,
    coder_column: str | None,
    folds: int | None,
    by: Literal["conversation", "speaker"],
    ablate: bool,
    chart: Path | None,
    classes: str,
    equal_priors: bool,
    words: "Heard | None",
    no_times: bool,
    keep_segments: bool,
    as_json: bool,
    jobs: int | None,
    reader: "Reader",
    **training: Any,
) -> None:
    """Compare a model's acts and utterance boundaries with the labels in DATA.

    DATA is labelled files in any readable format, or the folder of a public corpus. The options of
    `dialact train` apply with --folds; --classes and --equal-priors apply to any model.
    """
    from dialact import api
    from dialact.evaluation.comparison import between_coders, compare
    from dialact.evaluation.summary import summary
    from dialact.labelled import coded_in, read_labelled
    from dialact.labels import without_times
    from dialact.parallel import cores
    from dialact.tagger.folder import load

    if coder_column:
        _refuse(["coder", *_FOR_FOLDS, *_FOR_MODELS, *_FOR_TAGGING], "doesn't go with --coder-column")
    elif coder:
        _refuse(_FOR_FOLDS + _FOR_MODELS + _FOR_TAGGING, "doesn't go with --coder")
    elif folds:
        _refuse(_FOR_MODELS, "doesn't go with --folds, which trains models of its own")
        _refuse(["words"] if ablate or chart else [], "doesn't go with --ablate, whose trees read no words")
    else:
        _refuse(_FOR_FOLDS, "needs --folds")
    models = () if coder or coder_column or folds else (model, against)
    taggers = [load(name, threads=jobs) for name in models if name]
    labelled = read_labelled(data, split, reader)
    if no_times:
        labelled = labelled._replace(conversations=[without_times(c) for c in labelled.conversations])
    if folds and (ablate or chart):
        from dialact.cli.ablation import show_ablations

        show_ablations(labelled, folds, by, classes, chart, as_json, threads=jobs or cores(), **training)
        return
    task: dict[str, Any] = {"classes": classes, "equal_priors": equal_priors, "words": words}

    result: Evaluation | Comparison | CoderAgreement
    if coder_column:
        result = between_coders(labelled.conversations, coded_in(labelled.conversations, coder_column))
    elif coder:
        result = between_coders(labelled.conversations, read_labelled([coder], split, reader).conversations)
    elif folds:
        result = api.cross_validate(labelled, folds, by=by, threads=jobs or cores(), **task, **training)
    else:
        scored = [api.evaluate(labelled, own, segmentation=not keep_segments, **task) for own in taggers]
        result = compare(*scored) if against else scored[0]
    click.echo(json.dumps(result.to_dict(), indent=1) if as_json else summary(result))
