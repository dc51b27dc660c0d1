"""Workers on a Ray cluster. They read the inputs and send the results back; only this machine writes."""

import logging
import os
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest import mock
from urllib.parse import urlsplit

from dialact.batch.job import Job
from dialact.batch.workers import Done, WorkerLostError, packed, work
from dialact.errors import DialactError, needs_extra
from dialact.files import Input
from dialact.speech import is_recording

LOCAL = "local"
_PATIENCE = 10.0
_STORE_BYTES = 256 << 20
_ON_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}  # despite its name, it does this on Linux too


class ClusterError(DialactError):
    """A cluster that can't be reached or can't do the work."""


class Cluster:
    """Ray keeps a worker between tasks, and the worker keeps the model."""

    def __init__(self, ray: Any, job: Job) -> None:
        self._ray = ray
        self._order = packed(job)
        self._task = ray.remote(num_cpus=1, max_calls=0, max_retries=2)(_work_in)

    @property
    def count(self) -> int:
        """Asked afresh each time, since nodes come and go."""
        return max(1, int(self._ray.cluster_resources().get("CPU", 0)))

    def submit(self, parcel: Sequence[Input]) -> Callable[[], Done]:
        errors = self._ray.exceptions
        task = self._task
        if any(is_recording(source.path) for source in parcel) and self._ray.cluster_resources().get("GPU"):
            task = task.options(num_gpus=1)
        result = task.remote(Path.cwd(), self._order, parcel)

        def wait() -> Done:
            try:
                done: Done = self._ray.get(result)
            except (
                errors.WorkerCrashedError,
                errors.NodeDiedError,
                errors.ObjectLostError,
                errors.OutOfMemoryError,
            ) as error:
                raise WorkerLostError from error
            except (errors.RayError, ConnectionError) as error:
                cause = getattr(error, "cause", error)
                raise ClusterError(f"the Ray cluster can't do the work: {_last_line(cause)}") from error
            return done

        return wait


def _work_in(folder: Path, order: bytes, parcel: Sequence[Input]) -> Done:
    with suppress(OSError):  # only relative paths need it, and they will be reported as missing
        os.chdir(folder)
    return work(order, parcel)


@contextmanager
def connected(address: str, job: Job) -> Iterator[Cluster]:
    """`address` is whatever `ray.init` takes. "local" starts Ray on this machine for the while."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ |= _ON_LOOPBACK if address == LOCAL else {}  # Ray reads this on import
    with needs_extra("ray", "Tagging on a Ray cluster"):
        import ray

    if ray.is_initialized():  # the caller's own connection, which is theirs to close
        yield Cluster(ray, job)
        return
    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if address == LOCAL:
            with private_head():
                ray.init(
                    LOCAL,
                    num_cpus=job.tagger.threads,
                    object_store_memory=_STORE_BYTES,
                    include_dashboard=False,
                    **quiet,
                )
        else:
            _check_open(address)
            ray.init(address, **quiet)
    except Exception as error:  # Ray raises many kinds, bare Exception among them
        raise ClusterError(f"--ray {address}: can't connect: {_last_line(error)}") from error
    try:
        yield Cluster(ray, job)
    finally:
        ray.shutdown()


@contextmanager
def private_head() -> Iterator[None]:
    """A head node started in here listens on loopback alone and calls no other host.

    With the dashboard and usage statistics off, Ray still starts the dashboard's process, which asks the
    cloud providers' metadata addresses where it runs. No setting prevents that, so the process isn't started.
    """
    with (
        mock.patch.dict(os.environ, _ON_LOOPBACK, RAY_USAGE_STATS_ENABLED="0"),
        mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        mock.patch("ray._private.node.Node.start_api_server"),
    ):
        yield


def _check_open(address: str) -> None:
    """Ray itself would try a mistyped address for many minutes."""
    place = urlsplit(f"//{address.removeprefix('ray://')}")
    if place.hostname and place.port:
        socket.create_connection((place.hostname, place.port), _PATIENCE).close()


def _last_line(error: BaseException) -> str:
    return str(error).strip().rpartition("\n")[2] or type(error).__name__
