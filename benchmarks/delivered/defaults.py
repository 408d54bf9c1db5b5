"""Riffle's side: a project that is given the document and a budget, and nothing else."""

import shutil
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from benchmarks.delivered import snapshots
from benchmarks.delivered.documents import Document, read_document
from benchmarks.recording import record, recorded
from benchmarks.saving.plain import corpus_chrf
from benchmarks.spending import Spending


def spend(document: Document, folder: Path, settings: Mapping[str, Any]) -> dict[str, Any]:
    shutil.rmtree(folder, ignore_errors=True)
    spending = Spending(folder, document.pairs, document.language, {"budget_words": document.budget, **settings})
    rounds = []
    for cost in spending.rounds():
        snapshots.keep(spending.loop.workspace, snapshots.path(folder, cost.paid_words))
        rounds.append(asdict(cost))
    chrf = round(corpus_chrf(spending.delivered(), document.pairs), 2)
    return {"chrf": chrf, "threads": torch.get_num_threads(), "rounds": rounds}


def measure(corpora: Path, name: str, seed: int, work: Path) -> None:
    document = read_document(corpora, name)
    run = {"document": name, "document_words": document.words, "words": document.budget, "seed": seed}
    if not recorded("delivered_riffle", **run):
        record("delivered_riffle", run | spend(document, work / f"{name}-{seed}", {"seed": seed}))
