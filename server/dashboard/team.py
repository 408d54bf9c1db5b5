"""The translators, their work, and their pay."""

from datetime import date
from functools import partial
from typing import get_args

from flask import Response, g, render_template, request
from flask.typing import ResponseReturnValue

from ...integration.formats import TABLES
from ..actions import retractions, suspects
from ..errors import NotFound, RiffleError
from ..reports import records
from ..reports import team as reports
from ..reports.translations import list_translations
from ..store import versions
from ..store.projects import Project
from ..web.views import download, services
from ..wording import counted, file_name
from .site import back, choice, paging, project_route, whole_number

LARGEST_ID = 2**63 - 1
STATUSES = get_args(versions.Status)


@project_route("/team")
def team(project: Project) -> str:
    db = services().db
    return render_template(
        "team.html",
        people=reports.translators(db, project),
        statement=_statement(project),
        retractions=records.list_retractions(db, project, paging()),
        studio=services().studio,
    )


@project_route("/team/statement")
def statement_file(project: Project) -> Response:
    name = file_name(project.name, f"-statement{choice('format', TABLES)}")
    return download(name, partial(reports.write_statement, _statement(project)))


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
    suspects.accept(services().db, project, translation_id)
    return back("Accepted. The next training learns it.")


@project_route("/translations/<int:translation_id>/send-back", "POST")
def send_back(project: Project, translation_id: int) -> ResponseReturnValue:
    if suspects.send_back(services().db, project, translation_id, request.form.get("comment", "")[:2000]):
        return back("Sent back, to be translated again.")
    return back("Rejected, with no new task: it has another translation, or the budget does not cover it.", "warn")


@project_route("/retractions", "POST")
def retract(project: Project) -> ResponseReturnValue:
    numbers = {name: whole_number(name, LARGEST_ID) for name in ("import_id", "batch_id")}
    done = retractions.retract(services().db, project, translator=request.form.get("translator"), **numbers)
    return _told("Retracted", done)


@project_route("/retractions/<int:retraction_id>/undo", "POST")
def undo_retraction(project: Project, retraction_id: int) -> ResponseReturnValue:
    return _told("Restored", retractions.undo(services().db, project, retraction_id))


def _told(verb: str, done: retractions.Retraction) -> ResponseReturnValue:
    rebuild = " The model is being rebuilt." if done.rebuild else ""
    return back(f"{verb} {done.subject}: {counted(done.segments, 'segment')}.{rebuild}")


def _statement(project: Project) -> list[reports.StatementRow]:
    try:
        since, until = (date.fromisoformat(day) if (day := request.args.get(n)) else None for n in ("since", "until"))
    except ValueError:
        raise RiffleError("Give each date as year, month and day, such as 2027-01-31.") from None
    return reports.statement(services().db, project, since, until)
