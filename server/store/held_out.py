"""The pool's segments that are held out of training, as the dev set of a project that has none of its own.

They stay in the pool, so their translations are delivered and matched like any other.
"""

from collections.abc import Iterable

from . import segments
from .database import LISTED, Database, listed
from .projects import Project


def is_used(db: Database, project: Project) -> bool:
    """Not if the project has a dev set, or is to buy one or wait for one. Nobody buys a retracted file's sources."""
    return not (
        project.settings.dev_sentences is not None
        or any(segments.size(db, project.id, "dev", state).segments for state in ("translated", "taken"))
        or (
            segments.size(db, project.id, "dev", "free").segments
            and segments.bought_but_unordered(db, project.id, "dev")
        )
    )


def ids(db: Database, project_id: int) -> list[int]:
    """Of the segments that are translated or out with translators, oldest first."""
    sql = """SELECT segment_id FROM held_out h CROSS JOIN segments s ON s.id = segment_id
        WHERE h.project_id = :project AND (s.translation_id NOT NULL OR s.state = 'taken') ORDER BY h.id"""
    return db.column(sql, project=project_id)


def add(db: Database, project_id: int, segment_ids: Iterable[int], *, though_trained: bool = False) -> None:
    """It passes over a source that was trained on, in any context, unless the caller knows that no model has it."""
    db.run(
        """INSERT OR IGNORE INTO held_out (project_id, segment_id) SELECT :project, value FROM json_each(:listed)
        WHERE :though_trained OR NOT EXISTS (
            SELECT 1 FROM same_source JOIN segments ON segments.id = other_id WHERE segment_id = value AND trained
        )""",
        project=project_id,
        listed=listed(segment_ids),
        though_trained=though_trained,
    )


def release(db: Database, segment_ids: Iterable[int]) -> None:
    db.run(f"DELETE FROM held_out WHERE segment_id IN {LISTED}", listed=listed(segment_ids))


def release_all(db: Database, project_id: int) -> None:
    db.run("DELETE FROM held_out WHERE project_id = :project", project=project_id)
