"""What the benchmarks share: arguments, timers, and reading and writing their data."""

import csv
import time
import wave
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import click
import numpy as np

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

corpora_argument = click.argument("corpora", type=FOLDER)
corpus_argument = click.argument("corpus", type=FOLDER)
split_option = click.option(
    "--split", type=click.Choice(["valid", "test"]), default="test", show_default=True
)


def parts_argument(*parts: Callable) -> Callable:
    """An argument that chooses among these functions by name, and takes them all by default."""
    named = {part.__name__: part for part in parts}
    return click.argument(
        "parts",
        nargs=-1,
        type=click.Choice(list(named)),
        callback=lambda _context, _parameter, names: [named[name] for name in names or named],
    )


@dataclass
class Stopwatch:
    """Adds up the seconds that its `with` blocks take, on the clock and of CPU."""

    cpu_clock: Callable[[], float] = time.process_time
    wall: float = 0.0
    cpu: float = 0.0

    def __enter__(self) -> Self:
        self.cpu -= self.cpu_clock()
        self.wall -= time.perf_counter()
        return self

    def __exit__(self, *_: object) -> None:
        self.wall += time.perf_counter()
        self.cpu += self.cpu_clock()


def timed(job: Callable[..., object], *arguments: object) -> Stopwatch:
    with Stopwatch() as spent:
        job(*arguments)
    return spent


def read_tsv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def read_sound(path: Path, rate: int) -> np.ndarray:
    """[channel, sample]"""
    from dialact.speech import audio

    return np.hstack(list(audio.chunks(path, rate)))


@contextmanager
def open_wav(path: Path, rate: int, channels: int = 1) -> Iterator[wave.Wave_write]:
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        yield file


def pcm(samples: np.ndarray) -> bytes:
    return (samples.clip(-1, 1) * 32767).astype("<i2").T.tobytes()


def write_wav(path: Path, pieces: Iterable[np.ndarray], rate: int, channels: int = 1) -> Path:
    """The pieces, one after another."""
    with open_wav(path, rate, channels) as file:
        for samples in pieces:
            file.writeframes(pcm(samples))
    return path
