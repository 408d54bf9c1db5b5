"""Files in: a project's text."""

from pathlib import Path

from apiflask.fields import UploadFile
from flask import request
from pydantic import BaseModel, Field, ValidationInfo, field_validator

from ...integration.formats import ReadOptions
from ..actions import imports
from ..actions.adding.report import ImportReport
from ..actions.retractions import Retraction
from ..reports import records
from ..store.imports import Role
from ..store.paging import Page
from ..store.projects import Project
from ..web import files, groups, messages, uploads
from ..web.views import services
from .inputs import DryRun, PageQuery, TableUpload
from .routing import Accepted, accepted, for_project, job_schema, page_schema

routes = for_project("imports")


class NewImport(TableUpload, DryRun):
    target_file: UploadFile | None = Field(default=None, description="Translations, line by line with a text `file`.")
    role: Role = "pool"
    licence: str | None = Field(default=None, max_length=200, description="For the model card.")
    split_sentences: bool = Field(default=False, description=ReadOptions.model_fields["split_sentences"].description)
    replace: bool = Field(default=False, description="It is the next version of the file of its name.")
    retranslate: bool = Field(default=False, description="Its own translations are unfinished, and can be bought.")
    include: list[str] = Field(default=[], description="For a zip: take only the files that fit one of these globs.")
    exclude: list[str] = Field(default=[], description="For a zip: leave out the files that fit one of these globs.")
    siblings: bool = Field(default=False, description="Add it to every project of the group, or to none.")

    @field_validator("include", "exclude", mode="before")
    @classmethod
    def _every_value(cls, _: object, info: ValidationInfo) -> list[str]:
        """A form repeats a field for each of its values, and APIFlask passes on only the first."""
        return [pattern for pattern in request.form.getlist(info.field_name or "") if pattern]


class FileQuery(PageQuery):
    search: str = Field(default="", max_length=200, description="Only those with this in their path.")


class UndoImport(DryRun):
    whole_folder: bool = Field(default=False, description="Undo the last add of the folder that the file belongs to.")


class Reread(BaseModel):
    imports: list[ImportReport] = Field(description="Empty if no file needed it.")


@routes.get("/files")
@routes.input(FileQuery, location="query", arg_name="query")
@routes.output(page_schema(files.FileInfo))
def list_files(project: Project, query: FileQuery) -> Page[files.FileInfo]:
    """List the current version of each file, by folder and path"""
    return files.list_files(services().db, project, query, query.search)


@routes.get("/imports")
@routes.input(PageQuery, location="query", arg_name="paging")
@routes.output(page_schema(records.ImportInfo))
def list_imports(project: Project, paging: PageQuery) -> Page[records.ImportInfo]:
    """List every version of every file, newest first"""
    return records.list_imports(services().db, project, paging)


@routes.post("/imports")
@routes.input(NewImport, location="files", arg_name="new")
@routes.output(job_schema(ImportReport), status_code=202)
def add_import(project: Project, new: NewImport) -> Accepted:
    """Add a file or a zipped folder, or try it with a dry run

    It is all or nothing, and adding the same file again changes nothing.
    A folder that was added before becomes its next version."""
    others = groups.siblings(project, are_wanted=new.siblings)
    how = new.model_dump(include={"role", "licence", "replace", "retranslate", "include", "exclude", "dry_run"})
    workspace, paths = services().workspace, [new.save()]
    if new.target_file:
        paths.append(uploads.save(workspace, new.target_file))

    def add(_: Path) -> ImportReport:
        report = imports.add(workspace, project, *paths, options=new.options, siblings=others, **how)
        for each in (report, *report.siblings):
            each.warnings = list(map(messages.for_api, each.warnings))
        return report

    return accepted(project, groups.job_kind("import", others), add, paths)


@routes.post("/imports/reread")
@routes.input(DryRun, arg_name="asked")
@routes.output(job_schema(Reread), status_code=202)
def read_imports_again(project: Project, asked: DryRun) -> Accepted:
    """Read again the files that an older Riffle added, so that their finished translations are used

    The status has `unused_translations` when this is needed."""
    workspace = services().workspace

    def read(_: Path) -> Reread:
        return Reread(imports=imports.read_again(workspace, project, dry_run=asked.dry_run))

    return accepted(project, "reread", read)


@routes.post("/imports/<int:import_id>/undo")
@routes.input(UndoImport, arg_name="wanted")
@routes.output(job_schema(Retraction), status_code=202)
def undo_import(project: Project, import_id: int, wanted: UndoImport) -> Accepted:
    """Undo a version of a file, or the last add of its folder

    What it replaced is current again. Its text leaves the pool and its pairs are retracted.
    Translations that were paid for stay."""
    workspace = services().workspace
    undone = files.to_undo(workspace.db, project, import_id, whole_folder=wanted.whole_folder)
    return accepted(project, "undo-import", lambda _: imports.undo(workspace, project, undone, dry_run=wanted.dry_run))
