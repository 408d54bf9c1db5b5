"""A decoder-only model's test chrF++: untrained, after a round of Riffle's, and after a plain peft script.

python -m benchmarks.causal CORPORA/tracks/ui-de --words 2000 --work DIR

Both trainings get the same pairs, prompt, rank, rate and epochs. An arm whose outputs are in DIR is not run again.
"""

import json
import time
from pathlib import Path
from typing import Any

from benchmarks.causal_plain import plain_outputs
from benchmarks.recording import record, recorded
from benchmarks.train_tracks import Track, read_track, track_arguments
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.devices import available_devices
from riffle.training.evaluation import evaluate
from riffle.training.metrics import gain_interval, score_outputs
from riffle.training.models.languages import name_of
from riffle.training.models.translator import load
from riffle.training.trainer import train

ARMS = ("riffle", "zero-shot", "plain")


def riffle_outputs(track: Track, run: dict[str, Any], out: Path) -> list[str]:
    spec = track.spec(run["model"])
    if not out.exists():
        settings = {name: run[name] for name in ("shuffles", "epochs", "learning_rate")}
        request = track.request(out, run["seed"], **settings)
        changes = {"base": spec, "champion": spec, "dev": track.dev[: run["dev_pairs"]], "always_promote": True}
        result = train(request.model_copy(update=changes), available_devices())
        if not result.promoted:
            raise SystemExit(f"Every shuffle collapsed: {result.candidates}")
    return tested(track, out)


def tested(track: Track, location: Path | str) -> list[str]:
    return list(evaluate(load(track.spec(location), available_devices()[0]), track.test, DecodeSettings()).outputs)


def outputs_of(arm: str, track: Track, run: dict[str, Any], folder: Path) -> list[str]:
    if arm == "riffle":
        return riffle_outputs(track, run, folder / "model")
    if arm == "zero-shot":
        return tested(track, run["model"])
    sources, language = [source for source, _ in track.test], name_of(track.spec().target_lang)
    return plain_outputs(run["model"], language, track.train, sources, run["learning_rate"], run["epochs"], run["seed"])


def main() -> None:
    parser = track_arguments(__doc__)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the model and the outputs")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--learning-rate", type=float, default=1e-3)
    for name, default in ("shuffles", 4), ("epochs", 2), ("dev-pairs", 40), ("seed", 0):
        parser.add_argument(f"--{name}", type=int, default=default)
    arguments = parser.parse_args()
    track = read_track(arguments)
    run = {"track": track.name, "pairs": len(track.train)}
    run |= {name: value for name, value in vars(arguments).items() if name not in ("track", "rows", "work")}
    folder = arguments.work / "-".join(map(str, run.values())).replace("/", "-")
    folder.mkdir(parents=True, exist_ok=True)
    references, outputs = [target for _, target in track.test], {}
    for arm in ARMS:
        path, started = folder / f"{arm}.json", time.process_time()
        if not path.exists():
            path.write_text(json.dumps([outputs_of(arm, track, run, folder), time.process_time() - started]))
        outputs[arm], seconds = json.loads(path.read_text())
        if not recorded("causal", **run, arm=arm):
            row = {"arm": arm, "test_chrf": round(score_outputs(outputs[arm], references, "chrf++").chrf, 2)}
            lead = gain_interval(outputs["riffle"], outputs[arm], references)
            record("causal", run | row | {"riffle_ahead_by": [round(end, 2) for end in lead], "cpu_s": round(seconds)})


if __name__ == "__main__":
    main()
