"""What was picked and sent out, and sheets for translators who work offline."""

from pathlib import Path
from typing import Literal

from apiflask import FileSchema
from flask import Response
from pydantic import Field

from ...selection import Budget
from ..actions import batches, sheets
from ..reports import rounds
from ..settings.loop import MOST_SENTENCES, MOST_WORDS
from ..store.paging import Page
from ..store.projects import Project
from ..web.views import download, services
from ..wording import file_name
from .inputs import DryRun, Id, Input, PageQuery, Upload
from .routing import Accepted, accepted, for_project, job_schema, page_schema

BatchFormat = Literal["xlsx", "csv", "tsv", "xlf", "xliff", "po"]

routes = for_project("batches")


class TaskQuery(PageQuery):
    batch_id: Id | None = Field(default=None, description="Only this batch's.")
    round: Id | None = Field(default=None, description="Only those that this round waits for, or learned.")


class BatchExport(DryRun):
    """With no size, the batch is as large as a round's."""

    words: int | None = Field(default=None, ge=1, le=MOST_WORDS)
    count: int | None = Field(default=None, ge=1, le=MOST_SENTENCES, description="A size in sentences.")
    format: BatchFormat = "xlsx"
    translator: str | None = Field(default=None, min_length=1, max_length=200, description="Whom it is for.")
    finish: Id | None = Field(default=None, description="A file's id. The sheet then has all that it still needs.")


class BatchImport(Upload, DryRun):
    translator: str = Field(min_length=1, max_length=200, description="Their Label Studio email, if they have one.")
    keep_copies: bool = Field(default=False, description="Store and pay for rows that only repeat their source.")


class BatchFileQuery(Input):
    format: BatchFormat = "xlsx"


class BatchExtension(DryRun):
    days: float | None = Field(
        default=None, gt=0, le=batches.MOST_DAYS, description="From now; by default, `offline_days`."
    )


class LatePayment(DryRun):
    batch_id: Id | None = Field(default=None, description="Only this batch's.")


@routes.get("/batches")
@routes.input(PageQuery, location="query", arg_name="paging")
@routes.output(page_schema(rounds.BatchInfo))
def list_batches(project: Project, paging: PageQuery) -> Page[rounds.BatchInfo]:
    """List the batches with what each held back, newest first"""
    return rounds.list_batches(services().db, project, paging)


@routes.get("/batches/<int:batch_id>")
@routes.output(rounds.BatchInfo)
def get_batch(project: Project, batch_id: int) -> rounds.BatchInfo:
    """Get one batch"""
    return rounds.one_batch(services().db, project, batch_id)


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

    def export(folder: Path) -> sheets.SentBatch:
        how = wanted.model_dump(include={"translator", "finish", "dry_run"})
        return sheets.export_batch(loop, project, folder / name, size, **how)

    return accepted(project, "export-batch", export)


@routes.post("/batches/import")
@routes.input(BatchImport, location="files", arg_name="sheet")
@routes.output(job_schema(sheets.ReturnedBatch), status_code=202)
def import_batch(project: Project, sheet: BatchImport) -> Accepted:
    """Import a translated batch, whole or half done

    Each translation counts once, however often it is sent."""
    workspace, path = services().workspace, sheet.save()

    def store(_: Path) -> sheets.ReturnedBatch:
        how = sheet.model_dump(include={"keep_copies", "dry_run"})
        return sheets.import_batch(workspace.db, project, path, sheet.translator, sheet.options, **how)

    return accepted(project, "import-batch", store, [path])


@routes.get("/batches/<int:batch_id>/file")
@routes.input(BatchFileQuery, location="query", arg_name="query")
@routes.output(FileSchema(), content_type="application/octet-stream")
@routes.doc(responses={409: "The batch has no rows out in a sheet."})
def download_batch(project: Project, batch_id: int, query: BatchFileQuery) -> Response:
    """Write a batch's sheet again, with the rows that are still out"""

    def write(out: Path) -> None:
        sheets.write_again(services().db, project, batch_id, out)

    return download(file_name(project.name, f"-batch-{batch_id}.{query.format}"), write)


@routes.post("/batches/<int:batch_id>/cancel")
@routes.input(DryRun, arg_name="asked")
@routes.output(batches.BatchChange)
def cancel_batch(project: Project, batch_id: int, asked: DryRun) -> batches.BatchChange:
    """Cancel what is still out of a batch, and free its money"""
    return batches.cancel(services().db, project, batch_id, dry_run=asked.dry_run)


@routes.post("/batches/<int:batch_id>/extend")
@routes.input(BatchExtension, arg_name="asked")
@routes.output(batches.BatchChange)
def extend_batch(project: Project, batch_id: int, asked: BatchExtension) -> batches.BatchChange:
    """Give a sheet more time"""
    return batches.extend(services().db, project, batch_id, asked.days, dry_run=asked.dry_run)


@routes.post("/batches/pay")
@routes.input(LatePayment, arg_name="asked")
@routes.output(batches.Payment)
def pay_late_work(project: Project, asked: LatePayment) -> batches.Payment:
    """Pay for late work that is unpaid, as far as the budget is free"""
    return batches.pay_unpaid(services().db, project, asked.batch_id, dry_run=asked.dry_run)
