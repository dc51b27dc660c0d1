"""The dialact command. Each subcommand is a module here, and imports the library only when it runs."""

import gc
import logging
import os
import sys
from importlib import import_module
from typing import Any

import click

from dialact.errors import DialactError

COMMANDS = [
    "tag",
    "report",
    "table",
    "train",
    "evaluate",
    "explain",
    "review",
    "route",
    "measure",
    "paradise",
    "coverage",
    "adapt",
    "rescore",
    "prosody",
    "serve",
    "download",
]
_YOUNG_OBJECTS = 100_000
"""A transcript is many small objects and no cycles, so frequent collections only cost time."""

# NumPy's idle threads would spin on the cores that the network needs. It reads this on import.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except DialactError as error:
            raise click.ClickException(str(error)) from error


class _Notes(logging.Handler):
    """Shows a note once where workers or folds repeat it."""

    def __init__(self) -> None:
        super().__init__()
        self._last = ""

    def emit(self, record: logging.LogRecord) -> None:
        line = ("Note: " if record.levelno >= logging.WARNING else "") + record.getMessage()
        if line != self._last:
            click.echo(line, err=True)
        self._last = line


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="dialact")
def main() -> None:
    """Say what each utterance in a conversation does: asks, answers, states, agrees, backchannels."""
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    gc.set_threshold(_YOUNG_OBJECTS)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")  # a console that lacks a character still shows the rest
    log = logging.getLogger("dialact")
    log.handlers = [_Notes()]
    log.setLevel(logging.INFO)
