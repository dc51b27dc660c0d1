"""Doing a job on many inputs: on threads, on processes or on a cluster."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from dialact.batch.finding import is_pipe, size_of
from dialact.batch.job import Job, Outcome
from dialact.errors import InputError
from dialact.files import Input
from dialact.parallel import ordered_map
from dialact.progress import progress
from dialact.speech import is_recording

WORTH_A_PROCESS = 200_000
"""Bytes of transcripts that take a few times longer to tag than a process takes to start."""
THREADS_FILL = 4
"""Cores that threads keep busy before they wait for the interpreter."""


@dataclass(frozen=True)
class Runner:
    job: Job
    ray: str | None = None
    """A cluster's address, or "local"."""
    processes: bool = False
    """Whether it may start processes. These import the main script, which must be safe to import."""

    def outcomes(self, inputs: Sequence[Input]) -> Generator[Outcome, None, None]:
        """In order, holding only a few inputs in memory at a time. Where they ran makes no difference."""
        self.job.load_model()
        with ExitStack() as stack:
            outcomes = self._start(inputs, stack) if inputs else iter(())
            with progress("tagging", len(inputs), "files") as advance:
                for outcome in outcomes:
                    advance(1)
                    yield outcome

    def _start(self, inputs: Sequence[Input], stack: ExitStack) -> Iterator[Outcome]:
        piped = any(map(is_pipe, inputs))
        if self.ray:
            from dialact.batch.cluster import connected
            from dialact.batch.workers import spread

            if piped:
                raise InputError("a Ray cluster can't read standard input or a pipe; give it files")
            return spread(stack.enter_context(connected(self.ray, self.job)), inputs)
        if any(is_recording(source.path) for source in inputs):  # the recognizer fills every core
            return map(self.job.run, inputs)
        cores = self.job.tagger.threads
        count = min(cores, len(inputs) // 4, sum(map(size_of, inputs)) // WORTH_A_PROCESS)
        if self.processes and not piped and count >= max(2, min(cores, THREADS_FILL)):
            from dialact.batch.processes import Processes
            from dialact.batch.workers import spread

            return spread(stack.enter_context(Processes(self.job, count)), inputs)
        return ordered_map(self.job.run, inputs, min(cores, len(inputs)))
