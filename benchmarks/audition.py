"""Whether an audition ranks models as their test scores do.

python -m benchmarks.audition CORPORA/tracks/ui-de --rows 300

A project gets the pool's first rows as its translations, and no dev set. Each model that the audition fine-tunes is
also scored on the track's test set, which the audition never sees. A model that has a result is not run again.
"""

import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.recording import record, recorded
from benchmarks.train_tracks import MODEL, Track, read_track, track_arguments
from riffle.integration.formats import Unit, write_units
from riffle.server.actions import auditions, imports, projects
from riffle.server.jobs.runner import InlineRunner
from riffle.server.jobs.training import Train
from riffle.server.loop.context import Loop
from riffle.server.loop.machine import core_speed
from riffle.server.workspace import Workspace
from riffle.training.results import Pair

MODELS = (MODEL, "google/flan-t5-small", "HuggingFaceTB/SmolLM2-135M-Instruct")


class TestingRunner(InlineRunner):
    def __init__(self, test: list[Pair]) -> None:
        super().__init__()
        self.test = test

    def run(self, job: Any, *callbacks: Any) -> Any:
        if not isinstance(job, Train):
            return super().run(job, *callbacks)
        self.result = super().run(replace(job, request=job.request.model_copy(update={"test": self.test})), *callbacks)
        return self.result


def measure(track: Track, model: str, run: dict[str, Any], folder: Path) -> dict[str, Any]:
    workspace, runner, language = Workspace(folder), TestingRunner(track.test[: run["test"]]), track.spec().target_lang
    project, _ = projects.create(workspace.db, "audition", "en", language, model, {"seed": run["seed"]})
    write_units(path := folder / "labeled.jsonl", (Unit(*pair) for pair in track.train), "en", language)
    imports.add(workspace, project, path, role="labeled")
    listed, started = auditions.candidates(project, [model], may_download=True, consent=""), time.process_time()
    [trial] = auditions.audition(Loop(workspace, runner), project, listed)
    if not (trial.before and trial.after and trial.best):
        raise SystemExit(trial.problem or " ".join(trial.notices))
    scores = {"before": trial.before, "after": trial.after, "test": runner.result.test}
    return {
        "learned": trial.learned_pairs,
        "scored": len(trial.references),
        **{f"{name}_chrf": round(each.chrf, 2) for name, each in scores.items()},
        **{f"{name}_interval": [round(end, 1) for end in scores[name].interval] for name in ("after", "test")},
        "weights": trial.weights,
        "cpu_s": round(time.process_time() - started),
        "core_gflops": round(core_speed() / 1e9),
    }


def main() -> None:
    parser = track_arguments(__doc__)
    parser.add_argument("--model", action="append", help="repeat it; by default, the three small ones")
    parser.add_argument("--test", type=int, default=200, help="how many of the test set's first pairs")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    track = read_track(arguments)
    run = {"track": track.name, "pairs": len(track.train), "test": arguments.test, "seed": arguments.seed}
    for model in arguments.model or MODELS:
        if not recorded("audition", **run, model=model):
            with TemporaryDirectory() as folder:
                record("audition", run | {"model": model} | measure(track, model, run, Path(folder)))
    rows = recorded("audition", **run)
    by_audition = sorted(rows, key=lambda row: -max(row["before_chrf"], row["after_chrf"]))
    for name, order in ("audition", by_audition), ("test", sorted(rows, key=lambda row: -row["test_chrf"])):
        print(f"By {name}:", ", ".join(row["model"] for row in order))


if __name__ == "__main__":
    main()
