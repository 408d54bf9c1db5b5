"""Taking translations out of use, and putting them back. Nothing is deleted."""

import json
from typing import Any

from pydantic import BaseModel, Field

from .. import clock
from ..errors import Conflict, NotFound, RiffleError
from ..loop.work import reviews
from ..store import checkpoints, events, imports, projects, segments, tasks
from ..store.database import Database
from ..store.projects import Project
from ..text import same_person
from ..wording import counted

_SEGMENT_IDS = "SELECT segment_id FROM retracted JOIN translations ON id = translation_id WHERE retraction_id = :id"
_BATCH = """task_id IN (
    SELECT id FROM tasks WHERE batch_id = :batch
    UNION SELECT r.id FROM tasks k JOIN translations t ON t.task_id = k.id
    JOIN tasks r ON r.segment_id = k.segment_id AND r.reviews_id = t.id WHERE k.batch_id = :batch
)"""


class Retraction(BaseModel):
    id: int | None = Field(description="None if there was no translation to take back.")
    subject: str
    segments: int
    rebuild: bool = Field(description="Whether the model is to be trained again because of it.")


def retract(
    db: Database,
    project: Project,
    *,
    translator: str | None = None,
    import_id: int | str | None = None,
    batch_id: int | None = None,
) -> Retraction:
    """Retract the work of one person, of one import (by id or file name), or of one batch with its corrections."""
    if sum(given is not None for given in (translator, import_id, batch_id)) != 1:
        raise RiffleError("Say what to retract: give one of a translator, an import or a batch.")
    with db.write():
        if translator is not None:
            subject, names = f"the work of {translator}", json.dumps(_spellings(db, project, translator))
            done = take_back(db, project, subject, "translator IN (SELECT value FROM json_each(:names))", names=names)
        elif import_id is not None:
            found = imports.find(db, project, import_id)
            subject = f"import {found['id']} ({found['name']})"
            done = take_back(db, project, subject, "import_id = :import_id", import_id=found["id"])
        else:
            done = take_back(db, project, f"batch {batch_id}", _BATCH, batch=str(batch_id))
        if done.id is None:
            raise NotFound(f"{project.name} has no translations to retract in {done.subject}.")
    return done


def take_back(db: Database, project: Project, subject: str, condition: str, **parameters: Any) -> Retraction:
    """Retract the translations that meet the SQL condition, unless a retraction of this subject holds them all."""
    chosen = f"FROM translations WHERE project_id = :project AND {condition}"
    held = """SELECT 1 FROM retracted JOIN retractions r ON r.id = retraction_id
        WHERE translation_id = translations.id AND lower(r.subject) = lower(:subject)"""
    retraction_id, count, rebuild = None, 0, False
    with db.write():
        if db.value(f"SELECT 1 {chosen} AND NOT EXISTS ({held})", project=project.id, subject=subject, **parameters):
            retraction_id = db.add("retractions", project_id=project.id, subject=subject, created_at=clock.now())
            db.run(f"INSERT INTO retracted SELECT id, :id {chosen}", id=retraction_id, project=project.id, **parameters)
            count = _settle(db, retraction_id)
            rebuild = _leave_tainted_champion(db, project)
            events.record(
                db, project.id, "notice", f"Retraction {retraction_id}: {subject}, {counted(count, 'segment')}."
            )
        tasks.recall_needless(db, project.id)
    return Retraction(id=retraction_id, subject=subject, segments=count, rebuild=rebuild)


def undo(db: Database, project: Project, retraction_id: int | None = None) -> Retraction:
    """Undo a retraction: by default, the last one that still stands."""
    with db.write():
        found = db.row(
            """SELECT * FROM retractions WHERE project_id = :project AND undone_at IS NULL
            AND id = coalesce(:id, id) + 0 ORDER BY id DESC""",
            project=project.id,
            id=None if retraction_id is None else str(retraction_id),
        )
        if found is None:
            raise NotFound(f"{project.name} has no such retraction. `riffle retract {project.name} --list` shows them.")
        if name := db.value(
            """SELECT i.name FROM retracted JOIN translations t ON t.id = translation_id
            JOIN imports i ON i.id = t.import_id WHERE retraction_id = :id AND i.state = 'undone'""",
            id=found["id"],
        ):
            raise Conflict(f"The import of {name} was undone. To have its pairs back, add the file again.")
        segment_ids = set(db.column(_SEGMENT_IDS, id=found["id"]))
        db.run("DELETE FROM retracted WHERE retraction_id = :id", id=found["id"])
        db.change("retractions", found["id"], undone_at=clock.now())
        segments.settle(db, segment_ids)
        tasks.recall_needless(db, project.id)
        reviews.request_unreviewed(db, project)
        # If a model had learned these, the champion was set back for it, and should get them again.
        rebuild = bool(
            db.value(
                "SELECT 1 FROM segments WHERE trained AND id IN (SELECT value FROM json_each(:ids))",
                ids=json.dumps(list(segment_ids)),
            )
        )
        db.run("UPDATE projects SET rebuild_requested = 1 WHERE id = :id AND :rebuild", id=project.id, rebuild=rebuild)
        events.record(db, project.id, "notice", f"Retraction {found['id']} is undone: {found['subject']} is back.")
    return Retraction(id=found["id"], subject=found["subject"], segments=len(segment_ids), rebuild=rebuild)


def _spellings(db: Database, project: Project, translator: str) -> list[str]:
    people = db.column(
        """SELECT DISTINCT t.translator FROM tasks k JOIN translations t ON t.task_id = k.id
        WHERE k.project_id = :project ORDER BY 1""",
        project=project.id,
    )
    if names := [person for person in people if same_person(person, translator)]:
        return names
    known = f"Its translators are: {', '.join(people[:20])}." if people else "Nobody has translated for it yet."
    raise NotFound(f"{project.name} has no translations by {translator!r:.80}. {known}")


def _settle(db: Database, retraction_id: int) -> int:
    segments.settle_where(db, _SEGMENT_IDS, id=retraction_id)
    return db.value(f"SELECT count(DISTINCT segment_id) FROM ({_SEGMENT_IDS})", id=retraction_id)


def _leave_tainted_champion(db: Database, project: Project) -> bool:
    """At once, so that no draft, export or delivery comes from a model that learned retracted work."""
    lineage = checkpoints.lineage(db, projects.by_id(db, project.id).champion_id)
    clean = next(iter(checkpoints.usable(db, lineage)), None)
    if clean is None or clean == lineage[0]:
        return False
    checkpoints.stand_in(db, project.id, clean)
    return True
