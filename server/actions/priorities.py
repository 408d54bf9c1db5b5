"""Saying how much a file matters, and having people finish it."""

from contextlib import nullcontext

from pydantic import BaseModel, Field

from ..errors import Conflict
from ..loop.context import Loop
from ..loop.models.champions import ensure_champion
from ..loop.work import budget, completing, finishing, planning
from ..store import imports, priorities, projects, segments
from ..store.database import Database
from ..store.imports import Import
from ..store.priorities import Priority
from ..store.projects import Project
from ..wording import counted
from .effects import Effects, watching


class FilePriority(BaseModel):
    file: str
    priority: Priority
    notes: list[str] = Field(description="What follows from it, in plain words.")


class FinishingBatch(BaseModel):
    file: str
    batch_id: int
    sentences: int
    words: int
    notes: list[str] = Field(description="What the file lacks besides, and what the batch waits for.")
    effects: Effects


def set_priority(db: Database, project: Project, id_or_name: int | str, priority: Priority) -> FilePriority:
    """It holds for the file's later versions too. Work that is ordered already stays as it is."""
    with db.write():
        file = imports.find_with_units(db, project, id_or_name)
        priorities.save(db, project.id, file.name, priority)
        return FilePriority(
            file=file.name, priority=priority, notes=_notes(db, projects.by_id(db, project.id), file, priority)
        )


def finish(loop: Loop, project: Project, id_or_name: int | str, *, dry_run: bool = False) -> FinishingBatch:
    """Order all that a file still needs, as one batch for Label Studio. `sheets.export_batch` does so for a sheet."""
    db = loop.db
    file = imports.find_with_units(db, project, id_or_name)
    if not project.settings.use_studio:
        raise Conflict(f"{project.name} does not use Label Studio. Finish {file.name} by a sheet instead.")
    if not dry_run:
        finish(loop, project, file.id, dry_run=True)  # before the model spends minutes on drafts
        ensure_champion(loop, project)
    with nullcontext() if dry_run else loop.workspace.lock(f"export-{project.id}"):
        wanted = finishing.orders(loop, project := loop.fresh(project), file, with_drafts=not dry_run)
        with watching(db, project, dry_run=dry_run) as effects:
            if not (ordered := finishing.order_all(db, project, file, wanted, None, for_sheet=False)):
                raise Conflict(finishing.why_nothing(db, file))
            notes = finishing.remarks(db, file, ordered)
    if project.state in ("new", "paused"):
        notes.append(
            f"The batch goes to Label Studio once the project is {'started' if project.state == 'new' else 'resumed'}."
        )
    size = {"sentences": len(ordered), "words": sum(task.words for task in ordered)}
    return FinishingBatch(file=file.name, batch_id=ordered[0].batch_id, **size, notes=notes, effects=effects)


def _notes(db: Database, project: Project, file: Import, priority: Priority) -> list[str]:
    if priority != "people-only":
        if priority == "normal" or planning.picks_for_documents(db, project):
            return []
        return ["The priority changes no pick yet. For that, set `goal` to documents and leave `strategy` unset."]
    needed = completing.with_letters(db, priorities.free_for_people_only(db, project.id))
    words = sum(segments.by_id(db, each).words for each in needed)
    notes = ["Its segments are bought before any other, and a delivery gives it no machine text."]
    if not budget.ledger(db, project).allows(len(needed), words):
        notes.append(
            f"Files for people only still need {counted(words, 'word')}, which the free budget does not cover."
        )
    if skipped := len(priorities.waiting_in_file(db, file.id, "set_aside")):
        notes.append(f"Translators skipped {counted(skipped, 'segment')}. To ask for those again, finish the file.")
    return notes
