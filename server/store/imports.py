"""The files of a project. An import is one version of a file, and the current ones are `active`."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal

from ...integration.formats import ReadOptions
from ..errors import Conflict, NotFound, RiffleError
from . import settling
from .database import LISTED, Database, listed
from .paging import Page, Paging, page_of_rows
from .projects import Project

Role = Literal["pool", "labeled", "memory", "dev", "test", "background", "aim", "monolingual"]
State = Literal["staging", "active", "replaced", "gone", "undone"]
OwnTranslations = Literal["finished", "unfinished", "ignored"]

PAIRED_ROLES = ("labeled", "memory", "dev", "test", "background")
READING = 2
"""Raise it when the readers give other units for the same file, as stored units are matched to them by position."""

_IMPORTS = "SELECT * FROM imports WHERE project_id = :project"


@dataclass(frozen=True)
class Import:
    id: int
    project_id: int
    name: str
    """The file's name, or its path within its folder."""
    role: Role
    licence: str | None
    state: State
    fingerprint: str
    file: str
    """The workspace's copy."""
    options: ReadOptions
    units: int
    segments: int
    words: int
    created_at: str
    folder: str | None
    previous_id: int | None
    added_by: int | None
    ended_by: int | None
    own_translations: OwnTranslations
    is_document: bool
    reading: int
    unused_translations: int | None

    @property
    def has_every_unit(self) -> bool:
        """Whether its stored units are, one for one, those that reading its file gives."""
        return self.role == "pool" and self.reading == READING


def _import(options: str, **columns: Any) -> Import:
    return Import(**columns, options=ReadOptions.model_validate_json(options))


def current(db: Database, project_id: int) -> list[Import]:
    """Oldest first."""
    return db.all(_import, f"{_IMPORTS} AND state = 'active' ORDER BY id", project=project_id)


def page(db: Database, project_id: int, paging: Paging | None) -> Page[Import]:
    sql = f"{_IMPORTS} AND state != 'staging' ORDER BY id DESC"
    return page_of_rows(db, paging, _import, sql, project=project_id)


def find(db: Database, project: Project, id_or_name: int | str) -> Import:
    """A current file by its id or its name. Of several with the same name, it is the newest."""
    given, files = str(id_or_name).strip(), current(db, project.id)
    if found := next((file for file in files if str(file.id) == given), None) or named(files, given):
        return found
    raise NotFound(f"{project.name} has no import {given!r:.80}. `riffle import list {project.name}` shows them.")


def find_with_units(db: Database, project: Project, id_or_name: int | str) -> Import:
    """Like `find`, for a caller that needs each unit of the file to be stored."""
    file = find(db, project, id_or_name)
    if file.role != "pool":
        raise Conflict(f"{file.name} was added as {file.role}. Only a file to translate has units to list or correct.")
    if not file.has_every_unit:
        raise Conflict(f"{file.name} was read by an older Riffle. First run: riffle import reread {project.name}")
    return file


def named(files: Collection[Import], given: str) -> Import | None:
    """A file's whole path, a longer path that ends in it, or the end of its path. What fits several is an error."""
    path = given.replace("\\", "/").removeprefix("./")

    def is_longer_path(file: Import, wanted: str, name: str) -> bool:
        # Of a folder's file, only a path through that folder: `faq/index.po` must not mean the top `index.po`.
        through = f"{file.folder.rpartition('/')[2].casefold()}/" if file.folder else ""
        return f"/{wanted}".endswith(f"/{name}") and f"/{wanted}".casefold().endswith(f"/{through}{name.casefold()}")

    for fold in (str, str.casefold):
        wanted = fold(path)
        same = [file for file in files if fold(file.name) == wanted]
        ending = [file for file in files if fold(file.name).endswith(f"/{wanted}")]
        longer = [file for file in files if is_longer_path(file, wanted, fold(file.name))]
        longest = [file for file in longer if len(file.name) == max(len(each.name) for each in longer)]
        fitting = same or ending or longest
        if len(names := sorted({file.name for file in fitting})) > 1:
            shown = ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
            raise RiffleError(f"{given!r:.80} fits several files: {shown}. Give the whole path.")
        if fitting:
            return max(fitting, key=lambda file: file.id)
    return None


def with_earlier_versions(db: Database, import_id: int) -> list[int]:
    sql = """WITH RECURSIVE versions(id) AS (
        SELECT :id UNION SELECT previous_id FROM imports JOIN versions USING (id) WHERE previous_id IS NOT NULL
    ) SELECT id FROM versions"""
    return db.column(sql, id=import_id)


def set_state(db: Database, import_ids: Collection[int], state: State, ended_by: int | None = None) -> None:
    sql = f"UPDATE imports SET state = :state, ended_by = :ended_by WHERE id IN {LISTED}"
    db.run(sql, state=state, ended_by=ended_by, listed=listed(import_ids))


def undo(db: Database, undone: Collection[int], restored: Collection[int]) -> None:
    with db.write():
        set_state(db, undone, "undone")
        set_state(db, restored, "active")
        settling.settle_imports(db, [*undone, *restored])


def last_addition(db: Database, project_id: int, folder: str) -> int | None:
    """The latest add of the folder that has not been undone."""
    sql = """SELECT max(max(coalesce(added_by, 0), coalesce(ended_by, 0))) FROM imports
        WHERE project_id = :project AND folder = :folder AND state != 'undone'"""
    return db.value(sql, project=project_id, folder=folder) or None


def changed_by(db: Database, project_id: int, addition: int) -> tuple[list[int], list[int]]:
    """The imports that an add of a folder made, with any versions added on top of them, and those that it ended."""
    made = """WITH RECURSIVE made(id) AS (
        SELECT id FROM imports WHERE project_id = :project AND added_by = :addition
        UNION SELECT i.id FROM made JOIN imports i ON i.project_id = :project AND i.previous_id = made.id
    ) SELECT id FROM imports WHERE id IN made AND state IN ('active', 'replaced')"""
    ended = (
        "SELECT id FROM imports WHERE project_id = :project AND ended_by = :addition AND state IN ('replaced', 'gone')"
    )
    return db.column(made, project=project_id, addition=addition), db.column(
        ended, project=project_id, addition=addition
    )


def source_folders(db: Database, project_id: int) -> list[str]:
    """Where the project's folders were last added from."""
    sql = """SELECT DISTINCT folder FROM imports WHERE project_id = :project AND folder IS NOT NULL
        AND state IN ('active', 'gone')"""
    return db.column(sql, project=project_id)


def move_folder(db: Database, project_id: int, old: str, new: str) -> None:
    sql = "UPDATE imports SET folder = :new WHERE project_id = :project AND folder = :old"
    db.run(sql, project=project_id, old=old, new=new)


def set_licence(db: Database, import_ids: Collection[int], licence: str) -> None:
    sql = f"UPDATE imports SET licence = :licence WHERE id IN {LISTED} AND licence IS NOT :licence"
    db.run(sql, licence=licence, listed=listed(import_ids))


def note_unused_translations(db: Database, import_id: int, count: int, own: OwnTranslations) -> None:
    db.change("imports", import_id, unused_translations=count, own_translations=own)


def unused_translations(db: Database, project_id: int) -> int:
    sql = "SELECT total(unused_translations) FROM imports WHERE project_id = :project AND state = 'active'"
    return int(db.value(sql, project=project_id))


def delete_unfinished(db: Database, project_id: int) -> None:
    """Delete the rows of imports that never became active."""
    unfinished = "SELECT id FROM imports WHERE project_id = :project AND state = 'staging'"
    if db.value(unfinished, project=project_id):
        with db.write():
            db.run(f"DELETE FROM units WHERE import_id IN ({unfinished})", project=project_id)
            db.run(f"DELETE FROM imports WHERE id IN ({unfinished})", project=project_id)


def copy_folders(db: Database) -> list[str]:
    """The names of the workspace's folders that hold the copies of every project's files."""
    files = db.column("SELECT file FROM imports WHERE state != 'staging'")
    return list(dict.fromkeys(file.partition("/")[0] for file in files))
