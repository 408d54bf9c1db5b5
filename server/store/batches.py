"""Batches: the tasks that were ordered together, and why."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from .. import clock
from .database import Database
from .paging import Page, Paging, page_of_rows
from .tasks import OUT

Purpose = Literal["train", "dev", "test", "reserve", "offline", "review", "redo", "second", "recovered"]


@dataclass(frozen=True)
class SelectionSummary:
    strategy: str | None = None
    considered: int | None = None
    held_back: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Batch(SelectionSummary):
    id: int
    purpose: Purpose
    tasks: int
    answered: int
    open: int
    words: int
    created_at: str


def _batch(selection: str | None, **columns: Any) -> Batch:
    return Batch(**columns, **json.loads(selection or "{}"))


def add(db: Database, project_id: int, purpose: Purpose, selection: SelectionSummary | None = None) -> int:
    """A reserve is held back from publishing until `release`."""
    return db.add(
        "batches",
        project_id=project_id,
        purpose=purpose,
        held=purpose == "reserve",
        selection=selection and asdict(selection),
        created_at=clock.now(),
    )


def delete_empty(db: Database, batch_id: int) -> None:
    db.run("DELETE FROM batches WHERE id = :id AND NOT EXISTS (SELECT 1 FROM tasks WHERE batch_id = :id)", id=batch_id)


def release(db: Database, project_id: int) -> None:
    db.run("UPDATE batches SET held = 0 WHERE project_id = :project AND held", project=project_id)


def release_for_round(db: Database, round_id: int) -> None:
    sql = "UPDATE batches SET held = 0 WHERE held AND id IN (SELECT batch_id FROM tasks WHERE round_id = :round)"
    db.run(sql, round=round_id)


def page(db: Database, project_id: int, paging: Paging | None) -> Page[Batch]:
    sql = f"""SELECT b.id, b.purpose, b.selection, b.created_at, count(*) AS tasks, sum(k.words) AS words,
        sum(k.state = 'answered') AS answered, sum(k.{OUT}) AS open
        FROM batches b JOIN tasks k ON k.batch_id = b.id WHERE b.project_id = :project
        GROUP BY b.id ORDER BY b.id DESC"""
    return page_of_rows(db, paging, _batch, sql, project=project_id)
