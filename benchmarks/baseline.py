"""The baseline for a round: one plain fine-tune, with its rate and epochs tuned on dev.

    python -m benchmarks.baseline CORPORA/tracks/medical-fr --words 1100 --work /tmp/baseline \\
        --try 3e-4x6 1e-3x6 1e-3x12 --test

The recipe is that of transformers' Trainer: AdamW on every weight, a rate that falls to zero, clipping at 1, and the
tokenizer as it comes. It runs on Riffle's quicker loop, which a test holds to the same weights as a plain one.
"""

from pathlib import Path

from benchmarks.recording import record
from benchmarks.train_tracks import Track, read_track, track_arguments
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.devices import available_devices
from riffle.training.evaluation import evaluate
from riffle.training.fitting.packing import encode
from riffle.training.fitting.run import Run
from riffle.training.fitting.shuffles import Lessons
from riffle.training.models.translator import load
from riffle.training.settings import PAPER, TrainSettings


def fine_tune(track: Track, work: Path, schedule: str, seed: int) -> tuple[float, Path]:
    """The dev chrF++ and the model of a schedule such as 1e-3x6. Both are kept, so an interrupted search resumes."""
    folder = work / f"{track.name}-{len(track.train)}-{schedule}-seed{seed}"
    if not folder.exists():
        rate, epochs = schedule.split("x")
        translator, settings = load(track.spec(), available_devices()[0]), TrainSettings(**PAPER)
        batches = Lessons(encode(translator, track.train)[0]).batches(int(epochs), settings.batch_size, seed)
        run = Run(translator, batches, settings, seed)
        list(run.steps(float(rate)))
        run.finish()
        dev = evaluate(translator, track.dev, DecodeSettings())
        translator.save(folder)
        (folder / "dev_chrf").write_text(f"{dev.chrf:.2f}")
    return float((folder / "dev_chrf").read_text()), folder


def main() -> None:
    parser = track_arguments(__doc__)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the models")
    parser.add_argument("--try", dest="schedules", nargs="+", required=True, metavar="RATExEPOCHS")
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--test", action="store_true", help="score the best schedule on test, and record the result")
    arguments = parser.parse_args()
    track = read_track(arguments)
    tried = {schedule: fine_tune(track, arguments.work, schedule, 0)[0] for schedule in arguments.schedules}
    best = max(tried, key=tried.__getitem__)
    print(tried, flush=True)
    for seed in range(arguments.seeds if arguments.test else 0):
        dev_chrf, folder = fine_tune(track, arguments.work, best, seed)
        test = evaluate(load(track.spec(folder), available_devices()[0]), track.test, DecodeSettings())
        row = {"track": track.name, "pairs": len(track.train), "seed": seed, "schedule": best, "tried": tried}
        record("baseline", row | {"dev_chrf": dev_chrf, "test_chrf": round(test.chrf, 2)})


if __name__ == "__main__":
    main()
