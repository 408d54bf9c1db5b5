"""Taking translations out of use, and putting them back. Nothing is deleted."""

from pydantic import BaseModel, Field

from ..errors import Conflict, NotFound, RiffleError
from ..loop.work import reviews
from ..store import checkpoints, events, imports, pay, projects, recalls, retractions, segments, sheet_imports
from ..store.database import Database
from ..store.projects import Project
from ..text import same_person
from ..wording import counted
from .effects import Effects, watching

HAND_IN_AGAIN = "To have its translations back, import the sheet again, or have its translator send them on their link."


class Retraction(BaseModel):
    id: int | None = Field(description="None if there was no translation to take back.")
    subject: str
    segments: int
    rebuild: bool = Field(description="Whether the model is to be trained again because of it.")
    effects: Effects = Effects()


def retract(
    db: Database,
    project: Project,
    *,
    translator: str | None = None,
    import_id: int | str | None = None,
    batch_id: int | None = None,
    dry_run: bool = False,
) -> Retraction:
    """Retract the work of one person, of one import (by id or file name), or of one batch with its corrections."""
    if sum(given is not None for given in (translator, import_id, batch_id)) != 1:
        raise RiffleError("Say what to retract: give one of a translator, an import or a batch.")
    with watching(db, project, dry_run=dry_run) as effects:
        if translator is not None:
            work = retractions.work_of_people(db, project.id, _spellings(db, project, translator))
            done = take_back(db, project, f"the work of {translator}", work)
        elif import_id is not None:
            found = imports.find(db, project, import_id)
            work = retractions.work_of_imports(db, imports.with_earlier_versions(db, found.id))
            done = take_back(db, project, f"import {found.id} ({found.name})", work)
        else:
            done = take_back(db, project, f"batch {batch_id}", retractions.work_of_batch(db, project.id, batch_id or 0))
        if done.id is None:
            raise NotFound(f"{project.name} has no translations to retract in {done.subject}.")
    return done.model_copy(update={"effects": effects})


def take_back(db: Database, project: Project, subject: str, version_ids: list[int]) -> Retraction:
    """Retract those translations, unless a retraction of this subject holds them all."""
    with db.write():
        retraction_id, count = retractions.add(db, project.id, subject, version_ids) or (None, 0)
        rebuild = retraction_id is not None and _leave_tainted_champion(db, project)
        if retraction_id:
            message = f"Retraction {retraction_id}: {subject}, {counted(count, 'segment')}."
            events.record(db, project.id, "notice", message)
        recalls.recall_needless(db, project.id)
    return Retraction(id=retraction_id, subject=subject, segments=count, rebuild=rebuild)


def undo(db: Database, project: Project, retraction_id: int | None = None, *, dry_run: bool = False) -> Retraction:
    """Undo a retraction: by default, the last one that still stands."""
    with watching(db, project, dry_run=dry_run) as effects:
        if (found := retractions.standing(db, project.id, retraction_id)) is None:
            raise NotFound(f"{project.name} has no such retraction. `riffle retract {project.name} --list` shows them.")
        if name := retractions.undone_import_in(db, found.id):
            raise Conflict(f"The import of {name} was undone. To have its pairs back, add the file again.")
        if name := sheet_imports.undone_by(db, found.id):
            raise Conflict(f"The import of {name} was undone. {HAND_IN_AGAIN}")
        segment_ids = retractions.undo(db, found.id)
        recalls.recall_needless(db, project.id)
        reviews.request_unreviewed(db, project)
        # If a model had learned these, the champion was set back for it, and should get them again.
        if rebuild := segments.any_trained(db, segment_ids):
            projects.request(db, project.id, "rebuild")
        events.record(db, project.id, "notice", f"Retraction {found.id} is undone: {found.subject} is back.")
    return Retraction(id=found.id, subject=found.subject, segments=len(segment_ids), rebuild=rebuild, effects=effects)


def _spellings(db: Database, project: Project, translator: str) -> list[str]:
    people = pay.people(db, project.id)
    if names := [person for person in people if same_person(person, translator)]:
        return names
    known = f"Its translators are: {', '.join(people[:20])}." if people else "Nobody has translated for it yet."
    raise NotFound(f"{project.name} has no translations by {translator!r:.80}. {known}")


def _leave_tainted_champion(db: Database, project: Project) -> bool:
    """At once, so that no draft, export or delivery comes from a model that learned retracted work."""
    lineage = checkpoints.lineage(db, projects.by_id(db, project.id).champion_id)
    clean = next(iter(checkpoints.usable(db, lineage)), None)
    if clean is None or clean == lineage[0]:
        return False
    checkpoints.fall_back_to(db, project.id, clean)
    return True
