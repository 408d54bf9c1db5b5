"""Scores, each keyed by the weights, the evaluation set and the decoding settings."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from ...training.results import Evaluation
from ..settings import ProjectSettings
from ..text import fingerprint
from .database import Database

Pairs = Sequence[tuple[str, str]]

_SCORES = "SELECT id, segments, chrf, low, high, signature FROM scores"


@dataclass(frozen=True)
class Score:
    id: int
    segments: int
    chrf: float
    low: float
    high: float
    signature: str


def _key(folder: str, pairs: Pairs, settings: ProjectSettings) -> dict[str, str]:
    decoding = f"{settings.signature()}|metric:{settings.dev_metric}"
    return {"folder": folder, "set_hash": fingerprint(pairs, settings.spelling), "decoding": decoding}


def by_id(db: Database, score_id: int | None) -> Score | None:
    return db.first(Score, f"{_SCORES} WHERE id = :id", id=score_id)


def find(db: Database, folder: str, pairs: Pairs, settings: ProjectSettings) -> Score | None:
    sql = f"{_SCORES} WHERE folder = :folder AND set_hash = :set_hash AND decoding = :decoding"
    return db.first(Score, sql, **_key(folder, pairs, settings))


def save(db: Database, folder: str, pairs: Pairs, settings: ProjectSettings, result: Evaluation) -> Score:
    with db.write():
        if score := find(db, folder, pairs, settings):
            return score
        score_id = db.add(
            "scores",
            **_key(folder, pairs, settings),
            segments=len(pairs),
            chrf=result.chrf,
            low=result.interval[0],
            high=result.interval[1],
            signature=result.signature,
            metric=result.metric,
            score=result.score,
            evaluation=result.model_dump_json(),
            sources=[source for source, _ in pairs],
        )
    return Score(score_id, len(pairs), result.chrf, *result.interval, result.signature)


def evaluation(db: Database, score_id: int) -> Evaluation:
    return Evaluation.model_validate_json(db.value("SELECT evaluation FROM scores WHERE id = :id", id=score_id))


def outputs(db: Database, score_id: int | None) -> dict[str, str]:
    """What the model made of each source. With no score, nothing."""
    if score_id is None:
        return {}
    sources = json.loads(db.value("SELECT sources FROM scores WHERE id = :id", id=score_id))
    return dict(zip(sources, evaluation(db, score_id).outputs, strict=True))
