"""Searching the translations, one segment's history, and the lead's verdicts on them."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, get_args

from flask import g, render_template, request
from flask.typing import ResponseReturnValue

from ..actions import segments, suspects
from ..errors import USER_ERRORS, Conflict, RiffleError
from ..reports.segments import list_segments, one_segment
from ..store import imports, search, versions
from ..store.projects import Project
from ..web.views import services
from .confirming import Question, ask, effects_of
from .formatting import text_mark
from .site import PER_PAGE, back, came_from, choice, paging, project_route, share

Done = TypeVar("Done")

LONGEST_SEARCH, LONGEST_COMMENT = 200, 2000


@project_route("/translations")
def translations(project: Project) -> ResponseReturnValue:
    db, page, problem = services().db, None, None
    try:
        page = list_segments(db, project, _filters(project), paging())
    except RiffleError as error:
        problem = str(error)
    files = sorted({file.name for file in imports.current(db, project.id) if file.role not in ("aim", "monolingual")})
    shown = {"page": page, "problem": problem, "files": files, "people": search.people(db, project.id)}
    return render_template("translations.html", **shown), 400 if problem else 200


@project_route("/segments/<int:segment_id>")
def segment(project: Project, segment_id: int) -> str:
    return _segment_page(project, segment_id)


@project_route("/segments/<int:segment_id>/correction", "POST")
def correct_segment(project: Project, segment_id: int) -> ResponseReturnValue:
    # A browser sends each line break of a text area as CR LF.
    db, text = services().db, request.form.get("text", "").replace("\r\n", "\n")
    store = _if_unchanged(project, segment_id, partial(segments.correct, db, project, segment_id, text, g.grant.holder))
    try:
        if page := ask(Question(heading="Store the correction?", button="Store it"), effects_of(project, store)):
            return page
        return back(f"Corrected the translation{store().where}.")
    except USER_ERRORS as error:  # What was typed stays, so that it can be put right.
        return _segment_page(project, segment_id, problem=str(error), typed=text, came_from=came_from()), 400


@project_route("/segments/<int:segment_id>/correction/undo", "POST")
def take_back_correction(project: Project, segment_id: int) -> ResponseReturnValue:
    take = _if_unchanged(
        project, segment_id, partial(segments.take_back_correction, services().db, project, segment_id)
    )
    if page := ask(Question(heading="Take the correction back?", button="Take it back"), effects_of(project, take)):
        return page
    take()
    return back("The correction is taken back.")


@project_route("/segments/<int:segment_id>/send-back", "POST")
def send_back_segment(project: Project, segment_id: int) -> ResponseReturnValue:
    send = partial(segments.send_back, services().db, project, segment_id, _comment())
    return _send_back(project, _if_unchanged(project, segment_id, send))


@project_route("/translations/<int:translation_id>/send-back", "POST")
def send_back(project: Project, translation_id: int) -> ResponseReturnValue:
    return _send_back(project, partial(suspects.send_back, services().db, project, translation_id, _comment()))


@project_route("/translations/<int:translation_id>/accept", "POST")
def accept(project: Project, translation_id: int) -> ResponseReturnValue:
    store = partial(suspects.accept, services().db, project, translation_id)
    if page := ask(Question(heading="Accept this translation?", button="Accept"), effects_of(project, store)):
        return page
    store()
    return back("Accepted. The next training learns it.")


def _segment_page(project: Project, segment_id: int, **refused: str) -> str:
    one = one_segment(services().db, project, segment_id)
    return render_template("segment.html", one=one, per_page=PER_PAGE, **refused)


def _send_back(project: Project, send: Callable[[], bool]) -> ResponseReturnValue:
    ordered: list[bool] = []
    effects = effects_of(project, lambda: ordered.append(send()))
    note = "" if ordered[0] else f"Its text goes out of use. {segments.NO_NEW_TASK}"
    if page := ask(Question(heading="Send this to a translator?", button="Send back", note=note), effects):
        return page
    return back("Sent back, to be translated.") if send() else back(f"Rejected. {segments.NO_NEW_TASK}", "warn")


def _if_unchanged(project: Project, segment_id: int, action: Callable[[], Done]) -> Callable[[], Done]:
    """A verdict is on the text that the page showed, and someone else may have changed it since."""

    def checked() -> Done:
        with services().db.write():
            if request.form.get("seen") != text_mark(one_segment(services().db, project, segment_id).text):
                raise Conflict("The translation has changed since you opened the page. Look at it, and try again.")
            return action()

    return checked


def _filters(project: Project) -> search.Filters:
    def chosen(field: str, kind: Any) -> Any:
        return choice(field, get_args(kind)) if request.args.get(field) else None

    file = request.args.get("file", "").strip()
    return search.Filters(
        search=request.args.get("search", "")[:LONGEST_SEARCH],
        import_id=imports.find(services().db, project, file, prefer="pool").id if file else None,
        translator=request.args.get("translator"),
        status=chosen("status", versions.Status),
        origin=chosen("origin", search.Origin),
        max_confidence=share("max_confidence"),
    )


def _comment() -> str:
    return request.form.get("comment", "")[:LONGEST_COMMENT]
