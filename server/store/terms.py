"""A project's glossary."""

from collections.abc import Iterable
from typing import NamedTuple

from .database import Database
from .paging import Page, Paging, page_of_rows

_TERMS = "SELECT source, target, note FROM terms WHERE project_id = :project ORDER BY id"


class StoredTerm(NamedTuple):
    source: str
    target: str
    note: str


def every(db: Database, project_id: int) -> list[StoredTerm]:
    return db.all(StoredTerm, _TERMS, project=project_id)


def page(db: Database, project_id: int, paging: Paging | None) -> Page[StoredTerm]:
    return page_of_rows(db, paging, StoredTerm, _TERMS, project=project_id)


def replace(db: Database, project_id: int, terms: Iterable[StoredTerm]) -> None:
    with db.write():
        db.run("DELETE FROM terms WHERE project_id = :project", project=project_id)
        db.add_many("terms", ("project_id", *StoredTerm._fields), ((project_id, *term) for term in terms))
