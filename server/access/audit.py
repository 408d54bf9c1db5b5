"""Who changed what, through the API, the dashboard or a command."""

import re

from pydantic import BaseModel, Field

from ..store import audit_log
from ..store.database import Database
from ..store.paging import Page, Paging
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
    audit_log.add(db, project.id if project else None, actor, action, details)


def list_changes(db: Database, project: Project | None, paging: Paging | None = None) -> Page[Change]:
    """Newest first. With no project, the whole workspace's."""
    return audit_log.page(db, project.id if project else None, paging).shown_as(Change)
