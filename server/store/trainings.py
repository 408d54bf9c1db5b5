"""The record of each training, with all its candidates."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from ...training.results import Candidate, Schedule, TrainResult
from .. import clock
from .database import LISTED, Database, listed
from .paging import Page, Paging, page_of_rows

ForwardKind = Literal["background", "imported", "round", "rebuild", "extra", "synthetic", "final", "last", "challenge"]
Kind = Literal[ForwardKind, "reverse", "reverse background"]

_FORWARD = """SELECT id, kind, pairs, seed, checkpoint_id, result, created_at,
    (SELECT number FROM rounds WHERE id = round_id) AS round
    FROM trainings WHERE project_id = :project AND kind NOT LIKE 'reverse%'"""
_BASE = "SELECT model FROM projects WHERE id = :project"
# What suited one base model says nothing of another.
_MEASURED = f"{_FORWARD} AND kind IN ('imported', 'round', 'rebuild', 'extra', 'challenge') AND model = ({_BASE})"


@dataclass(frozen=True)
class Training:
    id: int
    kind: ForwardKind
    round: int | None
    pairs: int
    seed: int
    promoted: bool
    checkpoint_id: int | None
    old_champion_chrf: float
    gain_interval: tuple[float, float] | None
    schedule: Schedule | None
    candidates: list[Candidate]
    created_at: str


def _training(result: str, **columns: Any) -> Training:
    stored = json.loads(result)
    return Training(
        **columns,
        promoted=stored["promoted"],
        old_champion_chrf=stored["champion_dev"]["chrf"],
        gain_interval=stored["gain_interval"] and tuple(stored["gain_interval"]),
        schedule=stored["schedule"] and Schedule(**stored["schedule"]),
        candidates=[Candidate(**candidate) for candidate in stored["candidates"]],
    )


def add(
    db: Database,
    project_id: int,
    kind: Kind,
    result: TrainResult,
    *,
    seed: int,
    round_id: int | None,
    checkpoint_id: int | None,
    pairs: int,
    synthetic_pairs: int,
    inputs: str | None = None,
    model: str | None = None,
) -> None:
    """`model` is its base model, if that is not the project's."""
    db.add(
        "trainings",
        project_id=project_id,
        kind=kind,
        result=result.model_dump_json(exclude={name: {"outputs"} for name in ("dev", "test", "champion_dev")}),
        seed=seed,
        round_id=round_id,
        checkpoint_id=checkpoint_id,
        pairs=pairs,
        synthetic_pairs=synthetic_pairs,
        inputs=inputs,
        model=model or db.value(_BASE, project=project_id),
        created_at=clock.now(),
    )


def page(db: Database, project_id: int, paging: Paging | None) -> Page[Training]:
    """Newest first, without those of back-translation's reverse model."""
    return page_of_rows(db, paging, _training, f"{_FORWARD} ORDER BY id DESC", project=project_id)


def of_round(db: Database, project_id: int, round_id: int) -> list[Training]:
    return db.all(_training, f"{_FORWARD} AND round_id = :round ORDER BY id", project=project_id, round=round_id)


def kinds_in_round(db: Database, round_id: int) -> list[Kind]:
    return db.column("SELECT kind FROM trainings WHERE round_id = :round", round=round_id)


def has_reverse(db: Database, project_id: int) -> bool:
    return bool(db.value("SELECT 1 FROM trainings WHERE project_id = :id AND kind LIKE 'reverse%'", id=project_id))


def last_schedule(db: Database, project_id: int) -> Schedule | None:
    """Of the last training on the project's own human pairs."""
    last = db.first(_training, f"{_MEASURED} ORDER BY id DESC", project=project_id)
    return last and last.schedule


def winning_schedule(db: Database, project_id: int, lineage_ids: Iterable[int]) -> Schedule | None:
    """Of the last such training that made one of these checkpoints."""
    sql = f"{_MEASURED} AND checkpoint_id IN {LISTED} ORDER BY id DESC"
    last = db.first(_training, sql, project=project_id, listed=listed(lineage_ids))
    return last and last.schedule


def last_has_won(db: Database, project_id: int) -> bool:
    last = db.first(_training, f"{_MEASURED} ORDER BY id DESC", project=project_id)
    return last is not None and last.promoted


def was_tried(db: Database, project_id: int, inputs: str, lineage_ids: Iterable[int]) -> bool:
    """Whether a training with these inputs lost, or made one of these checkpoints."""
    sql = f"""SELECT 1 FROM trainings WHERE project_id = :project AND inputs = :inputs AND model = ({_BASE})
        AND (checkpoint_id IS NULL OR checkpoint_id IN {LISTED})"""
    return bool(db.value(sql, project=project_id, inputs=inputs, listed=listed(lineage_ids)))
