"""Setting a project's glossary."""

from pathlib import Path

from ...integration.formats import ReadOptions, read_glossary
from ..store import terms
from ..store.database import Database
from ..store.projects import Project
from ..store.terms import StoredTerm
from ..text import normalize
from .imports import in_languages


def replace(db: Database, project: Project, path: Path, options: ReadOptions | None = None) -> int:
    """Make the file's terms the glossary, and count them. Tasks that are already out keep the terms that they had."""
    units = read_glossary(path, in_languages(project, options))
    read = dict.fromkeys(
        StoredTerm(normalize(unit.source), normalize(unit.target or ""), unit.note or unit.context or "")
        for unit in units
    )
    terms.replace(db, project.id, read)
    return len(read)


def clear(db: Database, project: Project) -> None:
    terms.replace(db, project.id, [])
