"""The blueprint that every page joins, and what all of its views share."""

import logging
import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from apiflask import APIBlueprint
from flask import Response, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from ..errors import USER_ERRORS, Forbidden, NotFound, RiffleError, storage_problem
from ..store.paging import Paging
from ..web.messages import label_of
from ..web.uploads import MOST_UPLOAD_BYTES
from ..web.views import services

site = APIBlueprint(
    "dashboard",
    __name__,
    enable_openapi=False,
    template_folder="templates",
    static_folder="static",
    static_url_path="/assets",
)

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
PER_PAGE = 25
MESSAGE_CHARACTERS = 600  # messages travel in the cookie, which holds 4 KB
LARGEST_ID = 2**63 - 1
View = Callable[..., ResponseReturnValue]

_OWN_PAGE = re.compile(r"(?:https?://[^/]+)?(?P<page>/(?:projects|groups)/\S*)")

logger = logging.getLogger(__name__)


def project_route(rule: str, *methods: str) -> Callable[[View], View]:
    """A view under /projects/NAME, which is given the project."""

    def register(view: View) -> View:
        @site.route(f"/projects/<name>{rule}", methods=methods or ["GET"])
        @wraps(view)
        def with_project(name: str, **arguments: Any) -> ResponseReturnValue:
            g.project = g.grant.project(services().db, name)
            return view(g.project, **arguments)

        return with_project

    return register


def back(message: str, tone: str = "good") -> ResponseReturnValue:
    """To the page that the form was on."""
    flash(message[:MESSAGE_CHARACTERS], tone)
    return redirect(came_from(), 303)


def came_from() -> str:
    """The page that the form was on. A confirmation passes it on in a field."""
    if page := own_page(request.form.get("came_from") or request.referrer or ""):
        return page
    return url_for(".overview", name=g.project.name) if "project" in g else "/"


def own_page(address: str) -> str | None:
    """The path and query of an address, if they are those of a project's or a group's page."""
    own = _OWN_PAGE.fullmatch(address)
    return own["page"] if own else None


def paging(parameter: str = "page", per_page: int = PER_PAGE) -> Paging:
    return Paging(page=min(max(1, request.args.get(parameter, 1, type=int)), 10**9), per_page=per_page)


def whole_number(field: str, most: int) -> int | None:
    """None if it was left empty."""
    typed = request.values.get(field, "").strip()
    if typed and not (typed.isdecimal() and len(typed) < 20 and 1 <= int(typed) <= most):
        raise RiffleError(f"For {label_of(field)}, give a whole number from 1 to {most:,}.")
    return int(typed) if typed else None


def share(field: str) -> float | None:
    """None if it was left empty."""
    typed = request.values.get(field, "").strip()
    if typed and not re.fullmatch(r"0|0?\.[0-9]{1,9}|1(\.0{1,9})?", typed):
        raise RiffleError(f"For {label_of(field)}, give a number from 0 to 1, such as 0.6.")
    return float(typed) if typed else None


def choice(field: str, allowed: tuple[str, ...]) -> Any:
    if (chosen := request.values.get(field, "")) not in allowed:
        raise RiffleError(f"For {label_of(field)}, choose one of {', '.join(allowed)}.")
    return chosen


@site.after_request
def _add_headers(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = POLICY
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers.setdefault("Cache-Control", "no-store")
    return response


@site.errorhandler(HTTPException)
@site.errorhandler(Exception)
def _explain(error: Exception) -> ResponseReturnValue:
    g.refused, headers = True, {}
    if isinstance(error, Forbidden):
        problem, status = str(error), 403
    elif isinstance(error, USER_ERRORS):
        if request.method == "POST":
            return back(str(error), "bad")
        problem, status = str(error), 404 if isinstance(error, NotFound) else 400
    elif isinstance(error, RequestEntityTooLarge):
        problem, status = f"That is too large. Files may take {MOST_UPLOAD_BYTES // 2**20:,} MiB, and text less.", 413
    elif isinstance(error, HTTPException):
        problem, status = error.description, error.code or 500
        headers = {name: value for name, value in error.get_headers() if name == "Retry-After"}
    elif problem := storage_problem(error):
        status = 507
    else:
        logger.error("%s %r failed", request.method, request.path, exc_info=error)
        problem, status = "Riffle met a fault of its own. The server's log has the details.", 500
    return render_template("problem.html", problem=problem), status, headers
