"""Fits the quality of a near match to its score, and measures how well that chooses between a match and the model.

    python -m benchmarks.near_drafts TRACK --words 1200 --model FOLDER

FOLDER is a model that learned the pool's first words, and it decodes without the memory. The memory is the whole pool,
less each source's own pair and its variants. The line is fitted on one half of the pool, and the choice is scored on
dev and on pairs of the other half, wherever there is a match to show. The test set is not read.
"""

from pathlib import Path

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from riffle.server.store.adapting import shape
from riffle.server.translation.confidence.features import Vocabulary, features_of
from riffle.server.translation.confidence.regression import default
from riffle.server.translation.matches import Match, similarity
from riffle.server.translation.near_drafts import LEAST_SHOWN, expected_quality
from riffle.training.codes.comparing import placeholder_problem
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.translate import translate_outputs
from riffle.training.metrics import sentence_chrf
from riffle.training.models.translator import load
from riffle.training.results import Pair

from .recording import record
from .train_tracks import read_track, track_arguments

POOL_PAIRS = 300


def with_matches(pairs: list[Pair], memory: list[Pair]) -> list[tuple[str, str, Match]]:
    sources, scorer, found = [source.lower() for source, _ in memory], Levenshtein.normalized_similarity, []
    for source, reference in pairs:
        near = (
            memory[at] for *_, at in process.extract(source.lower(), sources, scorer=scorer, score_cutoff=LEAST_SHOWN)
        )
        if pair := next((pair for pair in near if shape(pair[0]) != shape(source)), None):
            found.append((source, reference, Match(*pair, similarity(source, pair[0]), 0)))
    return found


def main() -> None:
    parser = track_arguments(__doc__)
    parser.add_argument("--model", type=Path, required=True)
    track = read_track(arguments := parser.parse_args())
    memory, spec = track.train + track.unused, track.spec(arguments.model)
    fitted = with_matches(track.unused[::2], memory)
    qualities = [sentence_chrf(match.target, reference) / 100 for _, reference, match in fitted]
    slope, intercept = np.polyfit([match.score for *_, match in fitted], qualities, 1)

    scored = with_matches(track.dev, memory) + with_matches(track.unused[1::2], memory)[:POOL_PAIRS]
    outputs = translate_outputs(load(spec), [source for source, *_ in scored], DecodeSettings())
    vocabulary, languages, rows = Vocabulary.of(memory[: len(track.train)]), (spec.source_lang, spec.target_lang), []
    for (source, reference, match), output in zip(scored, outputs, strict=True):
        [confidence] = default().predict([features_of(source, output, languages, vocabulary, match)])
        is_taken = expected_quality(match.score) > confidence and not placeholder_problem(source, match.target)
        rows.append(
            (sentence_chrf(output.text, reference), sentence_chrf(match.target, reference), is_taken, match.score)
        )
    model, near, taken, scores = np.array(rows).T
    means = {
        "model": model,
        "match": near,
        "match_from_75": np.where(scores >= 0.75, near, model),
        "rule": np.where(taken, near, model),
        "better_of_both": np.maximum(model, near),
        "match_taken_percent": 100 * taken,
        "right_choice_percent": 100 * np.where(taken, near >= model, model >= near),
        "model_right_percent": 100 * (model >= near),
    }
    line = {"fitted_on": len(fitted), "intercept": round(intercept, 2), "slope": round(slope, 2)}
    result = {name: round(float(values.mean()), 1) for name, values in means.items()}
    record("near_drafts", {"track": track.name, **line, "scored_on": len(rows), **result})


if __name__ == "__main__":
    main()
