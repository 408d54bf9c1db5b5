"""Batches: the tasks that were ordered together, and why."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from .. import clock
from ..errors import NotFound
from .database import Database
from .paging import Page, Paging, page_of_rows
from .projects import Project
from .tasks import OUT

Purpose = Literal["train", "dev", "test", "reserve", "offline", "finish", "review", "redo", "second", "recovered"]

_BATCHES = f"""SELECT b.id, b.purpose, b.selection, b.created_at, b.translator, count(*) AS tasks,
    sum(k.words) AS words, sum(k.state = 'answered') AS answered, sum(k.{OUT}) AS open, sum(k.unpaid) AS unpaid,
    max(k.channel IS 'sheet') AS is_sheet, max(k.expires_at) AS expires_at
    FROM batches b JOIN tasks k ON k.batch_id = b.id WHERE b.project_id = :project"""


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
    unpaid: int
    translator: str | None
    is_sheet: bool
    expires_at: str | None
    created_at: str


def _batch(selection: str | None, **columns: Any) -> Batch:
    return Batch(**columns, **json.loads(selection or "{}"))


def add(
    db: Database,
    project_id: int,
    purpose: Purpose,
    selection: SelectionSummary | None = None,
    *,
    translator: str | None = None,
    for_sheet: bool = False,
) -> int:
    """A reserve is held back from publishing until `release`."""
    return db.add(
        "batches",
        project_id=project_id,
        purpose=purpose,
        held=purpose == "reserve",
        selection=selection and asdict(selection),
        translator=translator,
        for_sheet=for_sheet,
        created_at=clock.now(),
    )


def delete_empty(db: Database, batch_id: int) -> None:
    db.run("DELETE FROM batches WHERE id = :id AND NOT EXISTS (SELECT 1 FROM tasks WHERE batch_id = :id)", id=batch_id)


def release(db: Database, project_id: int) -> None:
    db.run("UPDATE batches SET held = 0 WHERE project_id = :project AND held", project=project_id)


def release_for_round(db: Database, round_id: int) -> None:
    sql = "UPDATE batches SET held = 0 WHERE held AND id IN (SELECT batch_id FROM tasks WHERE round_id = :round)"
    db.run(sql, round=round_id)


def by_id(db: Database, project: Project, batch_id: int) -> Batch:
    # As text, since a number that a user gave may not fit SQLite's integers.
    if found := db.first(_batch, f"{_BATCHES} AND b.id = :id GROUP BY b.id", project=project.id, id=str(batch_id)):
        return found
    raise NotFound(f"{project.name} has no batch {batch_id}. `riffle batch list {project.name}` shows them.")


def page(db: Database, project_id: int, paging: Paging | None) -> Page[Batch]:
    return page_of_rows(db, paging, _batch, f"{_BATCHES} GROUP BY b.id ORDER BY b.id DESC", project=project_id)
