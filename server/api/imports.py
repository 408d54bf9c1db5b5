"""Files in: a project's text and its glossary."""

from pathlib import Path

from apiflask import EmptySchema
from apiflask.fields import UploadFile
from pydantic import BaseModel, Field

from ...integration.formats import ReadOptions
from ..actions import glossary, imports
from ..actions.adding.report import ImportReport
from ..actions.retractions import Retraction
from ..reports import records
from ..store.imports import Role, find
from ..store.paging import Page
from ..store.projects import Project
from ..web import uploads
from ..web.views import services
from .inputs import PageQuery, PairsUpload
from .routing import Accepted, accepted, for_project, job_schema, page_schema

routes = for_project("imports")


class NewImport(PairsUpload):
    target_file: UploadFile | None = Field(default=None, description="Translations, line by line with a text `file`.")
    role: Role = "pool"
    licence: str | None = Field(default=None, max_length=200, description="For the model card.")
    split_sentences: bool = Field(default=False, description=ReadOptions.model_fields["split_sentences"].description)
    dry_run: bool = Field(default=False, description="Report what would be added, and store nothing.")


class GlossarySize(BaseModel):
    terms: int


@routes.get("/imports")
@routes.input(PageQuery, location="query", arg_name="paging")
@routes.output(page_schema(records.ImportInfo))
def list_imports(project: Project, paging: PageQuery) -> Page[records.ImportInfo]:
    """List the files that were added, newest first"""
    return records.list_imports(services().db, project, paging)


@routes.post("/imports")
@routes.input(NewImport, location="files", arg_name="new")
@routes.output(job_schema(ImportReport), status_code=202)
def add_import(project: Project, new: NewImport) -> Accepted:
    """Add a file, or try it with a dry run

    It is all or nothing, and adding the same file again changes nothing."""
    workspace, paths = services().workspace, [new.save()]
    if new.target_file:
        paths.append(uploads.save(workspace, new.target_file))

    def add(_: Path) -> ImportReport:
        return imports.add(
            workspace, project, *paths, role=new.role, options=new.options, licence=new.licence, dry_run=new.dry_run
        )

    return accepted(project, "import", add, paths)


@routes.post("/imports/<int:import_id>/undo")
@routes.output(job_schema(Retraction), status_code=202)
def undo_import(project: Project, import_id: int) -> Accepted:
    """Undo an import

    Its text leaves the pool and its pairs are retracted. Translations that were paid for stay."""
    workspace = services().workspace
    find(workspace.db, project, import_id)
    return accepted(project, "undo-import", lambda _: imports.undo(workspace, project, import_id))


@routes.get("/glossary")
@routes.input(PageQuery, location="query", arg_name="paging")
@routes.output(page_schema(records.TermInfo))
def list_terms(project: Project, paging: PageQuery) -> Page[records.TermInfo]:
    """List the glossary's terms"""
    return records.list_terms(services().db, project, paging)


@routes.put("/glossary")
@routes.input(PairsUpload, location="files", arg_name="new")
@routes.output(job_schema(GlossarySize), status_code=202)
def replace_glossary(project: Project, new: PairsUpload) -> Accepted:
    """Replace the glossary with a sheet's terms"""
    workspace, path = services().workspace, new.save()

    def replace(_: Path) -> GlossarySize:
        return GlossarySize(terms=glossary.replace(workspace.db, project, path, new.options))

    return accepted(project, "set-glossary", replace, [path])


@routes.delete("/glossary")
@routes.output(EmptySchema, status_code=204)
def clear_glossary(project: Project) -> str:
    """Remove every term"""
    glossary.clear(services().db, project)
    return ""
