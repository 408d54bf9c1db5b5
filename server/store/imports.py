"""The files of a project. An import is one version of a file, and the current ones are `active`."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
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
    read_from: str | None
    """A single file's whole path, or the path within its folder of the file that stands in for it."""
    target_name: str | None
    """For an app's messages, the path that their format gives to the file in the target language."""
    target_file: str | None
    """The workspace's copy of that file, if it existed."""

    @property
    def place(self) -> str | None:
        """Its path outside the workspace. An upload has none, nor has a file that an older release added."""
        return f"{self.folder}/{self.name}" if self.folder else self.read_from

    @property
    def has_every_unit(self) -> bool:
        """Whether its stored units are, one for one, those that reading its file gives."""
        return self.role == "pool" and self.reading == READING


def _import(options: str, **columns: Any) -> Import:
    return Import(**columns, options=ReadOptions.model_validate_json(options))


def current(db: Database, project_id: int) -> list[Import]:
    """Oldest first."""
    return db.all(_import, f"{_IMPORTS} AND state = 'active' ORDER BY id", project=project_id)


def names(db: Database, import_ids: Collection[int]) -> dict[int, str]:
    sql = f"SELECT id, name FROM imports WHERE id IN {LISTED}"
    return dict(db.conn.execute(sql, {"listed": listed(import_ids)}).fetchall())


def page(db: Database, project_id: int, paging: Paging | None) -> Page[Import]:
    sql = f"{_IMPORTS} AND state != 'staging' ORDER BY id DESC"
    return page_of_rows(db, paging, _import, sql, project=project_id)


def find(db: Database, project: Project, id_or_name: int | str, *, prefer: Role | None = None) -> Import:
    """A current file by its id or its name. Of several with the same name, it is the newest of the preferred role."""
    given, files = str(id_or_name).strip(), current(db, project.id)
    found = next((file for file in files if str(file.id) == given), None)
    if found := found or named([file for file in files if file.role == prefer], given) or named(files, given):
        return found
    raise NotFound(f"{project.name} has no import {given!r:.80}. `riffle import list {project.name}` shows them.")


def find_with_units(db: Database, project: Project, id_or_name: int | str) -> Import:
    """Like `find`, for a caller that needs each unit of the file to be stored."""
    file = find(db, project, id_or_name, prefer="pool")
    if file.role != "pool":
        raise Conflict(f"{file.name} was added as {file.role}. Only a file to translate has units to list or correct.")
    if not file.has_every_unit:
        raise Conflict(f"{file.name} was read by an older Riffle. First run: riffle import reread {project.name}")
    return file


def named(files: Collection[Import], given: str) -> Import | None:
    """A file's whole path, a longer path that ends in it, or the end of its path. What fits several is an error."""
    path = given.replace("\\", "/").removeprefix("./")
    for fold in (str, str.casefold):
        wanted = fold(path)
        same = [file for file in files if fold(file.name) == wanted]
        ending = [file for file in files if fold(file.name).endswith(f"/{wanted}")]
        fitting = same or ending or _through([file for file in files if wanted.endswith(f"/{fold(file.name)}")], path)
        if len(names := sorted({file.name for file in fitting})) > 1:
            shown = ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
            raise RiffleError(f"{given!r:.80} fits several files: {shown}. Give the whole path.")
        if fitting:
            return max(fitting, key=lambda file: file.id)
    return None


def _through(files: list[Import], path: str) -> list[Import]:
    """Of files whose names end the path, those that its folders lead to: `faq/index.po` is not any `index.po`."""
    if not files or "\0" in path:
        return []
    whole, ending = (Path(path).parent.resolve() / Path(path).name).as_posix(), f"/{path}".casefold()

    def fits(file: Import) -> bool:
        if file.folder:
            return ending.endswith(f"/{file.folder.rpartition('/')[2]}/{file.name}".casefold())
        return (file.read_from or "").casefold().endswith(ending)

    fitting = [file for file in files if file.place == whole] or list(filter(fits, files))
    longest = [file for file in fitting if len(file.name) == max(len(each.name) for each in fitting)]
    if len({file.place for file in longest}) == 1:
        return longest
    unplaced = [file for file in files if not file.place]
    if longest or (unplaced and len(files) > 1):
        ids = ", ".join(str(file.id) for file in (longest or files)[:20])
        raise RiffleError(
            f"{path!r:.80} could be any of the imports {ids}, whose folders Riffle cannot tell apart. Give the id."
        )
    return unplaced


def sources(db: Database, import_id: int, most: int) -> list[str]:
    """The distinct sources of its first units."""
    sql = """SELECT s.text FROM units u JOIN segments s ON s.id = u.segment_id WHERE u.import_id = :id
        ORDER BY u.position LIMIT :most"""
    return list(dict.fromkeys(db.column(sql, id=import_id, most=most)))


def keys(db: Database, import_id: int, most: int) -> set[str]:
    """The ids of its first units, where they are not their sources."""
    sql = """SELECT u.unit_id FROM units u JOIN segments s ON s.id = u.segment_id
        WHERE u.import_id = :id AND u.unit_id != s.text ORDER BY u.position LIMIT :most"""
    return set(db.column(sql, id=import_id, most=most))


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
