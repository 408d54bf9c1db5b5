"""What follows every request: its line in the audit log, if it changed something."""

import json
import logging
import sqlite3

from flask import Flask, Response, g, request

from ..access import audit
from .views import services

READING = ("GET", "HEAD", "OPTIONS")
_CHANGES_NOTHING = {
    "exports.translate",
    "quote.make_quote",
    "dashboard.estimate",
    "dashboard.model",
    "dashboard.log_out",
}
_UNLOGGED_FIELDS = {"csrf", "token", "shown", "confirmed", "came_from"}

logger = logging.getLogger(__name__)


def register(app: Flask) -> None:
    app.after_request(_audit)


def _audit(response: Response) -> Response:
    is_change = request.method not in READING and request.endpoint not in _CHANGES_NOTHING
    if is_change and "grant" in g and response.status_code < 400 and not (g.get("refused") or g.get("is_dry_run")):
        try:
            for project in (g.get("project"), *g.get("siblings", ())):
                audit.record(services().db, g.grant.holder, f"{request.method} {request.path}", _sent(), project)
        except sqlite3.DatabaseError:  # The change is made, so the caller must not be told that it failed.
            logger.exception("%s %r by %s is missing from the audit log", request.method, request.path, g.grant.holder)
    return response


def _sent() -> str:
    sent = request.get_json(silent=True) if request.is_json else None
    fields = {
        name: ", ".join(each) for name, each in request.form.lists() if any(each) and name not in _UNLOGGED_FIELDS
    }
    sent = sent or fields | {name: file.filename for name, file in request.files.items() if file}
    return json.dumps(sent, ensure_ascii=False) if sent else ""
