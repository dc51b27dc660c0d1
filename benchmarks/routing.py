"""Routing with a user's own examples on the intent corpora, and the speed of the `query` model."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import mean, median

import click
from common import Stopwatch, corpora_argument, split_option, timed

import dialact
from dialact.conversation import Conversation
from dialact.corpora import intents
from dialact.parallel import cores
from dialact.tables import percent, table

PEER = "sentence-transformers/all-MiniLM-L6-v2"
Routed = Sequence[tuple[str | None, dialact.Route]]
"""Each query's true route, and the one found."""


@click.group()
def main() -> None:
    """CORPORA holds the folders fewshot_intent and clinc150."""


def routed(tagger: dialact.Tagger, rows: Conversation) -> Routed:
    routes = dialact.Router(tagger).route_all(row.text for row in rows)
    return [(row.act, route) for row, route in zip(rows, routes, strict=True)]


def accuracy(found: Routed) -> str:
    """A query that is turned away counts as an error."""
    return percent(mean(route.act == act for act, route in found))


def forced(found: Routed) -> str:
    """As the literature scores it: the likeliest route, with none ruled out."""
    return percent(mean(next(filter(None, route.probabilities)) == act for act, route in found))


@main.command()
@corpora_argument
@split_option
def few_shot(corpora: Path, split: str) -> None:
    """Ten examples a class, default settings."""
    lines = []
    for name in ("BANKING77", "CLINC150", "HWU64"):
        with Stopwatch() as spent:
            tagger = dialact.train(corpora / "fewshot_intent" / name / "train_10")
        found = routed(tagger, intents.read_split(corpora / "fewshot_intent" / name / split))
        lines.append((name, accuracy(found), forced(found), f"{spent.wall:.0f}", f"{spent.cpu:.0f}"))
    click.echo(table(lines, ["corpus", "accuracy", "never rejecting", "training, s", "CPU s"]))


@main.command()
@corpora_argument
@split_option
def out_of_scope(corpora: Path, split: str) -> None:
    """All of CLINC150, with and without its 100 out-of-scope training queries."""
    [train], [valid], [scored] = (
        intents.read_clinc(corpora / "clinc150", own) for own in ("train", "valid", split)
    )
    lines = []
    for name, dropped in ("in-scope only", "oos"), ("with oos", None):
        rows, held_out = ([row for row in part if row.act != dropped] for part in (train, valid))
        found = routed(dialact.train(rows, valid=held_out), scored)
        inside = [(act, route) for act, route in found if act != "oos"]
        rejected = percent(mean(route.act is None for act, route in found if act == "oos"))
        lines.append((name, accuracy(inside), forced(inside), rejected))
    click.echo(table(lines, ["training", "in-scope accuracy", "never rejecting", "out of scope rejected"]))


@main.command()
@corpora_argument
@click.option("--threads", type=int, default=cores())
def speed(corpora: Path, threads: int) -> None:
    """Beside sentence-transformers, which only embeds. Install it first. No query is used twice."""
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(threads)
    texts = [*dict.fromkeys(row.text for row in intents.read_split(corpora / "fewshot_intent/CLINC150/test"))]
    Random(0).shuffle(texts)
    warm_up, singles, bulk = texts[:100], texts[100:400], texts[400:]
    peer = SentenceTransformer(PEER, device="cpu")
    router = dialact.Router(dialact.load("query", threads=threads))
    jobs = {
        "dialact": (router.route, lambda many: list(router.route_all(many))),
        "sentence-transformers": (peer.encode, peer.encode),
    }
    lines = []
    for name, (one, many) in jobs.items():
        many(warm_up)
        alone, together = [timed(one, text) for text in singles], timed(many, bulk)
        latency = median(spent.wall for spent in alone), median(spent.cpu for spent in alone)
        rates = len(bulk) / together.wall, len(bulk) / together.cpu
        lines.append((name, *(f"{1000 * own:.2f}" for own in latency), *(f"{own:,.0f}" for own in rates)))
    click.echo(table(lines, ["", "one query, ms", "CPU ms", "queries/s", "per CPU second"]))


if __name__ == "__main__":
    main()
