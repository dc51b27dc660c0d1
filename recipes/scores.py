"""Score the bundled `conversation` and `meeting` models. Their recipes put these figures on their cards."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

import dialact
from dialact.conversation import Conversation
from dialact.corpora import ami, meeting_acts, mrda, swda
from dialact.evaluation.acts import detection
from dialact.evaluation.evaluate import Evaluation
from dialact.labels import without_times
from dialact.schemes import load_scheme
from dialact.tables import percent
from dialact.tagger.tagger import Tagger
from dialact.words import from_words

SPLITS = ("valid", "test")
SOUGHT_AFTER = ("qy^d", "ar", "fa", "ft")
"""Rare acts that users look for: declarative questions, rejections, apologies and thanks."""
Line = tuple[str, str]


def switchboard(corpora: Path, split: str) -> dict[str, list[Conversation]]:
    bare = list(swda.read_timed(corpora / "swda_timed", split))
    return {
        "swda-42": list(swda.read(corpora / "swda", split)),
        "bare": [without_times(call) for call in bare],
        "bare, timed": bare,
    }


def icsi(corpora: Path, split: str) -> dict[str, list[Conversation]]:
    meetings = list(map(meeting_acts.with_meeting_acts, mrda.read(corpora / "mrda", split)))
    return {"MRDA": meetings, "MRDA, bare, timed": list(map(_bare, meetings))}


def _bare(meeting: Conversation) -> Conversation:
    """The timed words alone, without punctuation. Utterances that have none are left out."""
    rows = []
    for row in meeting:
        if words := [w._replace(text=w.text.lower().strip(".,?!")) for w in row.words if w.start is not None]:
            rows.append(replace(from_words(words, row.speaker), act=row.act))
    return replace(meeting, utterances=rows)


def line(name: str, result: Evaluation) -> Line:
    acts, cuts = result.agreement, result.segmentation
    figures = [
        f"accuracy {percent(acts.accuracy)} ({' to '.join(map(percent, acts.interval))})",
        f"macro-F1 {percent(acts.macro_f1)}",
        f"ECE {acts.ece:.3f}",
    ]
    if cuts:
        figures += [
            f"groups {percent(result.group_accuracy)}",
            f"DSER {percent(cuts.dser)}",
            f"DER {percent(cuts.der)}",
        ]
    return f"{name}, {acts.utterances:,} utterances", ", ".join(figures)


def _protocol_lines(tagger: Tagger, protocols: dict[str, list[Conversation]], split: str) -> Iterator[Line]:
    results = {name: dialact.evaluate(talks, tagger) for name, talks in protocols.items()}
    yield from (line(f"{name}, {split}", result) for name, result in results.items())
    if split == "valid":  # the test splits have too few
        name, result = next(iter(results.items()))
        rare = {tag: result.agreement.acts[tag] for tag in SOUGHT_AFTER}
        scores = (f"`{tag}` {percent(act.f1)} of {act.support}" for tag, act in rare.items())
        yield f"{name}, {split}, F1 of rare acts", ", ".join(scores)


def _ami_line(tagger: Tagger, corpora: Path) -> Line:
    """AMI's acts are no model's own, so only their groups are compared."""
    meetings, scheme = list(ami.read(corpora / "ami", "test")), load_scheme("ami")
    tagged = (u for meeting in tagger.tag_all(meetings, keep_segments=True) for u in meeting if u.reference)
    true, found = np.array([(scheme.group(u.reference), u.group) for u in tagged]).T
    f1 = detection(found == "question", true == "question").f1
    return (
        f"AMI, test, {len(true):,} utterances",
        f"groups {percent((true == found).mean())}, question F1 {percent(f1)}",
    )


def conversation_lines(tagger: Tagger, corpora: Path) -> Iterator[Line]:
    for split in SPLITS:
        yield from _protocol_lines(tagger, switchboard(corpora, split), split)
    yield _ami_line(tagger, corpora)


def meeting_lines(tagger: Tagger, corpora: Path) -> Iterator[Line]:
    for split in SPLITS:
        protocols = icsi(corpora, split)
        basic = dialact.evaluate(protocols["MRDA"], tagger, classes=meeting_acts.basic_classes())
        yield line(f"MRDA, 5 classes, {split}", basic)
        yield from _protocol_lines(tagger, protocols, split)
    yield _ami_line(tagger, corpora)


LINES = {"conversation": conversation_lines, "meeting": meeting_lines}


def measured(tagger: Tagger, corpora: Path) -> dict[str, str]:
    """The scores are printed as they come."""
    scores = {}
    for name, value in LINES[tagger.card.name](tagger, corpora):
        click.echo(f"{name}: {value}")
        scores[name] = value
    return scores


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("models", nargs=-1, type=click.Choice(list(LINES)))
def main(corpora: Path, models: list[str]) -> None:
    """CORPORA holds the folders swda, swda_timed, mrda and ami."""
    for model in models or LINES:
        measured(dialact.load(model), corpora)


if __name__ == "__main__":
    main()
