"""A child process that runs jobs one at a time, and dies with its parent."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Sequence
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from ...training.progress import Progress
from ..errors import USER_ERRORS, JobFailed

logger = logging.getLogger(__name__)


def call(job: str, devices: Sequence[str] | None, progress: Progress, arguments: dict[str, Any]) -> Any:
    from . import model_jobs

    return getattr(model_jobs, job)(model_jobs.Bench(devices, progress), **arguments)


class Worker:
    """The child stays between jobs, as importing torch takes seconds. One that has died is replaced."""

    def __init__(self) -> None:
        self._child: tuple[BaseProcess, Connection] | None = None
        self._closed = False

    def run(self, job: str, devices: Sequence[str] | None, progress: Progress, arguments: dict[str, Any]) -> Any:
        process, pipe = self._started()
        try:
            pipe.send((job, devices, arguments))
            while (message := pipe.recv())[0] == "progress":
                progress(*message[1])
        except (EOFError, OSError):
            process.join()
            if self._closed:
                raise InterruptedError from None
            raise JobFailed(
                f"The process of the {job} job ended with status {process.exitcode}. If memory ran out, "
                "lower micro_batch_tokens or decode_batch_tokens, or set lora_rank."
            ) from None
        except BaseException:
            process.kill()  # its answer would be taken for the next job's
            process.join()
            raise
        if message[0] == "error":
            raise message[1]
        return message[1]

    def close(self) -> None:
        self._closed = True
        if self._child:
            self._child[0].kill()
            self._child[0].join()

    def _started(self) -> tuple[BaseProcess, Connection]:
        if self._closed:
            raise InterruptedError
        if self._child is None or not self._child[0].is_alive():
            context = multiprocessing.get_context("spawn")
            pipe, child_pipe = context.Pipe()
            process = context.Process(target=_serve, args=(child_pipe,), name="riffle-worker", daemon=True)
            process.start()
            child_pipe.close()
            self._child = process, pipe
        return self._child


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    os.nice(5)  # the API and Label Studio stay quick beside it
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    sending = threading.Lock()  # shuffles on several devices report from threads

    def send(kind: str, value: object) -> None:
        with sending:
            pipe.send((kind, value))

    while True:
        try:
            job, devices, arguments = pipe.recv()
        except EOFError:
            return
        try:
            send("result", call(job, devices, lambda *report: send("progress", report), arguments))
        except USER_ERRORS as error:
            send("error", error)
        except Exception as error:
            logger.exception("The %s job failed", job)
            send("error", JobFailed(f"The {job} job failed: {type(error).__name__}: {error}"))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
