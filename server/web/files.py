"""A project's current files as a caller over HTTP sees them: a folder has a name, and no path on the server."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from pydantic import Field

from ...integration.formats import is_deliverable
from ..errors import Conflict
from ..reports.records import ImportInfo, import_info, with_retractions
from ..store import imports, priorities
from ..store.database import Database
from ..store.imports import Import
from ..store.paging import Page, Paging, page_of
from ..store.projects import Project


class FileInfo(ImportInfo):
    folder: str | None = Field(description="The name of the folder that it was added with.")
    deliverable: bool
    has_units: bool = Field(description="Whether its units can be listed and corrected.")


def list_files(db: Database, project: Project, paging: Paging | None, search: str = "") -> Page[FileInfo]:
    """The files that were added alone, and then each folder's, by path."""
    wanted = search.casefold()
    found = [file for file in imports.current(db, project.id) if wanted in f"{_folder(file)}/{file.name}".casefold()]
    found.sort(key=lambda file: (_folder(file), file.folder or "", file.name.casefold(), -file.id))
    return with_retractions(db, page_of(found, paging).map(partial(_info, priorities.of_files(db, project.id))))


def one_file(db: Database, project: Project, import_id: int) -> FileInfo:
    return _info(priorities.of_files(db, project.id), imports.find(db, project, import_id))


def to_undo(db: Database, project: Project, import_id: int, *, whole_folder: bool) -> int | str:
    """What `imports.undo` is given for the file, or for the last add of its folder."""
    file = imports.find(db, project, import_id)
    if not whole_folder:
        return file.id
    if not file.folder:
        raise Conflict(f"{file.name} was added alone, and not with a folder. Undo just the file.")
    return f"{file.folder}/"  # Without the slash, a folder called 12 would be taken for import 12.


def _folder(file: Import) -> str:
    return (file.folder or "").rpartition("/")[2]


def _info(by_path: Mapping[str, priorities.Priority], file: Import) -> FileInfo:
    return FileInfo(
        **dict(import_info(by_path, file)),
        folder=_folder(file) or None,
        deliverable=file.role != "monolingual" and is_deliverable(Path(file.name), file.options),
        has_units=file.has_every_unit,
    )
