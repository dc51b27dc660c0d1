"""Live decisions beside the rules that voice frameworks use, and the time that `hear` takes."""

import re
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
from common import corpus_argument

import dialact
from dialact.conversation import Conversation
from dialact.corpora import mrda, swda, swda_asr
from dialact.evaluation.live import decision_at, overlaps, pauses, tradeoff
from dialact.live.stream import Stream
from dialact.live.truth import Moment, moments
from dialact.schemes import load_scheme
from dialact.tables import percent, table

FEEDBACK_WORDS = {
    "uh-huh",
    "um-hum",
    "yeah",
    "right",
    "okay",
    "yes",
    "oh",
    "hm",
    "huh",
    "mhm",
    "sure",
    "wow",
    "really",
    "yep",
}
THRESHOLDS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]


def meetings(root: Path, split: str) -> Iterator[Conversation]:
    """MRDA, with the tags that match Switchboard's feedback acts as "b", and all others as "sd"."""
    for meeting in mrda.read(root, split):
        for utterance in meeting:
            tags = re.split(r"[\^.:]", utterance.extra[mrda.FULL_TAG])
            utterance.act = "b" if {"b", "bh", "ba", "aa", "bk", "m"}.intersection(tags) else "sd"
        yield replace(meeting, utterances=[u for u in meeting if u.extra[mrda.FULL_TAG] not in ("z", "")])


READERS = {"swda_timed": swda.read_timed, "swda_asr": swda_asr.read_best, "mrda": meetings}


def bare(call: list[Moment]) -> list[Moment]:
    for moment in call:
        moment.text = moment.text.lower().strip(".,?!").replace("uhhuh", "uh-huh")  # ICSI's spelling
    return call


def interruptions(calls: list[list[Moment]], stream: Stream) -> str:
    cases = [(overlap, call) for call in calls for overlap in overlaps(call)]
    truth = np.array([overlap.words[-1].takes_floor for overlap, _ in cases])
    rules = {
        "two words or more": [len(overlap.words) > 1 for overlap, _ in cases],
        "word list": [any(w.text not in FEEDBACK_WORDS for w in overlap.words) for overlap, _ in cases],
        "dialact": [decision_at(overlap.position, call, stream).takes_floor > 0.5 for overlap, call in cases],
    }
    wrong = {rule: np.array(said) != truth for rule, said in rules.items()}
    rows = [(rule, *(percent(part.mean()) for part in (w, w[~truth], w[truth]))) for rule, w in wrong.items()]
    return table(rows, [f"{len(cases):,} overlaps", "errors", "stops for feedback", "misses an interruption"])


def turn_ends(calls: list[list[Moment]], stream: Stream) -> str:
    paused = [call[position] for call in calls for position in pauses(call)]
    decisions = [decision_at(position, call, stream) for call in calls for position in pauses(call)]
    rows = []
    for threshold in THRESHOLDS:
        ours = tradeoff(paused, [decision.patience(threshold) for decision in decisions])
        fixed = tradeoff(paused, ours.waiting)
        rows.append((threshold, f"{ours.waiting:.2f}", percent(ours.cut_ins), percent(fixed.cut_ins)))
    return table(
        rows, [f"{len(paused):,} pauses: threshold", "wait, s", "false cut-ins", "with a timeout that long"]
    )


def latency(call: list[Moment], stream: Stream) -> str:
    stream.reset()
    seconds = []
    for moment in call:
        started = time.perf_counter()
        stream.hear(moment.speaker, moment.text, moment.start, moment.end)
        seconds.append(time.perf_counter() - started)
    median, worst = 1000 * np.quantile(seconds, [0.5, 0.99])
    return f"hear, {len(call):,} words: median {median:.2f} ms, 99th percentile {worst:.2f} ms"


@click.command()
@corpus_argument
@click.option("--split", default="valid", show_default=True)
@click.option("-m", "--model", default="conversation", show_default=True)
def main(corpus: Path, split: str, model: str) -> None:
    """CORPUS is a folder named swda_timed, swda_asr or mrda."""
    scheme, stream = load_scheme("swbd-damsl"), dialact.load(model).stream()
    calls = [bare(moments(conversation, scheme)) for conversation in READERS[corpus.name](corpus, split)]
    for measure in (interruptions, turn_ends):
        click.echo(measure(calls, stream) + "\n")
    click.echo(latency(calls[0], stream))


if __name__ == "__main__":
    main()
