"""The files that were added to a project."""

from typing import Literal

from ..errors import NotFound
from .database import Database, Row
from .projects import Project

Role = Literal["pool", "labeled", "dev", "test", "background", "aim", "monolingual"]
PAIRED_ROLES = ("labeled", "dev", "test", "background")

SEGMENT_IDS = "SELECT segment_id FROM occurrences WHERE import_id = :import_id"


def find(db: Database, project: Project, id_or_name: int | str) -> Row:
    """An active import by its id, or the newest one with that file name."""
    given = str(id_or_name).strip()
    found = db.row(
        """SELECT * FROM imports WHERE project_id = :project AND state = 'active'
        AND (CAST(id AS TEXT) = :given OR name = :name COLLATE NOCASE)
        ORDER BY CAST(id AS TEXT) = :given DESC, name = :name DESC, id DESC""",
        project=project.id,
        given=given,
        name=given.replace("\\", "/").rpartition("/")[2],
    )
    if found is None:
        raise NotFound(f"{project.name} has no import {given!r:.80}. `riffle import list {project.name}` shows them.")
    return found
