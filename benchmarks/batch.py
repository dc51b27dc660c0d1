"""`dialact tag FOLDER -o OUT/` beside the bare model, and its memory at two sizes. Needs psutil.

The bare model is `Tagger.tag_all`, already loaded, on the same conversations in memory, on every core.
The command is timed whole: start-up, reading, tagging, writing. The transcripts are stretches of Switchboard.
"""

from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from common import Stopwatch, corpus_argument
from processes import Cost, command

import dialact
from dialact.corpora import swda
from dialact.evaluation.segmentation import unsegmented
from dialact.parallel import cores
from dialact.tables import table


def write_transcripts(corpus: Path, folder: Path, count: int, turns: int) -> None:
    lines = cycle(
        f"{u.speaker}: {u.text}\n" for call in swda.read(corpus, "valid") for u in unsegmented(call)
    )
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.txt").write_text("".join(islice(lines, turns)), encoding="utf-8")


def tag_folder(folder: Path) -> Cost:
    return command("tag", folder, "-o", f"{folder}-out/")


@click.command()
@corpus_argument
@click.option("--files", default=5000, show_default=True)
@click.option("--turns", default=20, show_default=True, help="In each transcript.")
def main(corpus: Path, files: int, turns: int) -> None:
    """CORPUS is the swda folder."""
    with TemporaryDirectory() as scratch:
        few, many = Path(scratch, "few"), Path(scratch, "many")
        write_transcripts(corpus, few, files // 10, turns)
        write_transcripts(corpus, many, files, turns)
        talks, tagger = dialact.read_all(many), dialact.load()

        with Stopwatch() as bare:
            for _ in tagger.tag_all(talks):
                pass
        runs = {
            f"bare model, {files:,} files": Cost(bare.wall, bare.cpu, 0),
            f"command, {files:,} files": tag_folder(many),
            f"command, {files // 10:,} files": tag_folder(few),
            "command again, all done": tag_folder(many),
        }
    words = sum(len(u.text.split()) for talk in talks for u in talk)
    rows = [
        (name, f"{s:.1f}", f"{cpu:.1f}", f"{mb:.0f}" if mb else "-") for name, (s, cpu, mb) in runs.items()
    ]
    click.echo(table(rows, [f"{words:,} words, {cores()} cores", "s", "CPU s", "peak MB"]))
    model, whole, *_ = runs.values()
    by_clock, by_cpu = model.wall / whole.wall, model.cpu / whole.cpu
    click.echo(f"throughput: {by_clock:.0%} of the bare model's; by CPU time {by_cpu:.0%}")


if __name__ == "__main__":
    main()
