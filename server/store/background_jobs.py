"""The state of long work that was asked for over HTTP."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from .. import clock
from .database import Database
from .paging import Page, Paging, page_of_rows

State = Literal["running", "done", "failed"]

_JOBS = "SELECT id, kind, state, result, error, file, created_at, finished_at FROM jobs WHERE project_id = :project"


@dataclass(frozen=True)
class BackgroundJob:
    id: str
    kind: str
    state: State
    result: dict[str, Any] | None
    error: str | None
    file: str | None
    created_at: str
    finished_at: str | None


def _job(result: str | None, **columns: Any) -> BackgroundJob:
    return BackgroundJob(**columns, result=json.loads(result or "null"))


def add(db: Database, project_id: int, job_id: str, kind: str) -> None:
    db.add("jobs", id=job_id, project_id=project_id, kind=kind, state="running", created_at=clock.now())


def find(db: Database, project_id: int, job_id: str) -> BackgroundJob | None:
    return db.first(_job, f"{_JOBS} AND id = :id", project=project_id, id=job_id)


def page(db: Database, project_id: int, paging: Paging | None) -> Page[BackgroundJob]:
    return page_of_rows(db, paging, _job, f"{_JOBS} ORDER BY rowid DESC", project=project_id)


def running_ids(db: Database) -> list[str]:
    return db.column("SELECT id FROM jobs WHERE state = 'running'")


def finish(db: Database, job_id: str, result_json: str, file: str | None) -> None:
    db.change("jobs", job_id, state="done", result=result_json, file=file, finished_at=clock.now())


def fail(db: Database, job_id: str, error: str) -> None:
    db.change("jobs", job_id, state="failed", error=error, finished_at=clock.now())
