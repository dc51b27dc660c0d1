from typing import TYPE_CHECKING

import click

from dialact.cli import options

if TYPE_CHECKING:
    from dialact.inputs import Reader


@click.command(short_help="Tag the utterances of recordings and transcripts.")
@click.argument("paths", metavar="INPUT...", nargs=-1, required=True)
@options.model
@click.option("-o", "--output", metavar="PATH", help="A file, or DIR/ for one file per input.")
@click.option("--to", metavar="FORMAT", help="jsonl, csv, xlsx, vtt, textgrid, elan, convokit or transcript.")
@options.keep_segments
@click.option("--join", is_flag=True, help="The inputs are one conversation, with a file per speaker.")
@options.any_language
@click.option("--force", is_flag=True, help="Do again what the output folder already holds.")
@options.jobs
@click.option("--ray", metavar="ADDRESS", help="Run on a Ray cluster; 'local' starts one.")
@options.reader
def tag(
    paths: tuple[str, ...],
    model: str,
    output: str | None,
    to: str | None,
    keep_segments: bool,
    join: bool,
    any_language: bool,
    force: bool,
    jobs: int | None,
    ray: str | None,
    reader: "Reader",
) -> None:
    """Find the utterances in each INPUT, and say what each one does.

    INPUT is a recording, a transcript, a folder, or - for standard input. With -o DIR/, another run skips
    the inputs that are done.
    """
    from dialact.batch.destination import SUFFIXES, Destination
    from dialact.batch.finding import inputs_apart_from
    from dialact.batch.job import Job
    from dialact.batch.running import Runner
    from dialact.batch.tagging import tag_inputs

    if to and to.lower() not in SUFFIXES:
        raise click.BadParameter(f"'{to}' is not one of {', '.join(SUFFIXES)}", param_hint="--to")
    if join and ray:
        raise click.UsageError("--join makes one conversation, which --ray can't spread")
    destination = Destination.of(output, to)
    inputs = inputs_apart_from(destination.path, paths, reader)
    job = Job(model, reader, keep_segments, any_language, threads=jobs)
    if join:
        target = destination.targets(inputs).get(inputs[0])
        destination.write(job.tag([reader.join(inputs)]), target, job)
    else:
        tag_inputs(Runner(job, ray, processes=True), inputs, destination, force).check()
