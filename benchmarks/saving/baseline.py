"""The baseline of the saving: random sentences, and one plain fine-tune whose rate and epochs are tuned on dev.

    python -m benchmarks.saving.baseline CORPORA/tracks/ui-de --try 5e-4x6 1e-3x6 1e-3x12
    python -m benchmarks.saving.baseline CORPORA/tracks/ui-de --words 1200 2400 --seeds 3

The first form tunes, and reads only dev. The second runs the best schedule so far. Recorded runs are not run again.
"""

import argparse
import random
from itertools import accumulate
from pathlib import Path

from benchmarks.recording import record, recorded
from benchmarks.saving.plain import MODEL, PlainModel, language_of, read_part

TUNING_WORDS = 1200


def fine_tuned(track: Path, words: int, schedule: str, seed: int) -> PlainModel:
    pool = read_part(track, "pool")
    random.Random(seed).shuffle(pool)
    fitting = sum(total <= words for total in accumulate(len(source.split()) for source, _ in pool))
    rate, epochs = schedule.split("x")
    model = PlainModel(MODEL, language_of(track))
    model.fine_tune(pool[:fitting], float(rate), int(epochs), seed)
    return model


def tune(track: Path, schedule: str) -> None:
    run = {"track": track.name, "schedule": schedule}
    if not recorded("saving_tuning", **run):
        dev_chrf = fine_tuned(track, TUNING_WORDS, schedule, seed=0).chrf(read_part(track, "dev"))
        record("saving_tuning", run | {"dev_chrf": round(dev_chrf, 2)})


def measure(track: Path, words: int, seed: int) -> None:
    schedule = max(recorded("saving_tuning", track=track.name), key=lambda row: row["dev_chrf"])["schedule"]
    run = {"track": track.name, "schedule": schedule, "words": words, "seed": seed}
    if not recorded("saving_baseline", **run):
        model = fine_tuned(track, words, schedule, seed)
        scores = {f"{part}_chrf": round(model.chrf(read_part(track, part)), 2) for part in ("dev", "test")}
        record("saving_baseline", run | scores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("track", type=Path, help="a folder named like ui-de, with pool.jsonl, dev.jsonl and test.jsonl")
    parser.add_argument("--try", dest="schedules", nargs="+", default=[], metavar="RATExEPOCHS")
    parser.add_argument("--words", type=int, nargs="+", default=[])
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    for schedule in arguments.schedules:
        tune(arguments.track, schedule)
    for words in arguments.words:
        for seed in range(arguments.seeds):
            measure(arguments.track, words, seed)


if __name__ == "__main__":
    main()
