"""Carries progress from Ray's tasks to their job, so that a slow task is not taken for a hung one."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from ...training.progress import Progress

REPORT_SECONDS = 1
QUEUED = ("waiting for the cluster", 0, 0)

Report = tuple[str, int, int]


class ProgressRelay:
    """Holds the latest report of the one job that a process runs at a time."""

    def __init__(self) -> None:
        self._running: set[int] = set()
        self._news: Report | None = None

    def reset(self) -> None:
        self._running.clear()

    def report(self, task: int, news: Report | None) -> None:
        """None when the task ends."""
        (self._running.add if news else self._running.discard)(task)
        self._news = news

    def read(self) -> Report | None:
        news, self._news = self._news, None
        return news or (None if self._running else QUEUED)


@cache
def own_relay() -> Any:
    """On this machine, so that it is not lost with another."""
    here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
    actor: Any = ray.remote(num_cpus=0, max_restarts=-1, max_task_retries=-1)(ProgressRelay)
    return actor.options(scheduling_strategy=here).remote()


@contextmanager
def reporting(relay: Any, task: int) -> Iterator[Progress]:
    sent_at = -REPORT_SECONDS

    def report(stage: str, done: int, total: int) -> None:
        nonlocal sent_at
        if time.monotonic() - sent_at >= REPORT_SECONDS:
            sent_at = time.monotonic()
            relay.report.remote(task, (stage, done, total))

    report("loading the model", 0, 0)
    try:
        yield report
    finally:
        relay.report.remote(task, None)
