"""The inputs that commands.py times, made from public corpora and the example call."""

import csv
import functools
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from common import EXAMPLES, read_sound, write_wav

import dialact
from dialact.conversation import Conversation, Utterance
from dialact.corpora import dstc2, dstc2_date, intents, swda
from dialact.evaluation.segmentation import unsegmented

WORDS_PER_HOUR = 11_000
RATE = 8000
EXAMPLES_PER_INTENT = 10


class Workload(NamedTuple):
    name: str
    suffix: str
    write: Callable[[Path, Path], object]
    """A function of the corpora's folder and the path to write."""
    long: bool = False
    """Whether it takes so long that it runs only on request."""

    def made(self, corpora: Path, folder: Path) -> Path:
        if not (path := folder / (self.name + self.suffix)).exists():
            self.write(corpora, path)
        return path


def records(name: str, talk: Callable[[Path], Iterable[Conversation]], *, long: bool = False) -> Workload:
    return Workload(name, ".jsonl", lambda corpora, path: dialact.write(talk(corpora), path), long)


@functools.cache
def switchboard(corpora: Path) -> list[Conversation]:
    """About twelve hours of talk."""
    return list(swda.read(corpora / "swda", "valid"))


def lasting(hours: float, calls: Iterable[Conversation]) -> Conversation:
    """The calls as one conversation, repeated if they are too short."""
    endless = cycle(row for call in calls for row in call)
    rows, words = [], 0
    while words < hours * WORDS_PER_HOUR:
        row = next(endless)
        rows.append(Utterance(row.text, row.speaker, act=row.act))
        words += len(row.text.split())
    return Conversation(rows, "talk")


def length(hours: float) -> str:
    return f"{hours * WORDS_PER_HOUR:,.0f} words" if hours < 1 else f"{hours} hour" + "s" * (hours > 1)


def talk(hours: float, *, long: bool = False) -> Workload:
    """Whole turns, without acts."""
    return records(
        length(hours), lambda corpora: lasting(hours, map(unsegmented, switchboard(corpora))), long=long
    )


def coded(hours: float) -> Workload:
    """Utterances with the corpus's acts."""
    return records(f"{length(hours)} with acts", lambda corpora: lasting(hours, switchboard(corpora)))


def agent_logs(count: int, *, labelled: bool = False) -> Workload:
    """DSTC2 calls with their ratings, and perhaps with DATE labels."""

    def calls(corpora: Path) -> Iterable[Conversation]:
        for call in islice(dstc2_date.read(corpora / "dstc2", "valid"), count):
            rows = [replace(row, act=row.act if labelled else None, nbest=[]) for row in call]
            yield replace(call, utterances=rows)

    return records(f"{count} agent logs" + " with acts" * labelled, calls)


def nbest_lists(count: int) -> Workload:
    return records(
        f"{count} calls with 10-best lists",
        lambda corpora: islice(dstc2.read(corpora / "dstc2", "valid"), count),
    )


def clinc(corpora: Path, split: str) -> Conversation:
    [rows] = intents.read_clinc(corpora / "clinc150", split)
    return rows


def queries(count: int) -> Workload:
    def write(corpora: Path, path: Path) -> None:
        path.write_text("".join(f"{row.text}\n" for row in clinc(corpora, "test")[:count]), encoding="utf-8")

    return Workload(f"{count:,} quer{'y' if count == 1 else 'ies'}", ".txt", write)


def coded_queries(routes: int) -> Workload:
    def write(corpora: Path, path: Path) -> None:
        rows = clinc(corpora, "train")
        with path.open("w", encoding="utf-8", newline="") as file:
            (sheet := csv.writer(file)).writerow(["text", "act"])
            for name in list(dict.fromkeys(row.act for row in rows))[:routes]:
                sheet.writerows([(row.text, name) for row in rows if row.act == name][:EXAMPLES_PER_INTENT])

    return Workload(f"{routes * EXAMPLES_PER_INTENT} queries with routes", ".csv", write)


def recording(minutes: int, *, long: bool = False) -> Workload:
    """The example call, which is synthetic stereo speech, repeated."""

    def write(_: Path, path: Path) -> None:
        call, size = read_sound(EXAMPLES / "call.opus", RATE), minutes * 60 * RATE
        pieces = (call[:, : size - start] for start in range(0, size, call.shape[1]))
        write_wav(path, pieces, RATE, channels=len(call))

    return Workload(f"{minutes} minute{'s' * (minutes > 1)} of sound", ".wav", write, long)


def _train_word_model(corpora: Path, path: Path) -> None:
    calls = list(islice(dstc2.read(corpora / "dstc2", "train"), 200))
    dialact.train(calls, path, method="ngram", scheme="dstc2", folds=0)


WORD_MODEL = Workload("word model", "", _train_word_model)
NOTHING = Workload("", "nothing", lambda _, path: path.touch())
