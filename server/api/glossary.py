"""A project's glossary."""

from apiflask import EmptySchema
from pydantic import Field

from ..actions import glossary
from ..actions.glossary import GlossarySize
from ..reports import records
from ..store.paging import Page
from ..store.projects import Project
from ..web.views import services
from .inputs import Input, PageQuery, TableUpload
from .routing import Accepted, accepted, for_project, job_schema, page_schema

routes = for_project("glossary")

_DRY_RUN = "Report the terms that would be added, changed and removed, and store nothing."


class PairsUpload(TableUpload):
    dry_run: bool = Field(default=False, description=_DRY_RUN)


class GlossaryTrial(Input):
    dry_run: bool = Field(default=False, description=_DRY_RUN)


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
    """Replace the glossary with the terms of a sheet or a TBX file, or try it with a dry run"""
    workspace, path = services().workspace, new.save()
    return accepted(
        project,
        "set-glossary",
        lambda _: glossary.replace(workspace.db, project, path, new.options, dry_run=new.dry_run),
        [path],
    )


@routes.delete("/glossary")
@routes.output(EmptySchema, status_code=204)
def clear_glossary(project: Project) -> str:
    """Remove every term"""
    glossary.clear(services().db, project)
    return ""


@routes.post("/glossary/clear")
@routes.input(GlossaryTrial, arg_name="trial")
@routes.output(GlossarySize)
def clear_and_list(project: Project, trial: GlossaryTrial) -> GlossarySize:
    """Remove every term and list what is removed, or try it with a dry run"""
    return glossary.clear(services().db, project, dry_run=trial.dry_run)


@routes.post("/glossary/undo")
@routes.input(GlossaryTrial, arg_name="trial")
@routes.output(GlossarySize)
def undo_glossary(project: Project, trial: GlossaryTrial) -> GlossarySize:
    """Bring back the glossary that was last replaced or cleared, or try it with a dry run"""
    return glossary.undo(services().db, project, dry_run=trial.dry_run)
