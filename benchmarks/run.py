"""Reproduce the figures of docs/ and the model cards, each beside its peer.

CORPORA is the folder that holds the corpora. With no NAMES, every job runs but those that train for long.
A job that lacks its data or its peer is skipped. The exit status is 1 if a job failed.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import time
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from common import FOLDER

from dialact.tables import table

ROOT = Path(__file__).resolve().parents[1]
JOBS = Path(__file__).with_name("jobs.toml")
PROGRAMS = {"python": [sys.executable], "dialact": [sys.executable, "-m", "dialact"]}


@dataclass(frozen=True)
class Job:
    """A table of jobs.toml, which explains the fields."""

    name: str
    page: str
    figures: str
    commands: Sequence[str]
    corpora: Sequence[str] = ()
    packages: Sequence[str] = ()
    programs: Sequence[str] = ()
    trains: bool = False

    def lacks(self, corpora: Path) -> list[str]:
        return [
            *(f"the folder {name}" for name in self.corpora if not (corpora / name).is_dir()),
            *(f"the package {name}" for name in self.packages if not find_spec(name)),
            *(f"the program {name}" for name in self.programs if not shutil.which(name)),
        ]

    def __str__(self) -> str:
        needs = ", ".join([*self.corpora, *self.packages, *self.programs]) or "nothing"
        title = f"{self.name}{' (trains for long)' * self.trains}: {self.figures}, in {self.page}"
        return "\n    ".join([title, f"needs {needs}", *self.commands])


def read_jobs(path: Path) -> dict[str, Job]:
    return {name: Job(name, **fields) for name, fields in tomllib.loads(path.read_text("utf-8")).items()}


def output_of(line: str, folders: Mapping[str, str]) -> Iterator[str]:
    """Run a command line, and give what it prints as it comes."""
    words, environment = shlex.split(line), os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}
    while setting := re.fullmatch(r"(\w+)=(.*)", words[0]):
        environment[setting[1]], words = setting[2], words[1:]
    program, *arguments = (re.sub(r"^[A-Z]+\b", lambda name: folders.get(name[0], name[0]), w) for w in words)
    with subprocess.Popen(
        [*PROGRAMS[program], *arguments],
        cwd=ROOT,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        yield f"$ {line}\n"
        yield from process.stdout
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, line)


def run(job: Job, corpora: Path, output: Path | None) -> tuple[str, str]:
    """The outcome, and its reason or the time taken. A job ends at its first command that fails."""
    if lacking := job.lacks(corpora):
        return "skipped", f"lacks {', '.join(lacking)}"
    started, log_path = time.perf_counter(), output / f"{job.name}.txt" if output else Path(os.devnull)
    with TemporaryDirectory() as scratch, log_path.open("w", encoding="utf-8") as log:
        folders = {"CORPORA": str(corpora.resolve()), "SCRATCH": scratch}
        try:
            for text in (text for line in job.commands for text in output_of(line, folders)):
                click.echo(text, nl=False)
                click.echo(text, log, nl=False)
        except subprocess.CalledProcessError as error:
            reason = f"status {error.returncode} from {error.cmd}"
            click.echo(f"failed: {reason}", log)
            return "failed", reason
    return "done", f"{time.perf_counter() - started:,.0f} s"


@click.command(help=__doc__)
@click.argument("corpora", type=FOLDER, required=False)
@click.argument("names", nargs=-1)
@click.option("--list", "listing", is_flag=True, help="Show the jobs, and run nothing.")
@click.option("--train", is_flag=True, help="Also run the jobs that train for over ten minutes.")
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write each job's output there, as NAME.txt.",
)
@click.option(
    "--jobs",
    "jobs_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    default=JOBS,
    help="Another file of jobs.",
)
def main(
    corpora: Path | None,
    names: Sequence[str],
    listing: bool,
    train: bool,
    output: Path | None,
    jobs_file: Path,
) -> None:
    jobs = read_jobs(jobs_file)
    if unknown := [name for name in names if name not in jobs]:
        raise click.UsageError(f"no job is called {', '.join(unknown)}; --list shows them")
    chosen = [jobs[name] for name in dict.fromkeys(names or jobs)]
    if listing:
        click.echo("\n\n".join(map(str, chosen)))
        return
    if corpora is None:
        raise click.UsageError("name CORPORA, the folder that holds the corpora")
    if output:
        output.mkdir(parents=True, exist_ok=True)

    outcomes = []
    for job in chosen:
        click.echo(f"== {job.name}: {job.figures}, in {job.page}")
        if job.trains and not (train or names):
            outcome, detail = "skipped", "trains for long: name it, or give --train"
        else:
            outcome, detail = run(job, corpora, output)
        click.echo(f"{outcome}: {detail}\n")
        outcomes.append((job.name, outcome, detail))
    click.echo(table(outcomes, ["job", "outcome", "detail"]))
    sys.exit(any(outcome == "failed" for _, outcome, _ in outcomes))


if __name__ == "__main__":
    main()
