"""The translations in use, as pairs to train and score on."""

from typing import NamedTuple

from ..text import normalize
from .database import Database
from .projects import Project


class Label(NamedTuple):
    translation_id: int
    segment_id: int
    source: str
    target: str
    origin: str

    @property
    def pair(self) -> tuple[str, str]:
        return self.source, self.target


def _labels(db: Database, project: Project, tables_and_condition: str, **parameters: object) -> list[Label]:
    rows = db.conn.execute(
        f"SELECT t.id, s.id, s.text, t.text, t.origin FROM {tables_and_condition}",
        {"project": project.id, **parameters},
    )
    return [Label(version, segment, source, normalize(text), origin) for version, segment, source, text, origin in rows]


_IN_USE = """segments s JOIN translations t ON t.id = s.translation_id
    WHERE s.project_id = :project AND s.role = :role AND s.state = 'translated'"""


def references(db: Database, project: Project, role: str) -> list[tuple[str, str]]:
    """The dev or the test set."""
    return [label.pair for label in _labels(db, project, f"{_IN_USE} ORDER BY s.id", role=role)]


def trainable(db: Database, project: Project) -> list[Label]:
    reviewed = "AND (t.reviewed OR t.origin != 'human')" if project.settings.reviewed_only else ""
    return _labels(db, project, f"{_IN_USE} {reviewed} ORDER BY t.id", role="pool")


def background(db: Database, project: Project) -> list[Label]:
    return _labels(
        db,
        project,
        """imports i JOIN standing_translations t ON t.import_id = i.id JOIN segments s ON s.id = t.segment_id
        WHERE i.project_id = :project AND i.role = 'background' AND s.role IN ('pool', 'background') ORDER BY t.id""",
    )
