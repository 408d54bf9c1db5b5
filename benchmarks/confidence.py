"""How well confidence tells sentence chrF++, after 1,200 words.

    python -m benchmarks.confidence CORPORA/tracks --work FOLDER [--test]

Each project has the tuned model, its training pairs and the dev set. Without --test it is scored on the pool's last
pairs, and nothing is recorded. Run benchmarks.confidence_default first, with the same FOLDER.
"""

import json
import pickle
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.stats import pearsonr

from riffle.server.jobs.runner import InlineRunner
from riffle.server.loop.context import Loop
from riffle.server.loop.models.champions import ensure_champion
from riffle.server.loop.models.decoding import Decoder
from riffle.server.loop.models.suggesting import tune
from riffle.server.store import projects
from riffle.server.store.database import Database
from riffle.server.store.projects import Project
from riffle.server.text import fingerprint
from riffle.server.translation import confidence
from riffle.server.translation.confidence.estimating import described
from riffle.server.translation.confidence.regression import Regression, default
from riffle.server.workspace import Workspace
from riffle.training.codes.output import Output
from riffle.training.metrics import sentence_chrf
from riffle.training.results import Pair

from .confidence_tracks import SCHEDULES, arguments_of, project_with, track_named, tuned
from .recording import record
from .train_tracks import Track

BINS = 10


def agreement(estimates: Sequence[float], scores: Sequence[float]) -> dict[str, object]:
    """The calibration error is the gap between the mean estimate and the mean score, averaged over ten equal bins."""
    result, gaps = pearsonr(estimates, scores), np.subtract(estimates, scores)
    binned = np.array_split(gaps[np.argsort(estimates)], BINS)
    return {
        "pearson": round(result.statistic, 3),
        "interval": [round(end, 2) for end in result.confidence_interval()],
        "calibration_error": round(np.mean([abs(each.mean()) for each in binned]), 3),
        "mean_error": round(np.abs(gaps).mean(), 3),
    }


def decoded(track: Track, sources: list[str], work: Path) -> tuple[Decoder, Database, Project, list[Output]]:
    """The workspace and the outputs are kept, so a second run only scores."""
    is_new = not (home := work / f"confidence-{track.name}").exists()
    model, workspace = tuned(track, work), Workspace(home)
    if is_new:
        project_with(workspace, track, model, {"dev": track.dev, "labeled": track.train})
    loop, project = Loop(workspace, InlineRunner()), projects.named(workspace.db, track.name)
    tune(loop, project, champion := ensure_champion(loop, project))
    decoder, kept = Decoder(loop, project, champion), home / f"{fingerprint(sources)}.pkl"
    if not kept.exists():
        kept.write_bytes(pickle.dumps(decoder.decode(sources, decoder.hints(sources))))
    return decoder, workspace.db, loop.fresh(project), pickle.loads(kept.read_bytes())


def measure(track: Track, pairs: Sequence[Pair], work: Path) -> dict[str, object]:
    decoder, db, project, outputs = decoded(track, sources := [source for source, _ in pairs], work)
    scores = [sentence_chrf(output.text, target) / 100 for output, (_, target) in zip(outputs, pairs, strict=True)]
    features = [each.features for part in described(db, project, sources, outputs) for each in part]
    elsewhere = Regression(**json.loads((work / f"default-without-{track.name}.json").read_text()))
    estimates = {
        "learned": confidence.of_project(db, project, project.champion_id, sources, outputs),
        "default": default().predict(features),
        "default_without_track": elsewhere.predict(features),
        "no_project": confidence.of_bare_model(sources, outputs, project.source_lang, project.target_lang),
    }
    log_probabilities = [output.certainty.mean_log_probability for output in outputs]
    return {
        "track": track.name,
        "pairs": len(pairs),
        "neighbours": bool(decoder.setting.strength),
        "mean_chrf": round(100 * np.mean(scores), 1),
        "log_probability_pearson": round(pearsonr(log_probabilities, scores).statistic, 3),
    } | {name: agreement(values, scores) for name, values in estimates.items()}


def main() -> None:
    parser = arguments_of(__doc__)
    parser.add_argument("--test", action="store_true", help="score test, and record the results")
    parser.add_argument("--only", choices=SCHEDULES, help="one track")
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else SCHEDULES:
        track = track_named(arguments.tracks, name)
        row = measure(track, track.test if arguments.test else track.unused[-300:], arguments.work)
        if arguments.test:
            record("confidence", row)
        else:
            print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
