"""Stores incoming units as new imports. They go in by chunks, which nothing reads until `activate`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ...integration.formats import ReadOptions
from ...training.progress import Progress
from .. import clock
from . import imports, incoming, match_index, settling
from .database import LISTED, Database, listed
from .imports import READING, OwnTranslations, Role
from .incoming import BARRED, WITH_SEGMENTS

CHUNK = 20_000


@dataclass
class NewImport:
    name: str
    role: Role
    options: ReadOptions
    fingerprint: str
    file: str
    licence: str | None
    folder: str | None
    previous_id: int | None
    own_translations: OwnTranslations
    is_document: bool
    units: int = 0


def store(db: Database, project_id: int, files: Sequence[NewImport], progress: Progress) -> list[int]:
    """Returns the imports' ids. `files` are in the order by which the incoming units number them."""
    stamp, sizes = clock.now(), [incoming.counts(db, number)._asdict() for number in range(len(files))]
    with db.write():
        ids = [
            db.add(
                "imports",
                **vars(file) | {"options": file.options.model_dump()},
                **size,
                project_id=project_id,
                reading=READING,
                created_at=stamp,
            )
            for file, size in zip(files, sizes, strict=True)
        ]
    total, chunk = incoming.size(db), "i.rowid > :start AND i.rowid <= :end ORDER BY i.rowid"
    for start in range(0, total, CHUNK):
        scope = {"project": project_id, "start": start, "end": start + CHUNK, "ids": listed(ids)}
        with db.write():
            db.run(
                f"""INSERT OR IGNORE INTO segments (project_id, digest, text, lines, words)
                SELECT :project, digest, text, lines, words FROM incoming i WHERE {chunk}""",
                **scope,
            )
            db.run(
                f"""INSERT INTO units (
                    import_id, position, segment_id, file_row, unit_id, context, note, form, also_source, max_length,
                    target, unfinished, is_learnable, previous_source
                ) SELECT json_extract(:ids, '$[' || file || ']'), position, s.id, file_row, unit_id, context, note,
                form,
                    also_source, max_length, target, unfinished, is_learnable, previous_source
                FROM {WITH_SEGMENTS} WHERE {chunk}""",
                **scope,
            )
            match_index.add(db, db.column(f"SELECT s.id FROM {WITH_SEGMENTS} WHERE {chunk}", **scope))
        progress("storing", min(total, start + CHUNK), total)
    return ids


def activate(
    db: Database, project_id: int, role: Role, ids: Collection[int], gone: Collection[int], *, as_folder: bool
) -> None:
    """Make stored imports current in place of their previous versions, and end the files that are `gone`."""
    scope = {"project": project_id, "listed": listed(ids), "role": role}
    with db.write():
        if role in ("dev", "test"):
            db.run(
                f"""UPDATE units SET barred = 1 WHERE import_id IN {LISTED}
                AND EXISTS (SELECT 1 FROM segments s WHERE s.id = units.segment_id AND {BARRED})""",
                **scope,
            )
        _carry_over(db, ids)
        # A corpus gives one translation of a source. A file to translate can have several, and each is finished.
        db.run(
            f"""INSERT INTO translations (project_id, segment_id, role, origin, text, import_id, created_at)
            SELECT :project, segment_id, replace(:role, 'pool', 'labeled'), 'imported', target, import_id, :now FROM (
                SELECT import_id, segment_id, target, min(position) AS first FROM units
                WHERE import_id IN {LISTED} AND target IS NOT NULL AND is_learnable AND NOT barred
                GROUP BY import_id, segment_id, iif(:role = 'pool', target, NULL)
            ) ORDER BY import_id, first""",
            now=clock.now(),
            **scope,
        )
        addition = db.add("additions", project_id=project_id) if as_folder else None
        replaced = db.column(f"SELECT previous_id FROM imports WHERE id IN {LISTED} AND previous_id NOT NULL", **scope)
        db.run(
            f"UPDATE imports SET state = 'active', added_by = :addition WHERE id IN {LISTED}",
            addition=addition,
            **scope,
        )
        imports.set_state(db, replaced, "replaced", addition)
        imports.set_state(db, gone, "gone", addition)
        settling.settle_imports(db, [*ids, *replaced, *gone])


def _carry_over(db: Database, ids: Collection[int]) -> None:
    """Date each mark of unfinished text, and hand the previous version's corrections on to its units' successors."""
    previous = "(SELECT previous_id FROM imports WHERE id = units.import_id)"
    db.run(
        f"""UPDATE units SET marked_after = coalesce((
            SELECT min(marked_after) FROM units old
            WHERE old.segment_id = units.segment_id AND +old.import_id = {previous}
            AND old.unfinished = units.unfinished
        ), (
            SELECT marked_after FROM delivered_doubts
            WHERE segment_id = units.segment_id AND text = trim(units.unfinished, char(9, 10, 13, 32))
        ), (SELECT max(id) FROM translations), 0) WHERE import_id IN {LISTED} AND unfinished IS NOT NULL""",
        listed=listed(ids),
    )
    # A unit's successor is the one with the same segment, and the same place among that segment's units in the file.
    nth = "row_number() OVER (PARTITION BY import_id, segment_id ORDER BY position) AS nth"
    db.run(
        f"""WITH corrected AS MATERIALIZED (
            SELECT i.id AS next_id, i.previous_id, u.segment_id FROM imports i JOIN units u
            ON u.import_id = i.previous_id
            WHERE i.id IN {LISTED} AND coalesce(correction_id, earlier_correction_id) NOT NULL
        ), numbered AS MATERIALIZED (
            SELECT import_id, position, segment_id, coalesce(correction_id, earlier_correction_id) AS correction, {nth}
            FROM units WHERE segment_id IN (SELECT segment_id FROM corrected)
        )
        UPDATE units SET earlier_correction_id = old.correction FROM corrected
        JOIN numbered old ON (old.import_id, old.segment_id) = (corrected.previous_id, corrected.segment_id)
        JOIN numbered new ON (new.import_id, new.segment_id, new.nth) = (corrected.next_id, old.segment_id, old.nth)
        WHERE (units.import_id, units.position) = (new.import_id, new.position) AND units.target IS NULL""",
        listed=listed(ids),
    )
