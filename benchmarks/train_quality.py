"""Time a round with the default settings, and score its model.

    python -m benchmarks.train_quality CORPORA/tracks/ui-de --rows 200 --work /tmp/quality --test

A model that is already under --work is not trained again, so test can be read once the defaults are settled on dev.
"""

import json
import time
from pathlib import Path

import torch

from benchmarks.recording import record
from benchmarks.train_tracks import Track, read_track, track_arguments
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.devices import available_devices
from riffle.training.evaluation import evaluate
from riffle.training.models.translator import load
from riffle.training.trainer import train


def train_once(track: Track, out: Path, seed: int) -> None:
    started, cpu_started = time.perf_counter(), time.process_time()
    result = train(track.request(out, seed), available_devices())
    row = {
        "track": track.name,
        "pairs": len(track.train),
        "seed": seed,
        "base_dev_chrf": round(result.champion_dev.chrf, 2),
        "dev_chrf": round(result.dev.chrf, 2),
        "steps": result.steps,
        "device": available_devices()[0],
        "threads": torch.get_num_threads(),
        "seconds": round(time.perf_counter() - started),
        "cpu_seconds": round(time.process_time() - cpu_started),
        "schedule": result.schedule.model_dump(),
        "search": [trial.model_dump() for trial in result.search],
        "candidates": [candidate.model_dump(exclude_defaults=True) for candidate in result.candidates],
    }
    if not result.promoted:
        raise SystemExit(f"Nothing beat the base model: {row}")
    (out / "row.json").write_text(json.dumps(row))


def main() -> None:
    parser = track_arguments(__doc__)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the models")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--test", action="store_true", help="score test too, and record the result")
    arguments = parser.parse_args()
    track = read_track(arguments)
    out = arguments.work / f"{track.name}-{len(track.train)}-seed{arguments.seed}"
    if not out.exists():
        train_once(track, out, arguments.seed)
    row = json.loads((out / "row.json").read_text())
    if not arguments.test:
        print(json.dumps(row))
        return
    started = time.perf_counter()
    test = evaluate(load(track.spec(out), available_devices()[0]), track.test, DecodeSettings())
    record(
        "train_quality", row | {"test_chrf": round(test.chrf, 2), "test_seconds": round(time.perf_counter() - started)}
    )


if __name__ == "__main__":
    main()
