"""A project's glossary."""

from ..translation.terms import Glossary, Term
from .database import Database
from .projects import Project


def glossary(db: Database, project: Project) -> Glossary:
    """With its targets in the project's spelling."""
    spell = project.spelling.apply
    rows = db.rows("SELECT source, target, note FROM terms WHERE project_id = :project ORDER BY id", project=project.id)
    return Glossary([Term(row["source"], spell(row["target"]), row["note"]) for row in rows])


def hints(glossary: Glossary, source: str) -> str:
    """The terms in a source, as its translator sees them."""
    return "\n".join(
        f"{term.source} → {term.target}{f' ({term.note})' if term.note else ''}" for term in glossary.matches(source)
    )
