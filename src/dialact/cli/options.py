"""Options that several commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from dialact.tagger.locate import DEFAULT, bundled_names

Command = Callable[..., None]

model = click.option(
    "-m",
    "--model",
    default=DEFAULT,
    show_default=True,
    metavar="MODEL",
    help=f"A bundled model ({', '.join(bundled_names())}), a model folder, or a Hugging Face repository.",
)
date_model = click.option(
    "-m", "--model", default="date", show_default=True, metavar="MODEL", help="A DATE model."
)
logs = click.argument("logs", metavar="LOG...", nargs=-1, required=True)
split = click.option(
    "--split", type=click.Choice(["train", "valid", "test"]), help="The part of a public corpus to read."
)
jobs = click.option(
    "-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Cores to use.  [default: all]"
)
keep_segments = click.option(
    "--keep-segments", is_flag=True, help="Treat each input row as exactly one utterance."
)
any_language = click.option(
    "--any-language", is_flag=True, help="Tag even talk that isn't in the model's language."
)


def output(help: str, *, required: bool = False) -> Callable[[Any], Any]:
    """-o for one file. The command gets a Path, or None for standard output, which "-" names."""

    def as_path(ctx: click.Context, option: click.Parameter, name: str | None) -> Path | None:
        return None if name is None or name == "-" else Path(name)

    return click.option("-o", "--output", metavar="PATH", required=required, callback=as_path, help=help)


def name_value_pairs(ctx: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if bad := [pair for pair in pairs if "=" not in pair]:
        raise click.BadParameter(f"'{bad[0]}' is not {option.metavar}")
    return dict(pair.split("=", 1) for pair in pairs)


def _option(
    flag: str, name: str, metavar: str, help: str, **settings: Any
) -> tuple[str, Callable[[Any], Any]]:
    return name, click.option(flag, name, metavar=metavar, help=help, **settings)


# Each goes to Reader.of under its second name.
READING = dict(
    [
        _option("--from", "format", "FORMAT", "The input's format, if its content misleads."),
        _option(
            "--column", "columns", "FIELD=COLUMN", "As text=Said.", multiple=True, callback=name_value_pairs
        ),
        _option("--speech-tier", "speech_tiers", "NAME", "A tier that holds speech.", multiple=True),
        _option("--label-tier", "label_tiers", "NAME", "A tier that holds acts.", multiple=True),
        _option("--encoding", "encoding", "NAME", "For text that is neither Unicode nor Windows-1252."),
        _option("--agent", "agent", "NAME", "For DATE: the speaker who is the agent."),
        _option("--audio", "audio", "PATH", "A transcript's recording, or a folder paired by file stem."),
        _option("--rttm", "rttm", "PATH", "Who speaks when: an RTTM file, or a folder of them."),
        _option(
            "--speakers", "speakers", "N", "How many people speak in a recording.", type=click.IntRange(1)
        ),
        _option("--language", "language", "CODE", "A recording's language, such as en."),
        _option("--asr", "asr", "NAME", "The recognizer: a Whisper size, repository or folder."),
        _option("--voices", "voices", "FILE", "An ONNX speaker model, for telling voices apart."),
        _option("--models", "models", "DIR", "The folder that holds the speech models."),
    ]
)


def reader(command: Command) -> Command:
    """Add the options for reading input, and pass the command a `reader` made from them."""

    @functools.wraps(command)
    def with_reader(**arguments: Any) -> None:
        from dialact.inputs import Reader

        command(reader=Reader.of(**{name: arguments.pop(name) for name in READING}), **arguments)

    for option in reversed(READING.values()):
        option(with_reader)
    return with_reader
