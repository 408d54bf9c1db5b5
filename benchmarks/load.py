"""The API under many clients, on many projects and a million segments, while t5-small trains.

    python -m benchmarks.load CORPORA/tracks/ui-de --work /tmp/load

Each client sends its next request as soon as the last is answered, unless --pause gives it a rest between them.
"""

import argparse
import http.client
import json
import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

from benchmarks.recording import record
from riffle.selection import Budget
from riffle.server.access import tokens
from riffle.server.actions import imports, projects
from riffle.server.jobs.runner import InlineRunner
from riffle.server.loop.context import Loop
from riffle.server.loop.models.champions import ensure_champion
from riffle.server.loop.work import picking
from riffle.server.workspace import Workspace
from tests.support.commands import Served, eventually

PROJECTS, SEGMENTS, CLIENTS = 20, 1_000_000, 20
READS = ["", "", "", "/rounds", "/curve", "/translations", "/tasks", "/batches", "/events", "/imports", "/settings"]


def build(home: Path, track: Path) -> None:
    """Half of the segments are in the first project. Each has a dev set, 200 pairs and 100 tasks."""
    workspace, chance = Workspace(home), random.Random(0)
    pairs = (track / "pool.jsonl").read_text("utf-8").splitlines(keepends=True)
    words = sorted({word for line in pairs for word in json.loads(line)["source"].split() if word.isalpha()})
    (labeled := home / "labeled.jsonl").write_text("".join(pairs[:200]), "utf-8")
    settings = {"strategy": "random", "epochs": 1000, "learning_rate": 1e-4}
    for number in range(PROJECTS):
        project, _ = projects.create(workspace.db, f"p{number}", "en", "de", "google-t5/t5-small", settings)
        size = SEGMENTS // 2 if number == 0 else -(-SEGMENTS // 2 // (PROJECTS - 1))
        (pool := home / "pool.txt").write_text(
            "".join(" ".join(chance.choices(words, k=12)) + "\n" for _ in range(size))
        )
        for path, role in ((track / "dev.jsonl", "dev"), (labeled, "labeled"), (pool, "pool")):
            imports.add(workspace, project, path, role=role)
        ensure_champion(loop := Loop(workspace, InlineRunner()), project)
        picking.pick(loop, project, "offline", Budget(100, None))
    workspace.db.close()


def client(url: str, token: str, seconds: float, pause: float, seed: int) -> list[tuple[float, int]]:
    """The time and status of each request. One in twenty is a write, and one in twenty lists every project."""
    connection, chance, done = http.client.HTTPConnection(urlsplit(url).netloc), random.Random(seed), []
    headers, end = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}, time.monotonic() + seconds
    while time.monotonic() < end:
        project, draw = f"/api/v1/projects/p{chance.randrange(PROJECTS)}", chance.randrange(20)
        request = ("GET", "/api/v1/projects" if draw == 0 else project + chance.choice(READS), None)
        if draw == 1:
            request = ("PATCH", f"{project}/settings", json.dumps({"stall_hours": chance.randint(1, 99)}))
        started = time.perf_counter()
        connection.request(*request, headers)
        (reply := connection.getresponse()).read()
        done.append((time.perf_counter() - started, reply.status))
        time.sleep(pause)
    return done


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("track", type=Path)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the workspace, which is built once")
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--pause", type=float, nargs="+", default=[0.0, 0.25])
    arguments = parser.parse_args()
    if not (home := arguments.work / "home").exists():
        shutil.rmtree(partial := arguments.work / "partial", ignore_errors=True)
        build(partial, arguments.track)
        partial.rename(home)
    db = Workspace(home).db
    db.run("UPDATE projects SET state = 'running' WHERE name = 'p0'")
    server = Served(token := tokens.create(db, f"load {time.time()}"), "--no-studio", RIFFLE_HOME=str(home))

    def is_training() -> bool:
        return server.http.get(f"{server.url}/api/v1/projects/p0").json()["activity"].startswith("Training")

    try:
        eventually(is_training)
        for pause in arguments.pause:
            with ThreadPoolExecutor(CLIENTS) as pool:
                runs = [
                    pool.submit(client, server.url, token, arguments.seconds, pause, seed) for seed in range(CLIENTS)
                ]
            seconds, statuses = zip(*(request for run in runs for request in run.result()), strict=True)
            times = {f"p{share}_ms": round(1000 * np.percentile(seconds, share)) for share in (50, 95, 99)}
            size = {"projects": PROJECTS, "segments": db.value("SELECT sum(segments) FROM tallies"), "clients": CLIENTS}
            errors = {"errors": sum(status != 200 for status in statuses), "still_training": is_training()}
            record(
                "load", size | {"pause": pause, "per_second": round(len(seconds) / arguments.seconds)} | times | errors
            )
    finally:
        server.stop()


if __name__ == "__main__":
    main()
