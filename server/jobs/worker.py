"""A child process that runs jobs one at a time, and dies with its parent."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, Generic, NamedTuple

from ...training.progress import Progress
from .. import logs
from ..environment import Cluster
from ..errors import USER_ERRORS, JobFailed
from .job import Job, JobContext, Result

logger = logging.getLogger(__name__)


Notify = Callable[[str], None]


def ignore(notice: str) -> None:
    """The `Notify` of a caller for whom the log is enough."""


class Assignment(NamedTuple, Generic[Result]):
    """A job, and where it runs."""

    job: Job[Result]
    devices: Sequence[str] | None = None
    cluster: Cluster | None = None


class _Notices(logging.Handler):
    def __init__(self, notify: Notify) -> None:
        super().__init__(logging.WARNING)
        self._notify = notify

    def emit(self, record: logging.LogRecord) -> None:
        self._notify(record.getMessage())
        if not logging.root.handlers and logging.lastResort:  # a command has no log, and this handler hides the default
            logging.lastResort.handle(record)


def call(assignment: Assignment[Result], progress: Progress, notify: Notify) -> Result:
    """Run a job in this process. Warnings about the model and its back end go to `notify`, and to the log."""
    sources = [logging.getLogger(f"riffle.training.{name}") for name in ("backends", "models")]
    notices = _Notices(notify)
    for source in sources:
        source.addHandler(notices)
    try:
        return assignment.job.run(JobContext(progress, assignment.devices, assignment.cluster))
    finally:
        for source in sources:
            source.removeHandler(notices)


class Watchdog(threading.Thread):
    """Kills a process that has not been heard from. That also frees a send or a receive that is stuck halfway."""

    def __init__(self, process: BaseProcess, seconds: float | None) -> None:
        super().__init__(name="riffle-watchdog", daemon=True)
        self.process, self.seconds = process, seconds
        self.heard_at, self.done, self.has_killed = time.monotonic(), threading.Event(), False

    def run(self) -> None:
        while self.seconds and not self.done.wait(self.seconds / 10):
            if time.monotonic() - self.heard_at > self.seconds:
                self.has_killed = True
                self.process.kill()
                return


class Worker:
    """The child stays between jobs, as importing torch takes seconds. One that has died is replaced."""

    def __init__(self, silence_seconds: float | None = None, is_quick: bool = False) -> None:
        """A quick one does the short jobs that a person waits for, and goes before the others on the CPU."""
        self.silence_seconds, self.is_quick = silence_seconds, is_quick
        self._child: tuple[BaseProcess, Connection] | None = None
        self._starting = threading.Lock()
        self._closed = False

    def run(self, assignment: Assignment[Result], progress: Progress, notify: Notify) -> Result:
        process, pipe = self._started()
        (watchdog := Watchdog(process, self.silence_seconds)).start()
        try:
            message = _exchange(pipe, assignment, progress, notify, watchdog)
        except BaseException:
            process.kill()  # its answer would be taken for the next job's
            process.join()
            raise
        finally:
            watchdog.done.set()
        if message is None:
            process.join()
            raise InterruptedError if self._closed else _death(assignment.job, watchdog)
        if message[0] == "error":
            raise message[1]
        return message[1]

    def close(self) -> None:
        with self._starting:
            self._closed = True
        if self._child:
            self._child[0].kill()
            self._child[0].join()

    def _started(self) -> tuple[BaseProcess, Connection]:
        with self._starting:
            if self._closed:
                raise InterruptedError
            if self._child is None or not self._child[0].is_alive():
                context = multiprocessing.get_context("spawn")
                pipe, child_pipe = context.Pipe()
                process = context.Process(
                    target=_serve, args=(child_pipe, self.is_quick), name="riffle-worker", daemon=True
                )
                process.start()
                child_pipe.close()
                self._child = process, pipe
            return self._child


def _exchange(
    pipe: Connection, assignment: Assignment[Any], progress: Progress, notify: Notify, watchdog: Watchdog
) -> tuple[str, Any] | None:
    """The child's last message, or None if it died."""
    with suppress(OSError):
        pipe.send(assignment)
    while True:
        try:
            kind, value = pipe.recv()
        except (EOFError, OSError):
            return None
        if kind == "progress":
            progress(*value)
        elif kind == "notice":
            notify(value)
        else:
            return kind, value
        watchdog.heard_at = time.monotonic()


def _death(job: Job[Any], watchdog: Watchdog) -> JobFailed:
    if watchdog.has_killed:
        return JobFailed(
            f"The {job.name} job hung: it reported nothing for {(watchdog.seconds or 0) / 60:.3g} minutes, and was "
            "ended. If it was only slow, raise RIFFLE_JOB_SILENCE_MINUTES."
        )
    return JobFailed(
        f"The process of the {job.name} job ended with status {watchdog.process.exitcode}. If memory ran out, "
        "lower micro_batch_tokens or decode_batch_tokens, or set lora_rank."
    )


def _serve(pipe: Connection, is_quick: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if is_quick:
        from ...training.devices import halve_threads

        halve_threads()
    else:
        os.nice(5)  # the API, Label Studio and the quick worker stay quick beside it
    logs.configure()
    sending = threading.Lock()  # shuffles on several devices report from threads

    def send(kind: str, value: object) -> None:
        with sending:
            pipe.send((kind, value))

    while True:
        try:
            assignment: Assignment[Any] = pipe.recv()
        except EOFError:
            return
        job = assignment.job
        try:
            send("result", call(assignment, lambda *report: send("progress", report), partial(send, "notice")))
        except USER_ERRORS as error:
            send("error", error)
        except Exception as error:
            logger.exception("The %s job failed", job.name)
            send("error", JobFailed(f"The {job.name} job failed: {type(error).__name__}: {error}"))
        if "torch" in sys.modules and not is_quick:
            from ...training.devices import release_gpu_memory

            release_gpu_memory()  # Training in another worker may take this device next.


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
