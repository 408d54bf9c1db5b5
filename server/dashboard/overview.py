"""Where a project stands, its rounds, and the buttons that drive it."""

from flask import redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from ..access import audit
from ..actions import projects
from ..reports import records, rounds
from ..reports.curve import MOST_WORDS, curve
from ..reports.starting import what_starting_orders
from ..reports.status import status
from ..store.paging import Paging
from ..store.projects import Project
from ..web.views import services
from . import charts
from .confirming import Question, ask, effects_of
from .site import back, paging, project_route, whole_number

LATEST_EVENTS = Paging(per_page=5)


@project_route("")
def overview(project: Project) -> str:
    db = services().db
    drawn = curve(db, project, whole_number("more_words", MOST_WORDS))
    return render_template(
        "overview.html",
        status=status(services().workspace, project),
        curve=drawn,
        plot=charts.curve_plot(drawn) if drawn.points else None,
        events=records.list_events(db, project, LATEST_EVENTS),
        studio=services().studio,
    )


@project_route("/rounds")
def trainings(project: Project) -> str:
    page = rounds.list_trainings(services().db, project, paging())
    plot = charts.candidates_plot(page.items) if page.items else None
    return render_template("rounds.html", page=page, plot=plot)


@project_route("/events")
def events(project: Project) -> str:
    changes = audit.list_changes(services().db, project, paging("changes"))
    return render_template("events.html", events=records.list_events(services().db, project, paging()), changes=changes)


@project_route("/start", "POST")
def start(project: Project) -> ResponseReturnValue:
    db, verb = services().db, "Start" if project.state == "new" else "Resume"
    question = Question(heading=f"{verb} the project?", button=verb)
    effects = effects_of(project, lambda: projects.start(db, project))
    effects.sentences += what_starting_orders(db, project)
    if page := ask(question, effects):
        return page
    projects.start(db, project)
    return redirect(url_for(".overview", name=project.name), 303)


@project_route("/pause", "POST")
def pause(project: Project) -> ResponseReturnValue:
    projects.pause(services().db, project)
    return back("The project is paused. Answers are still stored.")


@project_route("/train", "POST")
def train(project: Project) -> ResponseReturnValue:
    asked = projects.request_training(services().db, project)
    return back(asked.message, "good" if asked.will_train else "warn")
