"""The pairs with a side by a model that the champion was last trained on."""

from collections.abc import Iterable

from .database import Database


def replace(db: Database, project_id: int, pairs: Iterable[tuple[str, str]]) -> None:
    with db.write():
        db.run("DELETE FROM synthetic_pairs WHERE project_id = :project", project=project_id)
        db.add_many("synthetic_pairs", ("project_id", "source", "target"), ((project_id, *pair) for pair in pairs))


def every(db: Database, project_id: int) -> list[tuple[str, str]]:
    return db.conn.execute("SELECT source, target FROM synthetic_pairs WHERE project_id = ?", [project_id]).fetchall()
