"""How much each file matters to the lead, and which segments the files still wait for."""

import json
from collections import defaultdict
from typing import Literal

from .database import Database

Priority = Literal["low", "normal", "high", "people-only"]

WEIGHTS: dict[Priority, float] = {"low": 1 / 3, "normal": 1.0, "high": 3.0, "people-only": 1.0}
"""What an error in such a file counts for. A file for people only is bought before anything is weighed."""

_FILES = """imports i LEFT JOIN file_priorities p ON p.project_id = i.project_id AND p.name = i.name"""
_CURRENT = "i.project_id = :project AND i.state = 'active' AND i.role = 'pool'"
_AWAITED = """units u CROSS JOIN segments s ON s.id = u.segment_id
    WHERE u.import_id = :id AND u.target IS NULL AND u.correction_id IS NULL"""
_FREE_UNITS = """CROSS JOIN units u ON u.import_id = i.id AND u.target IS NULL AND u.correction_id IS NULL
    CROSS JOIN segments s ON s.id = u.segment_id AND s.role = 'pool' AND s.state = 'free'"""


def of_files(db: Database, project_id: int) -> dict[str, Priority]:
    """By path, those of the current files that are not normal."""
    sql = f"SELECT i.name, priority FROM {_FILES} WHERE {_CURRENT} AND priority NOT NULL"
    return dict(db.conn.execute(sql, {"project": project_id}).fetchall())


def save(db: Database, project_id: int, name: str, priority: Priority) -> None:
    given = {"project": project_id, "name": name}
    if priority == "normal":
        db.run("DELETE FROM file_priorities WHERE project_id = :project AND name = :name", **given)
    else:
        db.run("INSERT OR REPLACE INTO file_priorities VALUES (:project, :name, :priority)", **given, priority=priority)


def weighted_occurrences(db: Database, project_id: int) -> dict[int, float]:
    """By free segment, the units that wait for it, each counted by its file's priority."""
    found: defaultdict[int, float] = defaultdict(float)
    for segment_id, priority, count in db.conn.execute(
        f"SELECT s.id, priority, count(*) FROM {_FILES} {_FREE_UNITS} WHERE {_CURRENT} GROUP BY s.id, priority",
        {"project": project_id},
    ):
        found[segment_id] += count * WEIGHTS[priority or "normal"]
    return found


def free_for_people_only(db: Database, project_id: int) -> list[int]:
    """The free segments of such files, in the files' order."""
    sql = f"""SELECT s.id FROM {_FILES} {_FREE_UNITS} WHERE {_CURRENT} AND priority = 'people-only'
        ORDER BY i.id, u.position"""
    return list(dict.fromkeys(db.column(sql, project=project_id)))


def waiting_in_file(db: Database, import_id: int, *states: str) -> list[int]:
    """The segments in these states that a file's units wait for, in the file's order."""
    sql = f"""SELECT s.id FROM {_AWAITED} AND s.role = 'pool'
        AND s.state IN (SELECT value FROM json_each(:states)) ORDER BY u.position"""
    return list(dict.fromkeys(db.column(sql, id=import_id, states=json.dumps(states))))


def count_in_sets(db: Database, import_id: int) -> int:
    """The dev and test segments that a file's units wait for."""
    sql = f"SELECT count(DISTINCT s.id) FROM {_AWAITED} AND s.role IN ('dev', 'test') AND s.state != 'translated'"
    return db.value(sql, id=import_id)
