"""Undoing the import of a sheet, and moving it to another person. No translation is deleted or rewritten."""

from pydantic import BaseModel, Field

from .. import clock
from ..errors import Conflict
from ..loop.work import budget, paying
from ..store import events, links, projects, recalls, sheet_imports, tasks
from ..store.database import Database
from ..store.projects import Project
from ..store.sheet_imports import SheetImport
from ..store.tasks import Task
from ..text import same_person
from . import retractions
from .effects import Effects, watching
from .people import known_as


class SheetImportChange(BaseModel):
    id: int
    translator: str
    translations: int
    rebuild: bool = Field(default=False, description="Whether the model is to be trained again because of it.")
    effects: Effects


def undo(db: Database, project: Project, import_id: int, *, dry_run: bool = False) -> SheetImportChange:
    """Its translations leave use, their pay is taken back, and its rows are out again until the sheet expires."""
    with watching(db, project, dry_run=dry_run) as effects:
        project, found = projects.by_id(db, project.id), _standing(db, project, import_id)
        if later := sheet_imports.later_edit(db, found.id):
            raise Conflict(f"Sheet import {later} has changed rows of import {found.id}. Undo that one first.")
        done = tasks.done_in(db, project.id, found.id)
        _recall_redos(db, project, done)
        sheet_imports.withdraw_versions(db, found.id)
        for task in reversed(done):  # A link's import can hold a task and the one that does it again.
            paying.take_back(db, project, tasks.fresh(db, task))
        for task in done:
            if (task.expires_at or "") > clock.now():
                paying.reopen(db, project, task)
        subject, work = f"the undone sheet import {found.id} ({found.file})", sheet_imports.version_ids(db, found.id)
        retraction = retractions.take_back(db, project, subject, work)
        sheet_imports.note_retraction(db, found.id, retraction.id)
    return SheetImportChange(
        id=found.id, translator=found.translator, translations=len(work), rebuild=retraction.rebuild, effects=effects
    )


def move(
    db: Database, project: Project, import_id: int, translator: str, *, dry_run: bool = False
) -> SheetImportChange:
    """Its work and its pay are another person's, at that person's rate. So is the rest of the link that it came by."""
    with watching(db, project, dry_run=dry_run) as effects:
        project, found = projects.by_id(db, project.id), _standing(db, project, import_id)
        if same_person(translator := known_as(db, project, translator), found.translator):
            raise Conflict(f"Sheet import {found.id} is the work of {found.translator} already.")
        done = tasks.done_in(db, project.id, found.id)
        sheet_imports.move(db, found.id, translator)
        if link := links.of_import(db, found.id):
            links.rename(db, link, translator)
        for task in done:
            paying.move(db, project, task, translator)
        paying.reprice(db, project)
        unpaid = {task.id for task in paying.pay_unpaid(db, project, done)}
        if budget.ledger(db, project).is_overspent or any(task.id in unpaid and not task.unpaid for task in done):
            raise Conflict(f"The budget does not cover this work at the rate of {translator}. Raise it first.")
        message = f"Sheet import {found.id} ({found.file}) was moved from {found.translator} to {translator}."
        events.record(db, project.id, "notice", message)
    if link and not link.revoked_at:
        effects.sentences.append(f"Link {link.id} is in the name of {translator} from now on.")
    return SheetImportChange(id=found.id, translator=translator, translations=found.translations, effects=effects)


def _standing(db: Database, project: Project, import_id: int) -> SheetImport:
    if (found := sheet_imports.by_id(db, project, import_id)).undone_at:
        raise Conflict(f"Sheet import {found.id} is undone. {retractions.HAND_IN_AGAIN}")
    return found


def _recall_redos(db: Database, project: Project, done: list[Task]) -> None:
    """Work that was sent back is done again for the first task's pay, so that pay must stay once it has gone out."""
    redos = [
        redo for task in done for redo in tasks.of_segment(db, project.id, task.segment_id) if redo.redoes_id == task.id
    ]
    undone = {task.id for task in done}
    redos = [redo for redo in redos if redo.id not in undone]
    if sent := next((redo for redo in redos if redo.done or (redo.is_out and redo.channel)), None):
        fix = "Cancel that batch first" if sent.is_out else "Undo that batch's import first, or retract the work"
        raise Conflict(f"Rows of this import were sent back, and went out again in batch {sent.batch_id}. {fix}.")
    recalls.recall(db, redos, "the import of the work that was sent back is undone")
