"""The lines of the audit log, which are never changed or deleted."""

from dataclasses import dataclass

from .. import clock
from .database import Database
from .paging import Page, Paging, page_of_rows


@dataclass(frozen=True)
class Line:
    id: int
    project: str | None
    actor: str
    action: str
    details: str
    created_at: str


def add(db: Database, project_id: int | None, actor: str, action: str, details: str) -> None:
    db.add("audit", project_id=project_id, actor=actor, action=action, details=details, created_at=clock.now())


def page(db: Database, project_id: int | None, paging: Paging | None) -> Page[Line]:
    """Newest first. With no project, the whole workspace's."""
    sql = f"""SELECT id, actor, action, details, created_at, (SELECT name FROM projects
        WHERE id = project_id) AS project
        FROM audit {"WHERE project_id = :project" if project_id else ""} ORDER BY id DESC"""
    return page_of_rows(db, paging, Line, sql, project=project_id)
