"""The baseline: random sentences, and one plain fine-tune whose rate and epochs are tuned on dev."""

import random
from collections.abc import Sequence
from pathlib import Path

from benchmarks.recording import record, recorded
from benchmarks.saving.plain import MODEL, Pair, PlainModel, first_words, language_of, read_part
from benchmarks.saving.rows import best_schedule

TUNING_WORDS = 1200


def random_pairs(track: Path, words: int, seed: int) -> list[Pair]:
    pool = read_part(track, "pool")
    random.Random(seed).shuffle(pool)
    return first_words(pool, words)


def fine_tuned(language: str, pairs: Sequence[Pair], schedule: str, seed: int) -> PlainModel:
    """A schedule is written like 5e-4x12: the rate, and the epochs."""
    rate, epochs = schedule.split("x")
    model = PlainModel(MODEL, language)
    model.fine_tune(pairs, float(rate), int(epochs), seed)
    return model


def tune(track: Path, schedule: str) -> None:
    run = {"track": track.name, "schedule": schedule}
    if not recorded("saving_tuning", **run):
        model = fine_tuned(language_of(track), random_pairs(track, TUNING_WORDS, seed=0), schedule, seed=0)
        record("saving_tuning", run | {"dev_chrf": round(model.chrf(read_part(track, "dev")), 2)})


def measure(track: Path, words: int, seed: int) -> None:
    run = {"track": track.name, "schedule": best_schedule(track.name), "words": words, "seed": seed}
    if not recorded("saving_baseline", **run):
        model = fine_tuned(language_of(track), random_pairs(track, words, seed), run["schedule"], seed)
        record("saving_baseline", run | {"test_chrf": round(model.chrf(read_part(track, "test")), 2)})
