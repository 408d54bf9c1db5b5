"""Who changed what, through the API, the dashboard or a command."""

import re

from pydantic import BaseModel, Field

from .. import clock
from ..store.database import Database
from ..store.paging import Page, Paging, page_of_rows
from ..store.projects import Project
from ..text import without_secrets

MOST_CHARACTERS = 2000

# The path of a chat service's webhook is its password.
_AFTER_HOST = re.compile(r"(https?://[^/?#\s\"']+[/?#])[^\s\"']+", re.IGNORECASE)


class Change(BaseModel):
    id: int
    project: str | None
    actor: str = Field(description="A token's label, a login link, or the system's user for a command.")
    action: str = Field(description="The route or the command.")
    details: str = Field(description="What was sent with it.")
    created_at: str


def record(db: Database, actor: str, action: str, details: str = "", project: Project | None = None) -> None:
    action, details = (_AFTER_HOST.sub(r"\1…", without_secrets(text))[:MOST_CHARACTERS] for text in (action, details))
    db.add(
        "audit", project_id=project and project.id, actor=actor, action=action, details=details, created_at=clock.now()
    )


def list_changes(db: Database, project: Project | None, paging: Paging | None = None) -> Page[Change]:
    """Newest first. With no project, the whole workspace's."""
    sql = f"""SELECT *, (SELECT name FROM projects WHERE id = project_id) AS project FROM audit
        {"WHERE project_id = :project" if project else ""} ORDER BY id DESC"""
    return page_of_rows(db, paging, Change.model_validate, sql, project=project and project.id)
