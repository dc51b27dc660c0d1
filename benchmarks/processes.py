"""Running `dialact` in a process of its own, and measuring what that costs."""

import re
import resource
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple, Self

import click
import psutil
from common import Stopwatch

DIALACT = [sys.executable, "-m", "dialact"]
SAMPLE_SECONDS = 0.01
SAMPLES_PER_SEARCH = 20
"""Looking for workers reads the whole process table, so it is done less often."""


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


class MemoryWatch:
    """The peak resident memory of a process and its workers together, during a `with` block.

    It is sampled, since the system's own peak leaves the workers out and counts what the parent held.
    """

    def __init__(self, process: psutil.Process) -> None:
        self.megabytes = 0.0
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, args=[process])

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def _watch(self, process: psutil.Process) -> None:
        members = [process]
        for sample in count():
            with suppress(psutil.Error):  # one of them has just ended
                if sample % SAMPLES_PER_SEARCH == 0:
                    members = family(process)
                self.megabytes = max(self.megabytes, sum(own.memory_info().rss for own in members) / 1e6)
            if self._done.wait(SAMPLE_SECONDS):
                return


def family(process: psutil.Process) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


def family_cpu(process: psutil.Process) -> float:
    """CPU seconds so far of a running process, its workers, and the workers that have ended."""
    return sum(sum(member.cpu_times()[:4]) for member in family(process))


def children_cpu() -> float:
    """CPU seconds of the commands that have ended."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def command(*arguments: str | Path, stdin: bytes = b"") -> Cost:
    """Run `dialact` from start to end. What it prints is dropped, unless it fails."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with Stopwatch(children_cpu) as spent:
        process = psutil.Popen([*DIALACT, *arguments], **pipes)
        with MemoryWatch(process) as memory:
            _, messages = process.communicate(stdin)
    if process.returncode:
        raise click.ClickException(f"dialact {arguments[0]} failed:\n{messages.decode(errors='replace')}")
    return Cost(spent.wall, spent.cpu, memory.megabytes)


@contextmanager
def served() -> Iterator[tuple[psutil.Process, str]]:
    """A server on a free port of loopback: its process, and its address."""
    arguments = [*DIALACT, "serve", "--host", "127.0.0.1", "--port", "0"]
    with psutil.Popen(arguments, stderr=subprocess.PIPE, text=True) as server:
        try:
            if not (address := re.search(r"127\.0\.0\.1:\d+", greeting := server.stderr.readline())):
                raise click.ClickException(f"dialact serve failed: {greeting}")
            yield server, address[0]
        finally:
            server.terminate()
