"""The translators, and verdicts on their work."""

from functools import partial
from typing import get_args

from flask import g, render_template, request
from flask.typing import ResponseReturnValue

from ..actions import retractions, suspects
from ..errors import NotFound, RiffleError
from ..reports import records
from ..reports import team as reports
from ..reports.statement import total_of
from ..reports.translations import list_translations
from ..store import versions
from ..store.projects import Project
from ..web.views import services
from ..wording import counted
from . import pay
from .confirming import Question, ask, effects_of
from .site import LARGEST_ID, back, choice, paging, project_route, whole_number

STATUSES = get_args(versions.Status)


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


@project_route("/translations")
def translations(project: Project) -> str:
    db, translator = services().db, request.args.get("translator")
    status = choice("status", STATUSES) if request.args.get("status") else None
    page = list_translations(db, project, paging(), status=status, translator=translator)
    return render_template("translations.html", page=page)


@project_route("/translations/<int:translation_id>/accept", "POST")
def accept(project: Project, translation_id: int) -> ResponseReturnValue:
    store = partial(suspects.accept, services().db, project, translation_id)
    if page := ask(Question(heading="Accept this translation?", button="Accept"), effects_of(project, store)):
        return page
    store()
    return back("Accepted. The next training learns it.")


@project_route("/translations/<int:translation_id>/send-back", "POST")
def send_back(project: Project, translation_id: int) -> ResponseReturnValue:
    send = partial(suspects.send_back, services().db, project, translation_id, request.form.get("comment", "")[:2000])
    if page := ask(Question(heading="Send this translation back?", button="Send back"), effects_of(project, send)):
        return page
    if send():
        return back("Sent back, to be translated again.")
    return back("Rejected, with no new task: it has another translation, or the budget does not cover it.", "warn")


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
