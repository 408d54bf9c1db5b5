"""Each time that a returned sheet was imported, and what it stored."""

import json
from dataclasses import dataclass
from typing import Any

from .. import clock
from ..errors import NotFound
from .database import Database
from .paging import Page, Paging, page_of_rows
from .projects import Project

_IMPORTS = """SELECT id, file, translator, first_named, created_at, undone_at,
    (SELECT count(*) FROM translations WHERE sheet_import_id = i.id) AS translations,
    (SELECT json_group_array(DISTINCT k.batch_id) FROM translations t JOIN tasks k ON k.id = t.task_id
        WHERE t.sheet_import_id = i.id) AS batch_ids
    FROM sheet_imports i WHERE project_id = :project"""


@dataclass(frozen=True)
class SheetImport:
    id: int
    file: str
    translator: str
    first_named: str
    translations: int
    batch_ids: list[int]
    created_at: str
    undone_at: str | None


def _sheet_import(batch_ids: str, **columns: Any) -> SheetImport:
    return SheetImport(**columns, batch_ids=sorted(json.loads(batch_ids)))


def add(db: Database, project_id: int, file: str, translator: str) -> int:
    named = {"translator": translator, "first_named": translator}
    return db.add("sheet_imports", project_id=project_id, file=file, **named, created_at=clock.now())


def by_id(db: Database, project: Project, import_id: int) -> SheetImport:
    # As text, since a number that a user gave may not fit SQLite's integers.
    if found := db.first(_sheet_import, f"{_IMPORTS} AND id = :id", project=project.id, id=str(import_id)):
        return found
    raise NotFound(f"{project.name} has no sheet import {import_id}. `riffle batch imports {project.name}` lists them.")


def page(db: Database, project_id: int, paging: Paging | None) -> Page[SheetImport]:
    return page_of_rows(db, paging, _sheet_import, f"{_IMPORTS} ORDER BY id DESC", project=project_id)


def version_ids(db: Database, import_id: int) -> list[int]:
    return db.column("SELECT id FROM translations WHERE sheet_import_id = :id", id=import_id)


def later_edit(db: Database, import_id: int) -> int | None:
    """The last import that stands, and that changed a row which this one stored."""
    return db.value(
        """SELECT max(i.id) FROM translations own JOIN translations t ON t.task_id = own.task_id
        JOIN sheet_imports i ON i.id = t.sheet_import_id
        WHERE own.sheet_import_id = :id AND i.id > :id AND i.undone_at IS NULL""",
        id=import_id,
    )


def withdraw_versions(db: Database, import_id: int) -> None:
    """Its rows are as they were before it, so that the same sheet can be imported again."""
    own_tasks = "SELECT task_id FROM translations WHERE sheet_import_id = :id"
    with db.write():
        db.change("sheet_imports", import_id, undone_at=clock.now())
        db.run("UPDATE translations SET status = 'withdrawn' WHERE sheet_import_id = :id", id=import_id)
        db.run(f"DELETE FROM answers WHERE answer_id = 'sheet' AND task_id IN ({own_tasks})", id=import_id)
        db.run(
            f"""UPDATE translations SET status = 'suspect' WHERE status = 'replaced' AND id IN (
                SELECT max(id) FROM translations WHERE task_id IN ({own_tasks}) AND status != 'withdrawn'
                GROUP BY task_id
            ) AND NOT EXISTS (
                SELECT 1 FROM tasks WHERE segment_id = translations.segment_id AND reviews_id = translations.id AND done
            )""",
            id=import_id,
        )


def note_retraction(db: Database, import_id: int, retraction_id: int | None) -> None:
    db.change("sheet_imports", import_id, retraction_id=retraction_id)


def undone_by(db: Database, retraction_id: int) -> str | None:
    """The file whose undoing made this retraction."""
    return db.value("SELECT file FROM sheet_imports WHERE retraction_id = :id", id=retraction_id)


def move(db: Database, import_id: int, translator: str) -> None:
    """Its translations are another person's, and so is whatever was sent back of them and has not gone out."""
    with db.write():
        db.change("sheet_imports", import_id, translator=translator)
        db.run("UPDATE translations SET moved_to = :who WHERE sheet_import_id = :id", who=translator, id=import_id)
        db.run(
            """UPDATE batches SET translator = :who WHERE purpose = 'redo' AND id IN (
                SELECT k.batch_id FROM translations t JOIN tasks k ON k.segment_id = t.segment_id
                WHERE t.sheet_import_id = :id AND t.status = 'rejected' AND k.state = 'new'
            )""",
            who=translator,
            id=import_id,
        )
