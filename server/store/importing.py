"""Stores incoming units as new imports. They go in by chunks, which nothing reads until `activate`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ...integration.formats import ReadOptions
from ...training.progress import Progress
from .. import clock
from . import carrying, imports, incoming, match_index, retractions, search_index, segment_verdicts, settling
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
    read_from: str | None = None
    target_name: str | None = None
    target_file: str | None = None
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
            search_index.catch_up(db)
            units = f"(SELECT s.id AS segment_id, target, unfinished FROM {WITH_SEGMENTS} WHERE {chunk})"
            search_index.add_units(db, units, **scope)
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
        carrying.date_marks(db, ids)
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
        carrying.carry_corrections(db, ids)
        retractions.extend_to_copies(db, project_id)
        segment_verdicts.reject_copies(db, project_id, ids)
        settling.settle_imports(db, [*ids, *replaced, *gone])
