"""What was picked and sent out, and sheets for translators who work offline."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from ...selection import Budget
from ..actions import sheets
from ..reports import rounds
from ..settings.loop import MOST_SENTENCES, MOST_WORDS
from ..store.paging import Page
from ..store.projects import Project
from ..web.views import services
from ..wording import file_name
from .inputs import Id, Input, PageQuery, Upload
from .routing import Accepted, accepted, for_project, job_schema, page_schema

routes = for_project("batches")


class TaskQuery(PageQuery):
    batch_id: Id | None = Field(default=None, description="Only this batch's.")
    round: Id | None = Field(default=None, description="Only those that this round waits for, or learned.")


class BatchExport(Input):
    """With no size, the batch is as large as a round's."""

    words: int | None = Field(default=None, ge=1, le=MOST_WORDS)
    count: int | None = Field(default=None, ge=1, le=MOST_SENTENCES, description="A size in sentences.")
    format: Literal["xlsx", "csv", "tsv", "xlf", "xliff"] = "xlsx"


class BatchImport(Upload):
    translator: str = Field(min_length=1, max_length=200, description="Their Label Studio email, if they have one.")


@routes.get("/batches")
@routes.input(PageQuery, location="query", arg_name="paging")
@routes.output(page_schema(rounds.BatchInfo))
def list_batches(project: Project, paging: PageQuery) -> Page[rounds.BatchInfo]:
    """List the batches with what each held back, newest first"""
    return rounds.list_batches(services().db, project, paging)


@routes.get("/tasks")
@routes.input(TaskQuery, location="query", arg_name="query")
@routes.output(page_schema(rounds.TaskInfo))
def list_tasks(project: Project, query: TaskQuery) -> Page[rounds.TaskInfo]:
    """List the picks, each with its rank, score and draft"""
    return rounds.list_tasks(services().db, project, query, batch_id=query.batch_id, round=query.round)


@routes.post("/batches/export")
@routes.input(BatchExport, arg_name="wanted")
@routes.output(job_schema(sheets.SentBatch), status_code=202)
def export_batch(project: Project, wanted: BatchExport) -> Accepted:
    """Select a batch, and write it for a translator who works offline"""
    loop, name = services().loop, file_name(project.name, f"-batch.{wanted.format}")
    size = Budget(wanted.count, wanted.words) if wanted.count or wanted.words else None
    return accepted(project, "export-batch", lambda folder: sheets.export_batch(loop, project, folder / name, size))


@routes.post("/batches/import")
@routes.input(BatchImport, location="files", arg_name="sheet")
@routes.output(job_schema(sheets.ReturnedBatch), status_code=202)
def import_batch(project: Project, sheet: BatchImport) -> Accepted:
    """Import a translated batch, whole or half done

    Each translation counts once, however often it is sent."""
    workspace, path = services().workspace, sheet.save()

    def store(_: Path) -> sheets.ReturnedBatch:
        return sheets.import_batch(workspace.db, project, path, sheet.translator, sheet.options)

    return accepted(project, "import-batch", store, [path])
