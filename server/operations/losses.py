"""Files that the database names, and that are missing or not as they were written."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ..store import checkpoints, checksums, copies, imports, projects
from ..store.database import Database
from ..store.projects import Project


def lost_copies(db: Database, home: Path) -> Iterator[str]:
    """Of current files."""
    for project in projects.every(db):
        for file in imports.current(db, project.id):
            if fault := _fault(copies.is_intact, home / "imports", file):
                role = "" if file.role == "pool" else f" --as {file.role}"
                yield (
                    f"{project.name}: the workspace's copy of {file.name} {fault}, so it cannot be delivered. "
                    f"Add the same {'folder' if file.folder else 'file'} again as before: "
                    f"riffle add {project.name} {file.folder or file.name}{role}"
                )


def lost_models(db: Database, home: Path, among: Iterable[Project]) -> Iterator[str]:
    """Of champions, and of the models that their restarts begin from."""
    for project in among:
        for checkpoint in checkpoints.needed(db, project.champion_id):
            if fault := _fault(checksums.is_intact, home / "checkpoints" / checkpoint.folder):
                role = "the champion" if checkpoint.id == project.champion_id else "which training starts from"
                yield (
                    f"{project.name}: checkpoint {checkpoint.id}, {role}, {fault}. No translation is lost with it. "
                    f"Make it again: riffle project train {project.name}"
                )


def _fault(is_intact: Callable[..., bool], *arguments: object) -> str | None:
    try:
        return None if is_intact(*arguments) else "is damaged or missing"
    except OSError as error:
        return f"cannot be read ({error.strerror})"
