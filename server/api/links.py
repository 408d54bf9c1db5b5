"""Personal links, each of which shows one batch to one person."""

from pydantic import Field

from ...selection import Budget
from ..actions import links as actions
from ..reports import links as reports
from ..settings.loop import MOST_SENTENCES, MOST_WORDS
from ..store.paging import Page
from ..store.projects import Project
from ..web.links import address
from ..web.views import services
from .inputs import DryRun, PageQuery
from .routing import Accepted, accepted, for_project, job_schema, page_schema

routes = for_project("links")


class NewLink(DryRun):
    """With no size, the batch is as large as a round's."""

    translator: str = Field(min_length=1, max_length=200, description="Whom it is for, and who is paid.")
    words: int | None = Field(default=None, ge=1, le=MOST_WORDS)
    count: int | None = Field(default=None, ge=1, le=MOST_SENTENCES, description="A size in sentences.")


@routes.post("/links")
@routes.input(NewLink, arg_name="wanted")
@routes.output(job_schema(actions.SentLink), status_code=202)
def create_link(project: Project, wanted: NewLink) -> Accepted:
    """Select a batch, and make a personal link to it"""
    loop, size = services().loop, Budget(wanted.count, wanted.words) if wanted.count or wanted.words else None
    return accepted(
        project, "create-link", lambda _: actions.send(loop, project, wanted.translator, size, dry_run=wanted.dry_run)
    )


@routes.get("/links")
@routes.input(PageQuery, location="query", arg_name="paging")
@routes.output(page_schema(reports.LinkInfo))
def list_links(project: Project, paging: PageQuery) -> Page[reports.LinkInfo]:
    """List the personal links with their addresses, newest first"""
    return reports.list_links(services().db, project, address(), paging)


@routes.get("/links/<int:link_id>")
@routes.output(reports.LinkInfo)
def get_link(project: Project, link_id: int) -> reports.LinkInfo:
    """Get one personal link"""
    return reports.one_link(services().db, project, link_id, address())


@routes.post("/links/<int:link_id>/revoke")
@routes.input(DryRun, arg_name="asked")
@routes.output(actions.Revocation)
def revoke_link(project: Project, link_id: int, asked: DryRun) -> actions.Revocation:
    """Close a personal link for good, and free what is not back"""
    return actions.revoke(services().db, project, link_id, dry_run=asked.dry_run)
