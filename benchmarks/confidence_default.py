"""Fits the default coefficients of confidence, and writes them into the package. No test set is used.

    python -m benchmarks.confidence_default CORPORA/tracks --work FOLDER

The examples are t5-small's translations of dev pairs and of pool pairs that it has neither learned nor in its memory.
"""

import json
import pickle
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from riffle.server.loop.models.neighbours import Setting
from riffle.server.translation.confidence.estimating import described
from riffle.server.translation.confidence.regression import DEFAULT_FILE, Example, Regression, fit
from riffle.server.workspace import Workspace
from riffle.training.decoding.hints import Strength
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.translate import translate_outputs
from riffle.training.metrics import sentence_chrf
from riffle.training.models.translator import load
from riffle.training.results import Pair

from .confidence_tracks import arguments_of, project_with, track_named, tuned
from .train_tracks import MODEL, Track

SLOPE_SPREAD, CONDITION_SPREAD = 0.1, 0.1


class Condition(NamedTuple):
    track: Track
    is_tuned: bool
    pairs: list[Pair]
    memory: list[Pair]
    strength: Strength | None = None


def conditions(tracks: Path) -> Iterator[Condition]:
    german, afrikaans, french = (track_named(tracks, name) for name in ("ui-de", "everyday-af", "medical-fr"))
    for track in german, afrikaans:
        pairs = track.dev + track.unused[:700]
        yield Condition(track, True, pairs[::3] + pairs[1::3], track.train)
        yield Condition(track, True, pairs[2::3], [])
    yield Condition(german, False, german.dev, [])
    yield Condition(german, False, german.train, german.unused[:1000])
    yield Condition(german, True, german.dev, german.train + german.unused, Strength(0.6, 1.0))
    yield Condition(french, False, french.dev[::2], [])
    yield Condition(french, False, french.dev[1::2], french.train + french.unused)


def examples_of(condition: Condition, work: Path) -> list[Example]:
    track, sources = condition.track, [source for source, _ in condition.pairs]
    model = tuned(track, work) if condition.is_tuned else MODEL
    kept = (
        work / f"{track.name}-{'tuned' if condition.is_tuned else 'base'}{'-neighbours' * bool(condition.strength)}.pkl"
    )
    outputs = pickle.loads(kept.read_bytes()) if kept.exists() else {}
    with TemporaryDirectory() as home:
        workspace = Workspace(Path(home))
        project = project_with(workspace, track, model, {"memory": condition.memory})
        if left := [source for source in sources if source not in outputs]:
            hints = Setting(condition.strength, work).hints(workspace.db, project, left)
            outputs |= zip(
                left, translate_outputs(load(track.spec(model)), left, DecodeSettings(), hints=hints), strict=True
            )
            kept.write_bytes(pickle.dumps(outputs))
        made = [
            each for part in described(workspace.db, project, sources, [outputs[s] for s in sources]) for each in part
        ]
    return [
        Example(each.features, sentence_chrf(each.text, target) / 100)
        for each, (_, target) in zip(made, condition.pairs, strict=True)
    ]


def fitted(groups: Sequence[Sequence[Example]]) -> Regression:
    """Each group has a level of its own, which is left out of the result."""
    examples = [each for group in groups for each in group]
    names, values = list(examples[0].features), np.array([list(each.features.values()) for each in examples])
    means, deviations = values.mean(0).round(4).tolist(), values.std(0).clip(0.01).round(4).tolist()
    levels = np.repeat(np.eye(len(groups)), [len(group) for group in groups], axis=0)
    design = np.column_stack([Regression(names, means, deviations, []).design([e.features for e in examples]), levels])
    spreads = np.array([10, *[SLOPE_SPREAD] * len(names), *[CONDITION_SPREAD] * len(groups)])
    found = fit(design, np.array([each.score for each in examples]), np.ones(len(examples)), 0 * spreads, spreads)
    return Regression(names, means, deviations, found[: len(names) + 1].round(4).tolist())


def main() -> None:
    arguments = arguments_of(__doc__).parse_args()
    groups = [(each.track.name, examples_of(each, arguments.work)) for each in conditions(arguments.tracks)]
    # benchmarks.confidence also scores each track with a default that has not seen it.
    for left_out in [None, *dict(groups)]:
        regression = fitted([examples for name, examples in groups if name != left_out])
        lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(values)}" for name, values in asdict(regression).items())
        (arguments.work / f"default-without-{left_out}.json" if left_out else DEFAULT_FILE).write_text(
            f"{{\n{lines}\n}}\n"
        )


if __name__ == "__main__":
    main()
