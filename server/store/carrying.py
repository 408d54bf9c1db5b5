"""Hands what was known of a file's units on to their successors in a new version."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from .database import LISTED, SPACES, Database, listed

_CORRECTION = "coalesce(correction_id, earlier_correction_id)"


class _Unit(NamedTuple):
    position: int
    unit_id: str | None
    correction_id: int | None


def date_marks(db: Database, import_ids: Collection[int]) -> None:
    """A text that is marked unfinished keeps the date of its first mark. So does a file that is retranslated."""
    db.run(
        f"""UPDATE units SET marked_after = coalesce((
            SELECT min(marked_after) FROM imports new CROSS JOIN imports previous ON previous.id = new.previous_id
            CROSS JOIN units old ON old.segment_id = units.segment_id AND +old.import_id = previous.id
            WHERE new.id = units.import_id AND (old.unfinished = units.unfinished
                OR (new.own_translations = 'unfinished' AND previous.own_translations = 'unfinished'))
        ), (
            SELECT marked_after FROM delivered_doubts
            WHERE segment_id = units.segment_id AND text = trim(units.unfinished, {SPACES})
        ), (SELECT max(id) FROM translations), 0) WHERE import_id IN {LISTED} AND unfinished IS NOT NULL""",
        listed=listed(import_ids),
    )


def carry_corrections(db: Database, import_ids: Collection[int]) -> None:
    """A successor with a finished text of its own takes none. Call it once the files that left are `gone`."""
    for old_id, new_id in _with_predecessors(db, import_ids):
        old, new = _corrected_segments(db, old_id, old_id), _corrected_segments(db, old_id, new_id)
        for segment_id, before in old.items():
            for nth, unit in enumerate(before):
                if unit.correction_id and (heir := _successor(nth, before, new[segment_id])):
                    db.run(
                        """UPDATE units SET earlier_correction_id = :correction
                        WHERE import_id = :new AND position = :position AND target IS NULL""",
                        correction=unit.correction_id,
                        new=new_id,
                        position=heir.position,
                    )


def _with_predecessors(db: Database, import_ids: Collection[int]) -> list[tuple[int, int]]:
    """Each import after a corrected one that it follows, the oldest first.

    A new file follows one that is gone if it has its path or most of its segments: it came back, or was renamed.
    """
    return db.conn.execute(
        f"""WITH sharing AS MATERIALIZED (
            SELECT DISTINCT old.import_id AS old_id, new.import_id AS new_id FROM translations t
            CROSS JOIN units old ON old.segment_id = t.segment_id
                AND t.id = coalesce(old.correction_id, old.earlier_correction_id)
            CROSS JOIN units new ON new.segment_id = t.segment_id AND +new.import_id IN {LISTED}
            WHERE t.origin = 'correction'
        )
        SELECT old.id, new.id FROM sharing JOIN imports old ON old.id = old_id JOIN imports new ON new.id = new_id
        WHERE old.id = new.previous_id OR (new.previous_id IS NULL AND new.role = 'pool' AND old.state = 'gone' AND (
            old.name = new.name OR (
                SELECT avg(segment_id IN (SELECT segment_id FROM units WHERE import_id = new.id)) > 0.5
                FROM units WHERE import_id = old.id
            )
        )) ORDER BY old.id""",
        {"listed": listed(import_ids)},
    ).fetchall()


def _corrected_segments(db: Database, corrected_id: int, import_id: int) -> defaultdict[int, list[_Unit]]:
    """An import's units, by segment, for the segments that have a correction in another."""
    found: defaultdict[int, list[_Unit]] = defaultdict(list)
    for segment_id, *columns in db.conn.execute(
        f"""SELECT segment_id, position, unit_id, {_CORRECTION} FROM units WHERE import_id = ? AND segment_id IN (
            SELECT segment_id FROM units WHERE import_id = ? AND {_CORRECTION} NOT NULL
        ) ORDER BY position""",
        [import_id, corrected_id],
    ):
        found[segment_id].append(_Unit(*columns))
    return found


def _successor(nth: int, old: list[_Unit], new: list[_Unit]) -> _Unit | None:
    """Among a segment's units it has the same id, or else the same place, unless that unit has another's id."""
    unit_id = old[nth].unit_id
    named = [each for each in new if each.unit_id == unit_id]
    if unit_id and len(named) == 1 and sum(each.unit_id == unit_id for each in old) == 1:
        return named[0]
    if nth >= len(new):
        return None
    return new[nth] if new[nth].unit_id == unit_id or all(each.unit_id != new[nth].unit_id for each in old) else None
