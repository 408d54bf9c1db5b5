"""People's rates, and the statement of what they are owed."""

from datetime import date
from functools import partial

from flask import redirect, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from ...integration.formats import TABLES
from ..actions import rates
from ..errors import RiffleError
from ..reports import statement as reports
from ..settings.numbers import check_unambiguous
from ..store.projects import Project
from ..web.views import download, services
from ..wording import file_name
from .confirming import Question, ask
from .formatting import rate
from .site import back, choice, project_route

RATE_LABELS = {
    "per_word": "Per word",
    "per_sentence": "Per sentence",
    "review_per_word": "Per reviewed word",
    "review_per_sentence": "Per reviewed sentence",
}


@project_route("/team/statement")
def statement_file(project: Project) -> ResponseReturnValue:
    by_rate = "by_rate" in request.args
    try:
        rows = statement(project)
    except RiffleError:  # The team page says what is wrong, beside the dates.
        since, until = request.args.get("since"), request.args.get("until")
        return redirect(url_for(".team", name=project.name, since=since, until=until, _anchor="statement"), 303)
    name = file_name(project.name, f"-statement{'-by-rate' * by_rate}{choice('format', TABLES)}")
    return download(name, partial(reports.write_statement, rows, by_rate=by_rate))


@project_route("/team/rates", "POST")
def set_rate(project: Project) -> ResponseReturnValue:
    db, who = services().db, request.form.get("translator", "").strip()
    wanted = rates.VOLUNTEER if "volunteer" in request.form else _typed_rates()
    shown = [f"{RATE_LABELS[name].lower()} {rate(value)}" for name, value in wanted if value is not None]
    note = f"For all that they hand in from now on: {'; '.join(shown) or 'the rates of the project'}."
    question = Question(heading=f"Change the rates of {who}?", button="Change the rates", note=note)
    if page := ask(question, rates.set_rate(db, project, who, wanted, dry_run=True).effects):
        return page
    return back(f"The rates of {rates.set_rate(db, project, who, wanted).translator} are saved.")


def statement(project: Project) -> list[reports.StatementRow]:
    """For the period in the query."""
    try:
        since, until = (date.fromisoformat(day) if (day := request.args.get(n)) else None for n in ("since", "until"))
    except ValueError:
        raise RiffleError("Give each date as year, month and day, such as 2027-01-31.") from None
    return reports.statement(services().db, project, since, until)


def _typed_rates() -> rates.PersonalRates:
    typed = {name: text for name in RATE_LABELS if (text := request.form.get(name, "").strip())}
    for name, text in typed.items():
        check_unambiguous(f"“{RATE_LABELS[name]}”", text)
    try:
        return rates.PersonalRates.model_validate(typed)
    except ValidationError as error:
        label, problem = RATE_LABELS[str(error.errors()[0]["loc"][0])], error.errors()[0]["msg"]
        raise RiffleError(f"For “{label}”, give an amount such as 0.08. {problem}.") from None
