"""Question-answer links against AMI's adjacency pairs, beside two rules.

A true link is an adjacency pair whose first part is an eliciting act, and whose second part is another
speaker's. A link is right if both its utterances are. The corpus's own links are hidden from every method.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import click
from common import corpus_argument

import dialact
from dialact.conversation import Conversation
from dialact.corpora import ami
from dialact.insight.analysis import Analysis
from dialact.insight.moves import ASKS
from dialact.labels import without_times
from dialact.schemes import load_scheme
from dialact.tables import percent, table

Links = set[tuple[str, int, int]]


def true_links(meetings: Sequence[Conversation]) -> Links:
    found = set()
    for meeting in meetings:
        moves = Analysis(meeting, load_scheme("ami")).moves
        places = {utterance.id: place for place, utterance in enumerate(meeting)}
        for answer, utterance in enumerate(meeting):
            question = places.get(utterance.reply_to)
            if (
                question is not None
                and ASKS in moves[question]
                and meeting[question].speaker != utterance.speaker
            ):
                found.add((meeting.name, question, answer))
    return found


def next_other_speaker(analysis: Analysis, skipping: Sequence[str] = ()) -> list[tuple[int, int]]:
    talk, moves = analysis.conversation, analysis.moves
    found = []
    for question in (place for place, move in enumerate(moves) if ASKS in move):
        for answer in range(question + 1, len(talk)):
            if talk[answer].speaker != talk[question].speaker and moves[answer].isdisjoint(skipping):
                found.append((question, answer))
                break
    return found


METHODS: dict[str, Callable[[Analysis], list[tuple[int, int]]]] = {
    "the next other speaker": next_other_speaker,
    "the same, past backchannels and fragments": partial(
        next_other_speaker, skipping=["backchannel", "incomplete"]
    ),
    "dialact": lambda analysis: [(question, answer) for answer, question in analysis.links.items()],
}


def scores(found: Links, true: Links) -> list[str]:
    right = len(found & true)
    return [
        f"{100 * x:.1f}"
        for x in (right / len(found), right / len(true), 2 * right / (len(found) + len(true)))
    ]


def unanswered(analyses: Sequence[Analysis], true: Links) -> str:
    linked = {link[:2] for link in true}
    asked = {(a.conversation.name, q.place): q.status for a in analyses for q in a.questions}
    called = {key for key, status in asked.items() if status == "unanswered"}
    return (
        f"{len(called)} of {len(asked)} questions called unanswered, of which "
        f"{percent(1 - len(called & linked) / len(called))} have no link in the corpus "
        f"(of all questions, {percent(1 - len(asked.keys() & linked) / len(asked))})"
    )


@click.command()
@corpus_argument
@click.option("--split", default="test", show_default=True)
@click.option("-m", "--model", default="conversation", show_default=True)
def main(corpus: Path, split: str, model: str) -> None:
    """CORPUS is the folder of AMI's manual annotations."""
    meetings = list(ami.read(corpus, split))
    true = true_links(meetings)
    hidden = [replace(m, utterances=[replace(u, reply_to=None) for u in m]) for m in meetings]
    tagger = dialact.load(model)
    settings = {
        "the corpus's acts": (hidden, load_scheme("ami")),
        f"the acts of {model}": (tagger.tag_all(hidden, keep_segments=True), tagger.scheme),
        f"the acts of {model}, no times": (
            tagger.tag_all(map(without_times, hidden), keep_segments=True),
            tagger.scheme,
        ),
    }
    click.echo(f"{len(meetings)} meetings, {len(true):,} links")
    for setting, (talks, scheme) in settings.items():
        analyses = [Analysis(talk, scheme) for talk in talks]
        rows = [
            (name, *scores({(a.conversation.name, *link) for a in analyses for link in method(a)}, true))
            for name, method in METHODS.items()
        ]
        click.echo("\n" + table(rows, [setting, "precision", "recall", "F1"]))
        click.echo(unanswered(analyses, true))


if __name__ == "__main__":
    main()
