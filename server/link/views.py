"""A link's page, and the sentences that it sends."""

import gzip
from base64 import b64encode
from dataclasses import asdict
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from apiflask import APIBlueprint
from flask import Response, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from ...training.models.languages import name_of
from .. import clock
from ..actions import links as actions
from ..errors import NotFound, RiffleError
from ..languages import direction
from ..loop.work import briefing_html
from ..reports import links as reports
from ..store import links, tasks
from ..text import fingerprint
from ..translation import isolating
from ..web.views import services

MOST_SUBMISSION_BYTES = 2**20

blueprint = APIBlueprint("link", __name__, url_prefix=reports.PATH, template_folder="templates", enable_openapi=False)


@blueprint.get("/<token>")
def page(token: str) -> ResponseReturnValue:
    db, key = services().db, fingerprint(token)
    try:
        link, project = actions.find(db, token)
    except NotFound as error:
        return _render(key=key, closed=str(error), is_unknown=True), 404
    if link.state != "open":
        tally = reports.tally(db, project, link) if link.state == "expired" else None
        return _render(key=key, closed=actions.CLOSED[link.state], tally=tally), 410
    made = {"made_at": clock.now(), "received": links.count_received(db, link)}
    work = reports.work(db, project, link, request.args.get("page", type=int))
    return _render(key=key, **made, link=link, project=project, work=work, tally=work.tally)


@blueprint.post("/<token>")
def submit(token: str) -> dict[str, Any]:
    db, request.max_content_length = services().db, MOST_SUBMISSION_BYTES
    link, project = actions.find(db, token)
    try:
        given = actions.Submission.model_validate_json(request.get_data())
    except ValidationError:
        raise RiffleError("Riffle could not read what this page sent. Load the page again.") from None
    before = links.count_received(db, link)
    if objection := actions.submit(db, token, given):
        return {"objection": asdict(objection)}
    task = tasks.by_uid(db, project.id, given.uid)
    assert task is not None
    row, tally = reports.row(db, project, task), reports.tally(db, project, link)
    counts = {"received_before": before, "received": links.count_received(db, link)}
    return {"state": row.state, "remark": row.remark, "at": clock.now(), "tally": asdict(tally), **counts}


@blueprint.get("/worker.js")
def worker() -> Response:
    return Response(_static("worker.js"), mimetype="text/javascript")


@blueprint.after_request
def _finish(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = (
        f"default-src 'none'; script-src {_hash('link.js')}; style-src {_hash('link.css')}; img-src data:; "
        "connect-src 'self'; worker-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
    )
    response.headers["Referrer-Policy"] = "no-referrer"
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["X-Robots-Tag"] = "noindex"
    response.headers["Cache-Control"] = "no-store"
    if response.mimetype == "text/html" and request.accept_encodings["gzip"]:
        response.set_data(gzip.compress(response.get_data()))
        response.content_encoding = "gzip"
    return response


def _render(**values: object) -> str:
    """The style and the script are in the page, so that one request is enough on a poor connection."""
    helpers = {"html": briefing_html, "isolating": isolating, "direction": direction, "name_of": name_of}
    return render_template("link_page.html", style=_static("link.css"), script=_static("link.js"), **helpers, **values)


@cache
def _static(name: str) -> str:
    return (Path(__file__).with_name("static") / name).read_text("utf-8")


@cache
def _hash(name: str) -> str:
    return f"'sha256-{b64encode(sha256(_static(name).encode()).digest()).decode()}'"
