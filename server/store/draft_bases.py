"""What the memory gave each draft, so that a draft is made again only when that has changed."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .database import LISTED, Database, listed


class Basis(NamedTuple):
    fingerprint: str
    revision: int


def revision(db: Database, project_id: int) -> int:
    return db.value("SELECT revision FROM memory_revisions WHERE project_id = :project", project=project_id) or 0


def raise_revision(db: Database, segment_ids: Iterable[int]) -> None:
    db.run(
        f"""INSERT INTO memory_revisions (project_id, revision)
        SELECT DISTINCT project_id, 1 FROM segments NOT INDEXED WHERE id IN {LISTED}
        ON CONFLICT DO UPDATE SET revision = revision + 1""",
        listed=listed(segment_ids),
    )


def raise_for_project(db: Database, project_id: int) -> None:
    """For a change to its glossary."""
    sql = """INSERT INTO memory_revisions (project_id, revision) VALUES (:project, 1)
        ON CONFLICT DO UPDATE SET revision = revision + 1"""
    db.run(sql, project=project_id)


def of_segments(db: Database, segment_ids: Iterable[int]) -> dict[int, Basis]:
    sql = f"SELECT segment_id, basis, revision FROM draft_bases WHERE segment_id IN {LISTED}"
    return {at: Basis(*basis) for at, *basis in db.conn.execute(sql, {"listed": listed(segment_ids)})}


def save(db: Database, bases: Mapping[int, Basis]) -> None:
    with db.write():
        sql = "INSERT OR REPLACE INTO draft_bases (segment_id, basis, revision) VALUES (?, ?, ?)"
        db.conn.executemany(sql, ((segment_id, *basis) for segment_id, basis in bases.items()))
