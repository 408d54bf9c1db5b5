"""The baseline: people translate random sentences, and one plain fine-tune on those translates the rest."""

import random
from pathlib import Path

from benchmarks.delivered.documents import Document, read_document
from benchmarks.recording import record, recorded
from benchmarks.saving import rows
from benchmarks.saving.baseline import fine_tuned
from benchmarks.saving.plain import corpus_chrf, first_words

SCHEDULES = {"ntrex-de": ["1e-4x6", "3e-4x6", "1e-3x6", "3e-4x12"]}
"""What the baseline is tuned over. The tracks have their tuned schedules from benchmarks.saving."""


def delivered_chrf(document: Document, words: int, schedule: str, seed: int) -> float:
    distinct = list(dict(document.pairs).items())
    paid = first_words(random.Random(seed).sample(distinct, len(distinct)), words)
    texts = dict(paid)
    rest = [source for source, _ in distinct if source not in texts]
    texts |= zip(rest, fine_tuned(document.language, paid, schedule, seed).translate(rest), strict=True)
    return round(corpus_chrf([texts[source] for source, _ in document.pairs], document.pairs), 2)


def tuned_schedule(corpora: Path, name: str) -> str:
    if name not in SCHEDULES:
        return rows.best_schedule(name)
    document = read_document(corpora, name, skip=1)
    for schedule in SCHEDULES[name]:
        run = {"document": name, "schedule": schedule}
        if not recorded("delivered_tuning", **run):
            record("delivered_tuning", run | {"chrf": delivered_chrf(document, document.budget, schedule, seed=0)})
    return max(recorded("delivered_tuning", document=name), key=lambda row: row["chrf"])["schedule"]


def measure(corpora: Path, name: str, multiple: float, seed: int) -> None:
    document, schedule = read_document(corpora, name), tuned_schedule(corpora, name)
    words = round(multiple * document.budget)
    run = {"document": name, "schedule": schedule, "multiple": multiple, "words": words, "seed": seed}
    if not recorded("delivered_baseline", **run):
        record("delivered_baseline", run | {"chrf": delivered_chrf(document, words, schedule, seed)})
