"""How well confidence tells sentence chrF++, after 1,200 words.

    python -m benchmarks.confidence CORPORA/tracks --work FOLDER [--test]

Each project has the tuned model, its training pairs and the dev set. Without --test it is scored on the pool's last
pairs, and nothing is recorded. Run benchmarks.confidence_default first, with the same FOLDER.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import pearsonr

from riffle.server.jobs.runner import InlineRunner
from riffle.server.loop.context import Loop
from riffle.server.loop.models.champions import ensure_champion
from riffle.server.loop.models.decoding import Decoder
from riffle.server.loop.models.suggesting import tune
from riffle.server.translation import confidence
from riffle.server.translation.confidence.estimating import described
from riffle.server.translation.confidence.regression import Regression, default
from riffle.server.workspace import Workspace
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


def measure(home: Path, track: Track, pairs: Sequence[Pair], work: Path) -> dict[str, object]:
    workspace, sources = Workspace(home), [source for source, _ in pairs]
    db, loop = workspace.db, Loop(workspace, InlineRunner())
    project = project_with(workspace, track, tuned(track, work), {"dev": track.dev, "labeled": track.train})
    tune(loop, project, champion := ensure_champion(loop, project))
    decoder = Decoder(loop, project, champion)
    outputs = decoder.decode(sources, decoder.hints(sources))
    scores = [sentence_chrf(output.text, target) / 100 for output, (_, target) in zip(outputs, pairs, strict=True)]
    features = [each.features for part in described(db, project, sources, outputs) for each in part]
    elsewhere = Regression(**json.loads((work / f"default-without-{track.name}.json").read_text()))
    estimates = {
        "learned": confidence.of_project(db, project, champion.id, sources, outputs),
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
        with TemporaryDirectory() as home:
            row = measure(Path(home), track, track.test if arguments.test else track.unused[-300:], arguments.work)
        if arguments.test:
            record("confidence", row)
        else:
            print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
