"""Where a segment stands in its file, and the units around it."""

from collections.abc import Iterable
from typing import NamedTuple

from ..text import digest, normalize
from . import trust
from .database import LISTED, Database, listed
from .tasks import OUT

BEFORE, AFTER = 2, 1
"""How many units a translator is shown on each side. What a pronoun stands for mostly comes before it."""

_TO_TRANSLATE = "units u CROSS JOIN imports i ON i.id = u.import_id AND i.state = 'active' AND i.role = 'pool'"
SEGMENTS_BESIDE = f"""SELECT near.segment_id FROM {_TO_TRANSLATE} CROSS JOIN units near ON near.import_id = u.import_id
    AND near.position BETWEEN u.position - {AFTER} AND u.position + {BEFORE} WHERE u.segment_id = :segment"""
"""SQL for the segments whose translators are shown the segment `:segment`."""
_AWAITS_SECOND = f"EXISTS (SELECT 1 FROM tasks k WHERE k.segment_id = s.id AND k.kind = 'second' AND +k.{OUT})"


class Location(NamedTuple):
    import_id: int
    position: int
    file: str


class Neighbour(NamedTuple):
    source: str
    translation: str
    """Empty unless it is finished, is no dev or test reference, and awaits no second translation to compare it with."""


def locations(db: Database, segment_ids: Iterable[int]) -> dict[int, Location]:
    """By segment, its first unit in a current file, and if possible one that the file does not translate."""
    rows = db.conn.execute(
        f"""SELECT segment_id, import_id, position, name FROM {_TO_TRANSLATE} WHERE segment_id IN {LISTED}
        ORDER BY target IS NULL, import_id DESC, position DESC""",
        {"listed": listed(segment_ids)},
    )
    return {segment_id: Location(*place) for segment_id, *place in rows}


def neighbours(db: Database, location: Location) -> tuple[list[Neighbour], list[Neighbour]]:
    """The units before it and those after it, in the file's order."""
    rows = db.conn.execute(
        f"""SELECT position, s.text, s.role = 'pool' AND NOT {_AWAITS_SECOND}, segment_id, import_id, target,
        unfinished, marked_after, correction_id, earlier_correction_id FROM units JOIN segments s ON s.id = segment_id
        WHERE import_id = :file AND position BETWEEN :at - {BEFORE} AND :at + {AFTER} AND position != :at
        ORDER BY position""",
        {"file": location.import_id, "at": location.position},
    ).fetchall()
    before, after = [], []
    for (position, source, is_shown, *_), choice in zip(
        rows, trust.choose(db, [trust.Place(*row[3:]) for row in rows]), strict=True
    ):
        translation = choice.text if is_shown and choice and choice.is_finished else ""
        (before if position < location.position else after).append(Neighbour(source, translation))
    return before, after


def sources_beside(db: Database, project_id: int, source: str) -> tuple[str, str]:
    """The source before it and the one after it, at its first place in a current file. Either may be empty."""
    beside = """coalesce((SELECT text FROM units near JOIN segments ON id = near.segment_id
        WHERE near.import_id = u.import_id AND near.position = u.position {}), '')"""
    plain = digest(normalize(source))
    found = db.conn.execute(
        f"""SELECT {beside.format("- 1")}, {beside.format("+ 1")} FROM segments s CROSS JOIN {_TO_TRANSLATE}
        WHERE u.segment_id = s.id AND s.project_id = ? AND s.digest BETWEEN ? AND ?
        ORDER BY i.name, u.position LIMIT 1""",
        [project_id, plain, plain + b"\1"],
    ).fetchone()
    return found or ("", "")
