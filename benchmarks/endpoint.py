"""How long one sentence takes through LibreTranslate's protocol, while the same project trains.

    python -m benchmarks.endpoint CORPORA/tracks --work FOLDER [--memory] [--prepare]

The champion is t5-small after 1,200 words of ui-de, and each request is a sentence of its pool that the project lacks.
"""

import os
import subprocess
import time
from pathlib import Path

import httpx
import numpy as np

from riffle.server.access import tokens
from riffle.server.actions import projects
from riffle.server.jobs.runner import InlineRunner
from riffle.server.loop.context import Loop
from riffle.server.loop.models.champions import ensure_champion
from riffle.server.loop.models.scoring import score_champion
from riffle.server.loop.models.suggesting import tune
from riffle.server.workspace import Workspace

from .confidence_tracks import arguments_of, project_with, track_named, tuned
from .importing import RIFFLE
from .recording import record
from .train_tracks import Track

REQUESTS = 100


def prepare(home: Path, track: Track, model: Path, has_memory: bool) -> None:
    """A running project whose next step is a training that outlasts the benchmark."""
    workspace, rest = Workspace(home), track.unused[REQUESTS:]
    sets = {"dev": track.dev, "labeled": track.train, "pool": rest[:50], "memory": rest[50:] if has_memory else []}
    project = project_with(workspace, track, model, sets)
    project = projects.change_settings(workspace.db, project, {"epochs": 1000, "learning_rate": 1e-4, "shuffles": 1})
    loop = Loop(workspace, InlineRunner())
    tune(loop, project, ensure_champion(loop, project))
    score_champion(loop, project)
    projects.start(workspace.db, project)
    (home / "benchmark.key").write_text(tokens.create(workspace.db, "benchmark", "translate"))
    (home / "status.key").write_text(tokens.create(workspace.db, "status", "read"))


def measure(http: httpx.Client, home: Path, track: Track) -> dict[str, object]:
    def is_training() -> bool:
        headers = {"Authorization": f"Bearer {(home / 'status.key').read_text()}"}
        progress = http.get(f"/api/v1/projects/{track.name}", headers=headers).json()["progress"]
        return bool(progress and progress["stage"].startswith("training") and progress["done"])

    def milliseconds(source: str) -> float:
        body = {"q": source, "source": "en", "target": "de", "api_key": (home / "benchmark.key").read_text()}
        reply = http.post(f"/libretranslate/{track.name}/translate", json=body).raise_for_status()
        return 1000 * reply.elapsed.total_seconds()

    while not is_training():
        time.sleep(0.5)
    times = [milliseconds(source) for source, _ in track.unused[:REQUESTS]]
    figures = {
        "first_ms": times[0],
        "p50_ms": np.median(times),
        "p95_ms": np.percentile(times, 95),
        "most_ms": max(times),
    }
    return {name: round(value) for name, value in figures.items()} | {"still_training": is_training()}


def main() -> None:
    parser = arguments_of(__doc__)
    parser.add_argument("--memory", action="store_true", help="with the rest of the pool as memory")
    parser.add_argument("--prepare", action="store_true", help="only make the workspace")
    arguments = parser.parse_args()
    track, home = track_named(arguments.tracks, "ui-de"), arguments.work / f"endpoint{'-memory' * arguments.memory}"
    if not home.exists():
        prepare(home, track, tuned(track, arguments.work), arguments.memory)
    if arguments.prepare:
        return
    command, environment = [*RIFFLE, "serve", "--port", "0", "--no-studio"], os.environ | {"RIFFLE_HOME": str(home)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            url = server.stdout.readline().split()[1].partition("/login")[0]
            with httpx.Client(base_url=url, trust_env=False, timeout=120) as http:
                record("endpoint", {"memory": arguments.memory, "requests": REQUESTS} | measure(http, home, track))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
