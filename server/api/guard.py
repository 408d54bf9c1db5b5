"""What every request under /api/ must pass before its route is looked at."""

from typing import Any

from flask import Flask, g, request
from pydantic_core import from_json
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized
from werkzeug.routing import IntegerConverter

from ..access import tokens
from ..errors import RiffleError
from ..web.auditing import READING
from ..web.views import services
from . import metrics

MOST_JSON_BYTES = 2**20


class StorableInteger(IntegerConverter):
    regex = "[0-9]{1,18}"  # a longer number in a path fits no SQLite id, so it is a 404


class StrictJson:
    """Python's own parser lets NaN and lone surrogates through, and overflows the stack on deep nesting."""

    @staticmethod
    def loads(body: bytes) -> Any:
        try:
            return from_json(body.strip() or b"{}", allow_inf_nan=False)
        except ValueError as error:
            raise RiffleError(f"The body is not valid JSON: {error}. Send one JSON object, in UTF-8.") from None


def register(app: Flask) -> None:
    app.url_map.converters["int"] = StorableInteger
    app.before_request(_check)


def _check() -> None:
    if not f"{request.path}/".startswith("/api/") and request.path != metrics.PATH:
        return
    given = request.authorization
    if not given or given.type != "bearer" or not (grant := tokens.identify(services().db, given.token or "")):
        raise Unauthorized(
            "Send the header `Authorization: Bearer TOKEN`, with a token from `riffle token create LABEL`.",
            www_authenticate=WWWAuthenticate("bearer"),
        )
    g.grant = grant
    if request.method not in READING:
        grant.need_admin()
    if request.args and request.method not in ("GET", "HEAD") and request.url_rule:
        # Passing over `?dry_run=true` would do for real what the client meant to try.
        raise RiffleError(f"A {request.method} takes nothing in the query string. Send its options in the body.")
    request.json_module = StrictJson
    if request.mimetype != "multipart/form-data":
        request.max_content_length = MOST_JSON_BYTES
