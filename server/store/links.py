"""Personal links: each shows one batch to one person."""

from dataclasses import dataclass
from typing import Literal

from .. import clock
from ..errors import NotFound
from .database import Database
from .paging import Page, Paging, page_of_rows
from .projects import Project

State = Literal["open", "expired", "revoked"]

_LINKS = """SELECT *, (SELECT translator FROM batches WHERE id = l.batch_id) AS translator,
    (SELECT coalesce(max(expires_at), '') FROM tasks WHERE batch_id = l.batch_id) AS expires_at FROM links l"""


@dataclass(frozen=True)
class Link:
    id: int
    project_id: int
    batch_id: int
    token: str
    sheet_import_id: int | None
    translator: str
    created_at: str
    expires_at: str
    revoked_at: str | None

    @property
    def state(self) -> State:
        return "revoked" if self.revoked_at else "open" if self.expires_at > clock.now() else "expired"


def add(db: Database, project_id: int, batch_id: int, token: str) -> None:
    db.add("links", project_id=project_id, batch_id=batch_id, token=token, created_at=clock.now())


def by_id(db: Database, project: Project, link_id: int) -> Link:
    # As text, since a number that a user gave may not fit SQLite's integers.
    if found := db.first(
        Link, f"{_LINKS} WHERE project_id = :project AND id = :id", project=project.id, id=str(link_id)
    ):
        return found
    raise NotFound(f"{project.name} has no link {link_id}. `riffle link list {project.name}` shows them.")


def by_token(db: Database, token: str) -> Link | None:
    return db.first(Link, f"{_LINKS} WHERE token = :token", token=token)


def of_batch(db: Database, batch_id: int) -> Link | None:
    return db.first(Link, f"{_LINKS} WHERE batch_id = :batch", batch=batch_id)


def of_import(db: Database, sheet_import_id: int) -> Link | None:
    """The link whose latest answer was stored in that import."""
    return db.first(Link, f"{_LINKS} WHERE sheet_import_id = :id", id=sheet_import_id)


def page(db: Database, project_id: int, paging: Paging | None) -> Page[Link]:
    return page_of_rows(db, paging, Link, f"{_LINKS} WHERE project_id = :project ORDER BY id DESC", project=project_id)


def revoke(db: Database, link_id: int) -> None:
    db.change("links", link_id, revoked_at=clock.now())


def rename(db: Database, link: Link, translator: str) -> None:
    db.change("batches", link.batch_id, translator=translator)


def count_received(db: Database, link: Link) -> int:
    """How many submissions it has had. The number falls only when a backup is restored."""
    sql = "SELECT count(*) FROM tasks k JOIN answers ON task_id = k.id WHERE batch_id = :batch AND answer_id != 'sheet'"
    return db.value(sql, batch=link.batch_id)


def note_import(db: Database, link_id: int, sheet_import_id: int) -> None:
    db.change("links", link_id, sheet_import_id=sheet_import_id)
