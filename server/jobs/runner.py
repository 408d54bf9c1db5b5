"""Runs jobs: in this process for a command, or in one child for each device for the server."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

from ...training.progress import Progress, silent
from .worker import Worker, call


class Runner(Protocol):
    def run(self, job: str, progress: Progress = silent, /, **arguments: Any) -> Any:
        """Run the function of that name in `model_jobs`."""
        ...


class InlineRunner:
    def run(self, job: str, progress: Progress = silent, /, **arguments: Any) -> Any:
        return call(job, None, progress, arguments)


class ProcessRunner:
    """Jobs wait their turn for a device. Training also takes any other devices that are free."""

    def __init__(self, devices: Sequence[str] | None = None) -> None:
        self._free = list(devices) if devices else None
        self._workers: dict[str, Worker] = {}
        self._changed = threading.Condition()
        self._closed = False

    def run(self, job: str, progress: Progress = silent, /, **arguments: Any) -> Any:
        with self._devices(every_free=job == "train", on_wait=lambda: progress("waiting for a device", 0, 0)) as taken:
            if self._closed:
                raise InterruptedError
            return self._workers.setdefault(taken[0], Worker()).run(job, taken, progress, arguments)

    def close(self) -> None:
        """Running jobs raise InterruptedError. Their steps are repeated at the next start."""
        self._closed = True
        for worker in list(self._workers.values()):
            worker.close()

    @contextmanager
    def _devices(self, every_free: bool, on_wait: Callable[[], None]) -> Iterator[list[str]]:
        with self._changed:
            if self._free is None:
                # Only torch knows the devices, and this process never imports it.
                scout = self._workers["scout"] = Worker()
                self._free = list(scout.run("devices", None, silent, {}))
                self._workers[self._free[0]] = self._workers.pop("scout")
            free = self._free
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
