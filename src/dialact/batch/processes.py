"""Workers on this machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Self

from dialact.batch.job import Job
from dialact.batch.workers import Done, WorkerLostError, packed, work
from dialact.files import Input


class Processes:
    def __init__(self, job: Job, count: int) -> None:
        self.count = count
        self._order = packed(job)
        self._pool = self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def submit(self, parcel: Sequence[Input]) -> Callable[[], Done]:
        try:
            future = self._pool.submit(work, self._order, parcel)
        except BrokenExecutor:
            self._pool = self._start()
            future = self._pool.submit(work, self._order, parcel)

        def wait() -> Done:
            try:
                return future.result()
            except BrokenExecutor as error:
                raise WorkerLostError from error

        return wait

    def _start(self) -> ProcessPoolExecutor:
        # A fork would copy ONNX Runtime's locks without the threads that hold them.
        return ProcessPoolExecutor(self.count, multiprocessing.get_context("spawn"), follow_parent)


def follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even when it is killed outright."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
