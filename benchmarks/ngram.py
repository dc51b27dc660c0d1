"""The word models' speed: training on Switchboard, scoring beside KenLM, and decoding a long conversation.

Needs `pip install kenlm`. KenLM is timed at its best: models in memory, text already tokenized, and one
call for each utterance and act. Our time includes tokenizing, the pooled model and the single-word models.
"""

import resource
import subprocess
import sys
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import kenlm
import numpy as np
from common import Stopwatch, corpora_argument, timed

import dialact
from dialact.corpora import swda
from dialact.rescoring.rescore import word_models
from dialact.sources.ngram import arpa
from dialact.sources.ngram.tokens import is_punctuated, tokens
from dialact.tables import table


def seconds(work: Callable[[], object]) -> float:
    """Processor time, the best of three."""
    return min(timed(work).cpu for _ in range(3))


def train(corpus: Path, model: Path) -> None:
    command = [sys.executable, "-m", "dialact", "train", corpus, "--method", "ngram", "-o", model]
    with Stopwatch() as spent:
        subprocess.run(command, check=True, capture_output=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu, megabytes = sum(used[:2]), used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    click.echo(f"training: {spent.wall:.1f} s, {cpu:.1f} s of CPU, {megabytes:.0f} MB\n")


def beside_kenlm(tagger: dialact.Tagger, calls: list[dialact.Conversation], scratch: Path) -> None:
    source = word_models(tagger)
    arpa.export(source, scratch)
    config = kenlm.Config()
    config.show_progress, config.arpa_complain = False, kenlm.ARPALoadComplain.NONE
    peers = [kenlm.Model(str(path), config) for path in sorted(scratch.glob("punctuated/[0-9]*.arpa"))]
    calls = [replace(c, utterances=[u for u in c if is_punctuated(tokens(u.text))]) for c in calls]
    sentences = [tokens(u.text) for call in calls for u in call]
    texts = [" ".join(sentence).encode() for sentence in sentences]

    def peer() -> list[list[float]]:
        return [list(map(model.score, texts)) for model in peers]

    plain = np.concatenate(
        [source.punctuated.sentence_scores(t) for t in source.punctuated.encoded(sentences)]
    )
    gap = np.abs(plain[:, :-1] - np.transpose(peer()) * np.log(10))
    theirs, ours = seconds(peer), seconds(lambda: [source.score(call) for call in calls])
    rows = [(name, f"{len(texts) / own:,.0f}") for name, own in (("KenLM", theirs), ("dialact", ours))]
    click.echo(table(rows, [f"against {len(peers)} acts", "utterances a second"]))
    click.echo(f"{theirs / ours:.1f} times KenLM; log probabilities differ by at most {gap.max():.1g}\n")


def growth(tagger: dialact.Tagger, calls: list[dialact.Conversation]) -> None:
    for size in (10_000, 100_000):
        talk = dialact.Conversation(list(islice(cycle(u for call in calls for u in call), size)))
        with Stopwatch() as spent:
            tagger.tag(talk, keep_segments=True)
        click.echo(f"one conversation of {size:,} utterances: {spent.cpu:.1f} s")


@click.command()
@corpora_argument
def main(corpora: Path) -> None:
    """CORPORA holds the folder swda."""
    with TemporaryDirectory() as scratch:
        train(corpora / "swda", Path(scratch, "model"))
        tagger, calls = dialact.load(Path(scratch, "model")), list(swda.read(corpora / "swda", "valid"))
        beside_kenlm(tagger, calls, Path(scratch, "arpa"))
        growth(tagger, calls)


if __name__ == "__main__":
    main()
