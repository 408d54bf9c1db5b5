"""Riffle's side: a project that is given a track's pool and a budget. Plain transformers scores the exported model."""

import shutil
from dataclasses import asdict
from pathlib import Path

import torch

from benchmarks.recording import record, recorded
from benchmarks.saving.design import WORDS
from benchmarks.saving.plain import PlainModel, language_of, read_part
from benchmarks.spending import Spending


def measure(track: Path, seed: int, work: Path) -> None:
    run = {"track": track.name, "words": WORDS, "seed": seed}
    if recorded("saving_riffle", **run):
        return
    folder, language = work / f"{track.name}-{seed}", language_of(track)
    shutil.rmtree(folder, ignore_errors=True)
    spending = Spending(folder, read_part(track, "pool"), language, {"budget_words": WORDS, "seed": seed})
    rounds = [asdict(cost) for cost in spending.rounds()]
    test_chrf = round(PlainModel(str(spending.exported_model()), language).chrf(read_part(track, "test")), 2)
    record("saving_riffle", run | {"test_chrf": test_chrf, "threads": torch.get_num_threads(), "rounds": rounds})
