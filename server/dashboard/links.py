"""Making and revoking personal links."""

from pathlib import Path

from flask import g, request
from flask.typing import ResponseReturnValue

from ...selection import Budget
from ..actions import links as actions
from ..reports import links as reports
from ..settings.loop import MOST_WORDS
from ..store.paging import Page
from ..store.projects import Project
from ..web.links import address
from ..web.views import services
from ..wording import counted
from .confirming import Question, ask, ask_after_job
from .jobs import follow
from .site import back, paging, project_route, site, whole_number


@site.app_template_global()
def personal_links() -> Page[reports.LinkInfo]:
    return reports.list_links(services().db, g.project, address(), paging("links"))


@site.app_template_global()
def link_of_batch(batch_id: int) -> reports.LinkInfo | None:
    return reports.of_batch(services().db, g.project, batch_id, address())


@project_route("/links", "POST")
def create_link(project: Project) -> ResponseReturnValue:
    loop, words, who = services().loop, whole_number("words", MOST_WORDS), request.form.get("translator", "").strip()
    dry_run = "confirmed" not in request.form

    def create(_: Path) -> actions.SentLink:
        return actions.send(loop, project, who, Budget(None, words) if words else None, dry_run=dry_run)

    if dry_run:
        question = Question(heading=f"Make a link for {who}?", button="Make the link")
        return ask_after_job(project, question, "create-link", create)
    return follow(project, "create-link", create)


@project_route("/links/<int:link_id>/revoke", "POST")
def revoke_link(project: Project, link_id: int) -> ResponseReturnValue:
    db, note = services().db, "Its address stops working for good. What has been sent stays, and stays paid."
    question = Question(heading=f"Revoke link {link_id}?", button="Revoke the link", note=note)
    if page := ask(question, actions.revoke(db, project, link_id, dry_run=True).effects):
        return page
    done = actions.revoke(db, project, link_id)
    return back(f"Link {link_id} is revoked, with {counted(done.tasks, 'sentence')} not back.")
