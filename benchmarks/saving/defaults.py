"""Riffle's side of the saving: two simulated rounds by its commands, and the exported model in plain transformers."""

import json
import os
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import torch

from benchmarks.recording import record, recorded
from benchmarks.saving import baseline
from benchmarks.saving.plain import MODEL, PlainModel, language_of, read_part
from benchmarks.saving.rows import best_schedule
from riffle.server import lab

ROUNDS = 2


def simulated(track: Path, words: int, seed: int, work: Path, picks: str = "default") -> None:
    run = {"track": track.name, "picks": picks, "training": "default", "words": words, "seed": seed}
    if recorded("saving_riffle", **run):
        return
    out = work / "-".join(map(str, run.values()))

    def riffle(*arguments: object) -> str:
        command = [sys.executable, "-m", "riffle.server", *map(str, arguments)]
        return subprocess.check_output(command, env=os.environ | {"RIFFLE_HOME": str(out / "workspace")}, text=True)

    riffle(
        *("simulate", track / "pool.jsonl", "--dev", track / "dev.jsonl", "--test", track / "test.jsonl"),
        *("--source-lang", "en", "--target-lang", language_of(track), "--model", MODEL, "--seed", seed),
        *("--rounds", ROUNDS, "--words", words // ROUNDS, "--keep-models", "--out", out),
        *(() if picks == "default" else ("--strategy", picks)),
    )
    shutil.rmtree(out / "model", ignore_errors=True)
    riffle("export", "run-1", "model", "--out", out / "model")
    rounds = [
        {
            "words": each["words"],
            "dev_chrf": round(each["dev"]["chrf"], 2),
            "test_chrf": round(each["test"]["chrf"], 2),
            "seconds": (
                datetime.fromisoformat(each["finished_at"]) - datetime.fromisoformat(each["created_at"])
            ).seconds,
            "schedules": [training["schedule"] for training in each["trainings"]],
        }
        for each in reversed(json.loads(riffle("project", "rounds", "run-1", "--json")))
        if each["step"] == "done"
    ]
    test_chrf = PlainModel(str(out / "model"), language_of(track)).chrf(read_part(track, "test"))
    record(
        "saving_riffle", run | {"test_chrf": round(test_chrf, 2), "threads": torch.get_num_threads(), "rounds": rounds}
    )
    shutil.rmtree(out)


def picked_and_plainly_trained(track: Path, words: int, seed: int) -> None:
    """The default picks with the baseline's training. They need no model, so the rounds need no training between."""
    run = {"track": track.name, "picks": "default", "training": "plain", "words": words, "seed": seed}
    if recorded("saving_riffle", **run):
        return
    pool, sources = dict(read_part(track, "pool")), []
    for _ in range(ROUNDS):
        sources += [pick.source for pick in lab.select(list(pool), words=words // ROUNDS, labeled=sources, seed=seed)]
    pairs = [(source, pool[source]) for source in sources]
    model = baseline.fine_tuned(language_of(track), pairs, best_schedule(track.name), seed)
    record("saving_riffle", run | {"test_chrf": round(model.chrf(read_part(track, "test")), 2)})
