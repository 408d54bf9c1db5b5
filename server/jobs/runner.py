"""Runs jobs: in this process for a command, or in one child for each device for the server."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, islice
from typing import NamedTuple, Protocol

from ...training.progress import Progress, silent
from ..environment import Cluster
from .job import Job, ListDevices, Result
from .worker import Assignment, Notify, Worker, call, ignore


class Runner(Protocol):
    def run(self, job: Job[Result], progress: Progress = silent, notify: Notify = ignore) -> Result:
        """`notify` is told what the user should know of how the job ran, such as a change of back end."""
        ...


class InlineRunner:
    def __init__(self, cluster: Cluster | None = None) -> None:
        self.cluster = cluster

    def run(self, job: Job[Result], progress: Progress = silent, notify: Notify = ignore) -> Result:
        return call(Assignment(job, None, self.cluster), progress, notify)


class Place(NamedTuple):
    device: str
    worker: Worker


class ProcessRunner:
    """Jobs wait their turn for a device. Training also takes any other devices that are free.

    With `at_once`, that many jobs share the devices, and each has one.
    """

    def __init__(
        self,
        devices: Sequence[str] | None = None,
        *,
        cluster: Cluster | None = None,
        at_once: int | None = None,
        silence_seconds: float | None = None,
        is_quick: bool = False,
    ) -> None:
        self._devices, self._cluster, self._at_once = devices, cluster, at_once
        self._workers = [Worker(silence_seconds, is_quick)]
        self._free: list[Place] | None = None
        self._changed = threading.Condition()
        self._closed = False

    def run(self, job: Job[Result], progress: Progress = silent, notify: Notify = ignore) -> Result:
        every_free = job.uses_every_device and not self._at_once
        with self._places(every_free, on_wait=lambda: progress("waiting for a device", 0, 0)) as taken:
            if self._closed:
                raise InterruptedError
            devices = [place.device for place in taken]
            return taken[0].worker.run(Assignment(job, devices, self._cluster), progress, notify)

    def close(self) -> None:
        """Running jobs raise InterruptedError. Their steps are repeated at the next start."""
        self._closed = True
        for worker in list(self._workers):
            worker.close()

    @contextmanager
    def _places(self, every_free: bool, on_wait: Callable[[], None]) -> Iterator[list[Place]]:
        with self._changed:
            free = self._free = self._all_places() if self._free is None else self._free
            if not free:
                on_wait()
            self._changed.wait_for(lambda: free)
            taken = free[:] if every_free else free[:1]
            del free[: len(taken)]
        try:
            yield taken
        finally:
            with self._changed:
                free.extend(taken)
                self._changed.notify_all()

    def _all_places(self) -> list[Place]:
        first = self._workers[0]
        # Only torch knows the devices, and this process never imports it.
        devices = self._devices or first.run(Assignment(ListDevices()), silent, ignore)
        count = self._at_once or len(devices)
        self._workers += [Worker(first.silence_seconds, first.is_quick) for _ in range(count - 1)]
        return list(map(Place, islice(cycle(devices), count), self._workers))
