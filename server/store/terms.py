"""A project's glossary, and those that it replaced."""

import json
from collections.abc import Sequence
from typing import Literal, NamedTuple

from . import draft_bases
from .database import Database
from .paging import Page, Paging, page_of_rows

Rule = Literal["use", "keep", "forbidden"]
"""The target is to be used; the source is not to be translated; or the target must not be used."""

MOST_UNDOS = 10

_TERMS = "SELECT source, target, note, rule FROM terms WHERE project_id = :project ORDER BY id"
_EARLIER = "FROM earlier_glossaries WHERE project_id = :project ORDER BY id DESC"


class StoredTerm(NamedTuple):
    source: str
    target: str
    note: str
    rule: Rule = "use"


def every(db: Database, project_id: int) -> list[StoredTerm]:
    return db.all(StoredTerm, _TERMS, project=project_id)


def page(db: Database, project_id: int, paging: Paging | None) -> Page[StoredTerm]:
    return page_of_rows(db, paging, StoredTerm, _TERMS, project=project_id)


def can_undo(db: Database, project_id: int) -> bool:
    return db.value(f"SELECT id {_EARLIER} LIMIT 1", project=project_id) is not None


def previous(db: Database, project_id: int) -> list[StoredTerm] | None:
    """The glossary that an undo brings back."""
    kept = db.value(f"SELECT terms {_EARLIER} LIMIT 1", project=project_id)
    return None if kept is None else [StoredTerm(*term) for term in json.loads(kept)]


def replace(db: Database, project_id: int, terms: Sequence[StoredTerm]) -> None:
    """The same terms again change nothing, and so leave nothing to undo."""
    with db.write():
        if (present := every(db, project_id)) == list(terms):
            return
        db.add("earlier_glossaries", project_id=project_id, terms=json.dumps(present, ensure_ascii=False))
        sql = f"DELETE FROM earlier_glossaries WHERE id IN (SELECT id {_EARLIER} LIMIT -1 OFFSET :most)"
        db.run(sql, project=project_id, most=MOST_UNDOS)
        _store(db, project_id, terms)


def restore_previous(db: Database, project_id: int) -> None:
    with db.write():
        if (terms := previous(db, project_id)) is not None:
            db.run(f"DELETE FROM earlier_glossaries WHERE id = (SELECT id {_EARLIER} LIMIT 1)", project=project_id)
            _store(db, project_id, terms)


def _store(db: Database, project_id: int, terms: Sequence[StoredTerm]) -> None:
    db.run("DELETE FROM terms WHERE project_id = :project", project=project_id)
    db.add_many("terms", ("project_id", *StoredTerm._fields), ((project_id, *term) for term in terms))
    draft_bases.raise_for_project(db, project_id)
