"""Which Label Studio project shows each screen of a project, and how far its answers have been read."""

from dataclasses import dataclass

from ...integration.studio.records import Screen
from .database import Database


@dataclass(frozen=True)
class Link:
    screen: Screen
    studio_id: int
    cursor: str | None


def every(db: Database, project_id: int) -> dict[Screen, Link]:
    sql = "SELECT screen, studio_id, cursor FROM studio_links WHERE project_id = :project"
    return {link.screen: link for link in db.all(Link, sql, project=project_id)}


def replace(db: Database, project_id: int, screen: Screen, studio_id: int) -> None:
    sql = "INSERT OR REPLACE INTO studio_links (project_id, screen, studio_id) VALUES (:project, :screen, :studio)"
    db.run(sql, project=project_id, screen=screen, studio=studio_id)


def set_cursor(db: Database, project_id: int, screen: Screen, cursor: str | None) -> None:
    """With None, the next poll reads every answer again."""
    sql = "UPDATE studio_links SET cursor = :cursor WHERE project_id = :project AND screen = :screen"
    db.run(sql, project=project_id, screen=screen, cursor=cursor)
