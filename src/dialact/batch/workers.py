"""Handing inputs to workers in other processes, a few at a time, and surviving their loss."""

import functools
import logging
import os
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from logging.handlers import BufferingHandler
from typing import NamedTuple, Protocol

from dialact.batch.finding import size_of
from dialact.batch.fingerprints import model_digest
from dialact.batch.job import Job, Outcome
from dialact.errors import InputError, ModelError
from dialact.files import Input
from dialact.speech import is_recording

PARCEL_BYTES = 32_000
PARCEL_FILES = 32
"""Small files travel together, so that sending them costs little beside tagging them."""
AHEAD = 3
"""Parcels under way for each worker. Nothing else is held, so memory stays flat."""

log = logging.getLogger("dialact")


class Done(NamedTuple):
    outcomes: list[Outcome]
    notes: list[tuple[int, str]]
    """What was logged meanwhile, with its level."""


class WorkerLostError(Exception):
    """The process that had a parcel died."""


class Workers(Protocol):
    @property
    def count(self) -> int: ...

    def submit(self, parcel: Sequence[Input]) -> Callable[[], Done]:
        """Start on a parcel. The function returned waits for it, and may raise WorkerLostError."""


def packed(job: Job) -> bytes:
    """All that a worker needs to know. Each worker takes one core."""
    return pickle.dumps((replace(job, threads=1), model_digest(job.model)))


def work(order: bytes, parcel: Sequence[Input]) -> Done:
    """This runs in the worker."""
    job, notes = _set_up(order)
    done = Done([job.run(source) for source in parcel], [(r.levelno, r.getMessage()) for r in notes.buffer])
    notes.flush()
    return done


@functools.lru_cache(maxsize=1)
def _set_up(order: bytes) -> tuple[Job, BufferingHandler]:
    job, digest = pickle.loads(order)
    if model_digest(job.model) != digest:
        raise ModelError(f"{job.model}: a worker has another model, or another dialact, than this machine")
    job.load_model()
    os.environ["TQDM_DISABLE"] = "1"  # the one bar is the caller's
    notes = BufferingHandler(capacity=1 << 30)
    log.handlers, log.propagate = [notes], False
    log.setLevel(logging.INFO)
    return job, notes


def spread(workers: Workers, inputs: Iterable[Input]) -> Iterator[Outcome]:
    """The outcomes, in the order of the inputs."""
    pending: deque[tuple[list[Input], Callable[[], Done]]] = deque()

    def oldest() -> Iterator[Outcome]:
        results = [_collected(*pending.popleft())]
        # With nothing else under way, an input that kills its worker takes no other with it.
        while pending and results[0][1] is None:
            results.append(_collected(*pending.popleft()))
        for parcel, done in results:
            yield from _received(done) if done else (_alone(workers, source) for source in parcel)

    for parcel in _parcels(inputs):
        pending.append((parcel, workers.submit(parcel)))
        while len(pending) > AHEAD * workers.count:
            yield from oldest()
    while pending:
        yield from oldest()


def _collected(parcel: list[Input], wait: Callable[[], Done]) -> tuple[list[Input], Done | None]:
    try:
        return parcel, wait()
    except WorkerLostError:
        return parcel, None


def _alone(workers: Workers, source: Input) -> Outcome:
    if done := _collected([source], workers.submit([source]))[1]:
        return _received(done)[0]
    return Outcome(
        source, error=InputError(f"{source.path}: its worker died twice, perhaps for lack of memory")
    )


def _received(done: Done) -> list[Outcome]:
    for level, message in done.notes:
        log.log(level, "%s", message)
    return done.outcomes


def _parcels(inputs: Iterable[Input]) -> Iterator[list[Input]]:
    parcel: list[Input] = []
    size = 0
    for source in inputs:
        parcel.append(source)
        size += size_of(source)
        if size >= PARCEL_BYTES or len(parcel) >= PARCEL_FILES or is_recording(source.path):
            yield parcel
            parcel, size = [], 0
    if parcel:
        yield parcel
