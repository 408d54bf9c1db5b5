"""The translators, and retracting their work."""

from functools import partial

from flask import g, render_template, request
from flask.typing import ResponseReturnValue

from ..actions import retractions
from ..errors import NotFound, RiffleError
from ..reports import records
from ..reports import team as reports
from ..reports.statement import total_of
from ..store.projects import Project
from ..web.views import services
from ..wording import counted
from . import pay
from .confirming import Question, ask
from .site import LARGEST_ID, back, paging, project_route, whole_number


@project_route("/team")
def team(project: Project) -> ResponseReturnValue:
    db, statement, period_problem = services().db, [], None
    try:
        statement = pay.statement(project)
    except RiffleError as error:
        period_problem = str(error)
    page = render_template(
        "team.html",
        period_problem=period_problem,
        people=reports.translators(db, project),
        statement=statement,
        totals=total_of(statement),
        rates=reports.list_rates(db, project),
        rate_labels=pay.RATE_LABELS,
        retractions=records.list_retractions(db, project, paging()),
        studio=services().studio,
    )
    return page, 400 if period_problem else 200


@project_route("/team/invitation")
def invitation(project: Project) -> str:
    g.grant.need_owner()
    if (studio := services().studio) is None:
        raise NotFound("This server has no Label Studio. Send batches as sheets.")
    return render_template("invitation.html", link=studio.invite_url())


@project_route("/retractions", "POST")
def retract(project: Project) -> ResponseReturnValue:
    numbers = {name: whole_number(name, LARGEST_ID) for name in ("import_id", "batch_id")}
    take = partial(retractions.retract, services().db, project, translator=request.form.get("translator"), **numbers)
    tried = take(dry_run=True)
    rebuild = ", and rebuilds the model" if tried.rebuild else ""
    note = f"This takes the translations of {counted(tried.segments, 'segment')} out of use{rebuild}. You can undo it."
    if page := ask(Question(heading=f"Retract {tried.subject}?", button="Retract", note=note), tried.effects):
        return page
    return _told("Retracted", take())


@project_route("/retractions/<int:retraction_id>/undo", "POST")
def undo_retraction(project: Project, retraction_id: int) -> ResponseReturnValue:
    undo = partial(retractions.undo, services().db, project, retraction_id)
    tried = undo(dry_run=True)
    if page := ask(Question(heading=f"Restore {tried.subject}?", button="Restore"), tried.effects):
        return page
    return _told("Restored", undo())


def _told(verb: str, done: retractions.Retraction) -> ResponseReturnValue:
    rebuild = " The model is being rebuilt." if done.rebuild else ""
    return back(f"{verb} {done.subject}: {counted(done.segments, 'segment')}.{rebuild}")
