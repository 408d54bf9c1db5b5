"""Creating projects, seeing what they do, and starting and stopping them."""

from typing import Any

from flask import g, url_for
from pydantic import BaseModel, Field

from ..access import allowed, audit
from ..actions import archiving
from ..actions import projects as actions
from ..actions.effects import Effects, watching
from ..errors import NotFound
from ..reports import records
from ..reports.starting import what_starting_orders
from ..reports.status import Status, status
from ..store.paging import Page, page_of
from ..store.projects import Project
from ..web import groups
from ..web.views import services
from .inputs import DryRun, Input, NoOptions, PageQuery
from .routing import for_project, for_workspace, page_schema

workspace_routes = for_workspace("projects")
routes = for_project("projects")


class NewProject(Input):
    name: str = Field(description="Up to 64 letters, digits, dots, - and _.")
    source_lang: str = Field(max_length=100, description="A language tag, such as `en`.")
    target_lang: str = Field(
        max_length=1000, description="A language tag, such as `ht`. Several, as in `de,fr`, make siblings."
    )
    model: str | None = Field(default=None, max_length=250, description="A model that the operator allows.")
    settings: dict[str, Any] = Field(default={}, description="`GET /api/v1/settings` lists them.")


class CreatedProject(Status):
    notices: list[str] = Field(description="What to know about its model, such as what a round will cost.")


class StartedProject(Status):
    effects: Effects


class ArchivedProject(Status):
    effects: Effects


class StudioLinks(BaseModel):
    url: str
    invite_url: str = Field(description="Where a translator signs up.")


@workspace_routes.get("/projects")
@workspace_routes.input(PageQuery, location="query", arg_name="paging")
@workspace_routes.output(page_schema(Status))
def list_projects(paging: PageQuery) -> Page[Status]:
    """List the projects, each with its status"""
    return page_of(g.grant.projects(services().db), paging).map(_status)


@workspace_routes.post("/projects")
@workspace_routes.input(NewProject, arg_name="new")
@workspace_routes.output(CreatedProject, status_code=201)
def create_project(new: NewProject) -> tuple[CreatedProject, dict[str, str]]:
    """Create a project

    With several target languages, it creates one called NAME-LANG for each, and answers with the first."""
    g.grant.need_owner()
    allowed.check_new(services().environment, new.model, new.settings)
    project, notices = actions.create(services().db, **dict(new))
    g.project = project
    groups.siblings(project, are_wanted=bool(project.group_name))
    location = url_for("projects.get_project", name=project.name)
    return CreatedProject(**dict(_status(project)), notices=notices), {"Location": location}


@workspace_routes.get("/groups/<group>")
@workspace_routes.input(PageQuery, location="query", arg_name="paging")
@workspace_routes.output(page_schema(Status))
def list_siblings(group: str, paging: PageQuery) -> Page[Status]:
    """List a group's projects, each with its status"""
    return page_of(groups.members(group), paging).map(_status)


@workspace_routes.get("/studio")
@workspace_routes.output(StudioLinks)
@workspace_routes.doc(responses={404: "The server has no Label Studio.", 502: "Label Studio did not answer."})
def get_studio() -> StudioLinks:
    """Get Label Studio's address, and the link that invites translators"""
    g.grant.need_owner()  # Label Studio has no roles, so an invitation opens every project
    if (studio := services().studio) is None:
        raise NotFound("This server has no Label Studio. Set LABEL_STUDIO_URL, or install riffle-mt[studio].")
    return StudioLinks(url=studio.url, invite_url=studio.invite_url())


@routes.get("")
@routes.output(Status)
def get_project(project: Project) -> Status:
    """Get a project's status"""
    return _status(project)


@routes.post("/start")
@routes.input(DryRun, arg_name="asked")
@routes.output(StartedProject)
def start_project(project: Project, asked: DryRun) -> StartedProject:
    """Start the rounds"""
    return _start(project, asked)


@routes.post("/pause")
@routes.input(NoOptions, arg_name="_")
@routes.output(Status)
def pause_project(project: Project, _: NoOptions) -> Status:
    """Pause the rounds

    A training under way is finished, and answers are still stored. Nothing new is selected or published."""
    return _status(actions.pause(services().db, project))


@routes.post("/resume")
@routes.input(DryRun, arg_name="asked")
@routes.output(StartedProject)
def resume_project(project: Project, asked: DryRun) -> StartedProject:
    """Go on with a project that is paused, finished or failed"""
    return _start(project, asked)


@routes.post("/archive")
@routes.input(DryRun, arg_name="asked")
@routes.output(ArchivedProject)
def archive_project(project: Project, asked: DryRun) -> ArchivedProject:
    """Archive a project

    Its rounds stop, and the work that is out is cancelled. Nothing is deleted."""
    with watching(services().db, project, dry_run=asked.dry_run) as effects:
        archiving.archive(services().db, project)
        archived = _status(services().loop.fresh(project))
    return ArchivedProject(**dict(archived), effects=effects)


@routes.post("/unarchive")
@routes.input(NoOptions, arg_name="_")
@routes.output(Status)
def unarchive_project(project: Project, _: NoOptions) -> Status:
    """Take a project out of the archive"""
    archiving.unarchive(services().db, project)
    return _status(services().loop.fresh(project))


@routes.get("/events")
@routes.input(PageQuery, location="query", arg_name="paging")
@routes.output(page_schema(records.Event))
def list_events(project: Project, paging: PageQuery) -> Page[records.Event]:
    """List what has happened, newest first"""
    return records.list_events(services().db, project, paging)


@workspace_routes.get("/audit")
@workspace_routes.input(PageQuery, location="query", arg_name="paging")
@workspace_routes.output(page_schema(audit.Change))
def list_all_changes(paging: PageQuery) -> Page[audit.Change]:
    """List who changed what in the whole workspace, newest first"""
    g.grant.need_owner()
    return audit.list_changes(services().db, None, paging)


@routes.get("/audit")
@routes.input(PageQuery, location="query", arg_name="paging")
@routes.output(page_schema(audit.Change))
def list_changes(project: Project, paging: PageQuery) -> Page[audit.Change]:
    """List who changed what, newest first"""
    return audit.list_changes(services().db, project, paging)


def _start(project: Project, asked: DryRun) -> StartedProject:
    with watching(services().db, project, dry_run=asked.dry_run) as effects:
        started = _status(actions.start(services().db, project))
    effects.sentences += what_starting_orders(services().db, project)
    return StartedProject(**dict(started), effects=effects)


def _status(project: Project) -> Status:
    return status(services().workspace, project)
