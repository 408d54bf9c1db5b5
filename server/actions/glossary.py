"""Setting a project's glossary."""

from pathlib import Path

from ...integration.formats import ReadOptions, read_glossary
from ..store.database import Database
from ..store.projects import Project
from ..text import normalize
from .imports import in_languages


def replace(db: Database, project: Project, path: Path, options: ReadOptions | None = None) -> int:
    """Make the file's terms the glossary, and count them. Tasks that are already out keep the terms that they had."""
    units = read_glossary(path, in_languages(project, options))
    terms = dict.fromkeys(
        (project.id, normalize(unit.source), normalize(unit.target or ""), unit.note or unit.context or "")
        for unit in units
    )
    with db.write():
        clear(db, project)
        db.conn.executemany("INSERT INTO terms (project_id, source, target, note) VALUES (?, ?, ?, ?)", terms)
    return len(terms)


def clear(db: Database, project: Project) -> None:
    db.run("DELETE FROM terms WHERE project_id = :project", project=project.id)
