"""The figures in docs/results/recordings.md.

CORPORA holds the folders spokenwoz_calls, harper_valley_calls and ami_clips.
"""

from pathlib import Path

import click
from common import corpora_argument
from recordings.align import align
from recordings.calls import calls
from recordings.long import long
from recordings.meetings import meetings
from recordings.nbest import nbest

from dialact.speech import SpeechOptions

JOBS = {job.__name__: job for job in (calls, meetings, long, align, nbest)}


@click.command(help=__doc__)
@click.argument("job", type=click.Choice(list(JOBS)))
@corpora_argument
@click.option("--voices", help="A speaker embedding model, as for `dialact tag`.")
def main(job: str, corpora: Path, voices: str | None) -> None:
    JOBS[job](corpora, SpeechOptions(voices=voices))


if __name__ == "__main__":
    main()
