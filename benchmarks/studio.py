"""What the local Label Studio costs to start, and what publishing and polling cost as a project grows."""

import json
import platform
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from riffle.integration.studio.client import Studio
from riffle.integration.studio.connection import Connection
from riffle.integration.studio.local import LocalStudio
from riffle.integration.studio.records import OutgoingTask
from riffle.integration.studio.screens import task_payload, translation_result
from riffle.integration.studio.simulated import SimulatedTranslator

SIZES = (500, 5000)
RESULTS = Path(__file__).parent / "results" / "studio.json"


def cpu_seconds() -> float:
    """Of this process and Label Studio together. Unlike the clock, it leaves out waiting for a busy machine."""
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())


def cost(work: Callable[[], object], repeats: int = 1) -> float:
    costs = []
    for _ in range(repeats):
        before = cpu_seconds()
        work()
        costs.append(cpu_seconds() - before)
    return round(statistics.median(costs), 2)


def tasks(prefix: str, count: int) -> list[OutgoingTask]:
    return [OutgoingTask(f"{prefix}{n}", f"This is sentence {n}.", f"Das ist Satz {n}.") for n in range(count)]


def measure(local: LocalStudio, client: Studio, size: int) -> dict[str, float]:
    project = client.ensure_project(str(size), "Benchmark", "translate", "en", "de")
    answer = {"annotations": [{"result": translation_result("Fertig.")}]}
    history: list = [task_payload(task) | answer for task in tasks("old", size)]
    Connection(local.url, local.api_key).call(lambda sdk: sdk.projects.import_tasks(project, request=history))
    polls = []
    row = {"read_everything": cost(lambda: polls.append(client.changes(project, None)))}
    cursor = polls[0].cursor
    row["publish_100"] = cost(lambda: client.publish(project, tasks("new", 100)))
    row["poll_nothing_new"] = cost(lambda: polls.append(client.changes(project, cursor)), repeats=5)
    SimulatedTranslator(local.url, local.api_key).answer_open_tasks(project, str.upper, limit=10)
    row["poll_10_new"] = cost(lambda: polls.append(client.changes(project, cursor)), repeats=5)
    counts = [len(poll.answers) for poll in polls]
    assert counts == [size] + [0] * 5 + [10] * 5, f"wrong answers, or over a minute between polls: {counts}"
    return row


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        local = LocalStudio(Path(folder))
        try:
            results: dict[str, object] = {"machine": platform.machine(), "first_start": cost(local.start)}
            local.stop()
            results["restart"] = cost(local.start)
            client = Studio(local.url, local.api_key)
            results["first_call"] = cost(client.check)
            results["by_answered_tasks"] = {size: measure(local, client, size) for size in SIZES}
        finally:
            local.stop()
    RESULTS.parent.mkdir(exist_ok=True)
    RESULTS.write_text(json.dumps(results, indent=2) + "\n")
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
