"""How quickly the Translations page answers searches and filters in a project of 1,000,000 segments.

    python -m benchmarks.search --work /tmp/search

The workspace stays in WORK, and a second run uses it again. Every segment has a translation: a fifth come from a file,
5,000 are paid work, and the rest are stored as the model's. The words are made up, and their frequencies follow
Zipf's law, so the commonest is in about two thirds of the segments.
"""

import argparse
import json
import random
import statistics
import time
from itertools import accumulate
from pathlib import Path

from benchmarks.recording import record
from riffle.integration.studio.records import Answer
from riffle.server.actions import imports
from riffle.server.dashboard import login_path
from riffle.server.jobs.runner import InlineRunner
from riffle.server.loop.context import Loop
from riffle.server.loop.work import answers
from riffle.server.loop.work.ordering import Order, order
from riffle.server.serving.app import create_app
from riffle.server.store import delivered_texts, projects, task_changes, tasks
from riffle.server.store.database import Database
from riffle.server.store.projects import Project
from riffle.server.web.services import Services
from riffle.server.workspace import Workspace
from riffle.training.models.spec import ModelSpec

WORDS, FILES, REPEATS = 50_000, 5, 5


def vocabulary(letters: str) -> list[str]:
    chance = random.Random(letters)
    words = dict.fromkeys("".join(chance.choices(letters, k=chance.randint(3, 9))) for _ in range(2 * WORDS))
    return list(words)[:WORDS]


SOURCE, TARGET = vocabulary("aeioubdgklmnprst"), vocabulary("aeiouüfhjvwz")
TRANSLATION = dict(zip(SOURCE, TARGET, strict=True))
SEARCHES = {
    "no filter": {},
    "a rare word": {"search": SOURCE[-1]},
    "a rare word of the translations": {"search": TARGET[-1]},
    "the commonest word": {"search": SOURCE[0]},
    "the commonest word, page 200": {"search": SOURCE[0], "page": 200},
    "the five commonest words": {"search": " ".join(SOURCE[:5])},
    "a phrase of common words": {"search": f'"{" ".join(SOURCE[:3])}"'},
    "the start of the commonest word": {"search": SOURCE[0][:3]},
    "common words that never meet": {"search": f"{SOURCE[0]} {TARGET[0]}"},
    "the last file": {"file": f"{FILES - 1}.txt"},
    "a person": {"translator": "person 1"},
    "paid work": {"origin": "paid"},
    "a file's own": {"origin": "file"},
    "not translated": {"origin": "none"},
    "low confidence": {"max_confidence": 0.3},
    "a common word in the last file": {"search": SOURCE[0], "file": f"{FILES - 1}.txt"},
    "a common word by a person": {"search": SOURCE[0], "translator": "person 1"},
    "a common word with low confidence": {"search": SOURCE[0], "max_confidence": 0.3},
    "a common word, not translated": {"search": SOURCE[0], "origin": "none"},
    "low confidence in a file that has none": {"file": "pairs.jsonl", "max_confidence": 0.3},
}


def translated(source: str) -> str:
    return " ".join(TRANSLATION[word] for word in source.split())


def build(workspace: Workspace, folder: Path, segments: int) -> None:
    db, chance = workspace.db, random.Random(0)
    project = projects.add(db, "big", ModelSpec("none", "en", "de"), "MIT", {}, None)
    zipf = list(accumulate(1 / rank for rank in range(1, WORDS + 1)))
    for number in range(FILES):
        lengths = (chance.randint(5, 25) for _ in range(segments // FILES))
        sources = [" ".join(chance.choices(SOURCE, cum_weights=zipf, k=length)) for length in lengths]
        lines = sources if number else [json.dumps({"source": each, "target": translated(each)}) for each in sources]
        (path := folder / (f"{number}.txt" if number else "pairs.jsonl")).write_text("\n".join(lines), "utf-8")
        imports.add(workspace, project, path, role="pool" if number else "background")
    pool = dict(db.conn.execute("SELECT id, text FROM segments WHERE role = 'pool'").fetchall())
    machine = {at: (translated(source), chance.random()) for at, source in pool.items()}
    delivered_texts.record(db, project.id, (), machine)
    buy(db, project, chance.sample(list(pool), segments // 200))


def buy(db: Database, project: Project, segment_ids: list[int]) -> None:
    order(db, project, "redo", [Order(at, "labeled") for at in segment_ids])
    task_changes.claim(db, out := tasks.out(db, project.id), "studio")
    task_changes.mark_sent(db, out)
    given = [
        Answer(task.uid, task.uid, "translation", translated(task.source), f"person {task.id % 5}", 60, "")
        for task in out
    ]
    answers.record(db, project, given)


def measure(workspace: Workspace) -> dict[str, dict[str, int]]:
    """The medians for the whole page, in milliseconds."""
    app = create_app(Services(Loop(workspace, runner := InlineRunner(), None), runner))
    (client := app.test_client()).get(login_path(app))
    found: dict[str, dict[str, int]] = {"ms": {}, "cpu_ms": {}}
    for name, query in SEARCHES.items():
        times = []
        for _ in range(REPEATS):
            wall, cpu = time.perf_counter(), time.process_time()
            if (page := client.get("/projects/big/translations", query_string=query)).status_code != 200:
                raise SystemExit(f"{name}: {page.status}")
            times.append((time.perf_counter() - wall, time.process_time() - cpu))
        found["ms"][name], found["cpu_ms"][name] = (
            round(1000 * statistics.median(each)) for each in zip(*times, strict=True)
        )
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--segments", type=int, default=1_000_000)
    arguments = parser.parse_args()
    workspace = Workspace(arguments.work / "home")
    if not projects.ids(workspace.db):
        build(workspace, arguments.work, arguments.segments)
    record("search", {"segments": workspace.db.value("SELECT count(*) FROM segments")} | measure(workspace))


if __name__ == "__main__":
    main()
