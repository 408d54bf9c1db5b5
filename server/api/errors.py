"""The one shape of every error."""

import logging
from http import HTTPStatus
from itertools import islice
from typing import Any

from apiflask import HTTPError
from flask import Flask, Response, jsonify, request
from pydantic import BaseModel, Field
from waitress.channel import HTTPChannel
from waitress.task import ErrorTask
from werkzeug.exceptions import HTTPException

from ...integration.hosted.errors import HostedError
from ...integration.studio.errors import StudioError
from ..errors import USER_ERRORS, Conflict, Forbidden, JobFailed, NotFound, WrongSettings, storage_problem
from ..web import messages
from ..web.uploads import MOST_UPLOAD_BYTES
from .guard import MOST_JSON_BYTES

TOO_LARGE = (
    f"The request is too large. A JSON body may take {MOST_JSON_BYTES // 2**20} MiB, and files, "
    f"sent as multipart/form-data, {MOST_UPLOAD_BYTES // 2**20:,} MiB. Split the file, or use `riffle add`."
)
MOST_FIELDS = 10

_STATUSES = {Forbidden: 403, NotFound: 404, Conflict: 409, JobFailed: 500, StudioError: 502, HostedError: 502}
_JSON = "Content-Type", "application/json"

logger = logging.getLogger(__name__)


class Error(BaseModel):
    status: int = Field(description="The HTTP status.")
    message: str = Field(description="The cause and the fix.")
    fields: dict[str, str] = Field(
        description="For a 422 or wrong settings, what is wrong with each field. Otherwise empty."
    )


class JsonErrorTask(ErrorTask):
    """Waitress refuses an oversized or malformed request itself, before Flask sees it."""

    def execute(self) -> None:
        parsed: Any = self.request
        refusal = parsed.error
        message = TOO_LARGE if refusal.code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE else f"{refusal.body!r:.200}"
        body = Error(status=refusal.code, message=message, fields={}).model_dump_json().encode()
        refusal.to_response = lambda server_name: (f"{refusal.code} {refusal.reason}", [_JSON], body)
        super().execute()


def register(app: Flask) -> None:
    for kind in (HTTPError, HTTPException, Exception):
        app.register_error_handler(kind, error_response)
    HTTPChannel.error_task_class = JsonErrorTask


def error_response(error: Exception) -> Response:
    problem = _described(error)
    response = jsonify(problem.model_dump())
    response.status_code = problem.status
    if isinstance(error, HTTPException):
        response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
    return response


def _described(error: Exception) -> Error:
    if isinstance(error, HTTPError):  # APIFlask's, from validating a request
        places = error.detail.values() if isinstance(error.detail, dict) else []
        found = ((name, problems[0]) for place in places for name, problems in place.items())
        fields = {_field(name): problem.removeprefix("Value error, ") for name, problem in islice(found, MOST_FIELDS)}
        message = " ".join(f"{name}: {problem.rstrip('.')}." for name, problem in fields.items())
        return Error(status=error.status_code, message=message, fields=fields)
    if isinstance(error, HTTPException):
        return Error(status=error.code or 500, message=_http_message(error), fields={})
    if isinstance(error, USER_ERRORS):
        status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)
        fields = error.fields if isinstance(error, WrongSettings) else {}
        return Error(status=status, message=messages.for_api(str(error)), fields=fields)
    if problem := storage_problem(error):
        return Error(status=HTTPStatus.INSUFFICIENT_STORAGE, message=problem, fields={})
    logger.error("%s %r failed", request.method, request.path, exc_info=error)
    return Error(status=500, message="Riffle met a fault of its own. The server's log has the details.", fields={})


def _field(name: str) -> str:
    return "body" if name == "_schema" else name[:80]


def _http_message(error: HTTPException) -> str:
    if error.code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return TOO_LARGE
    if error.code == HTTPStatus.NOT_FOUND:
        return f"There is nothing at {request.path!r:.200}. /openapi.json lists the routes."
    if error.code == HTTPStatus.METHOD_NOT_ALLOWED:
        return f"This route does not take {request.method}. The Allow header lists what it takes."
    return error.description or error.name
