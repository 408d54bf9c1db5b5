"""Scores, each keyed by the weights, the evaluation set and the decoding settings."""

import json
from collections.abc import Sequence

from ...training.results import Evaluation
from ..settings import ProjectSettings
from ..text import fingerprint
from .database import Database, Row

Pairs = Sequence[tuple[str, str]]


def _key(folder: str, pairs: Pairs, settings: ProjectSettings) -> dict[str, str]:
    decoding = f"{settings.signature()}|metric:{settings.dev_metric}"
    return {"folder": folder, "set_hash": fingerprint(pairs, settings.spelling), "decoding": decoding}


def find(db: Database, folder: str, pairs: Pairs, settings: ProjectSettings) -> Row | None:
    return db.row(
        "SELECT * FROM scores WHERE folder = :folder AND set_hash = :set_hash AND decoding = :decoding",
        **_key(folder, pairs, settings),
    )


def save(db: Database, folder: str, pairs: Pairs, settings: ProjectSettings, result: Evaluation) -> Row:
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
    return db.table("scores").get(score_id)


def evaluation(score: Row) -> Evaluation:
    return Evaluation.model_validate_json(score["evaluation"])


def outputs(score: Row) -> dict[str, str]:
    """What the model made of each source."""
    return dict(zip(json.loads(score["sources"]), evaluation(score).outputs, strict=True))
