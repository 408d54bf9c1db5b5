"""The one shape of every error."""

import logging
from http import HTTPStatus

from apiflask import HTTPError
from flask import Response, jsonify, request
from pydantic import BaseModel, Field
from werkzeug.exceptions import HTTPException

from ...integration.studio.errors import StudioError
from ..errors import USER_ERRORS, Conflict, JobFailed, NotFound

_STATUSES = {NotFound: 404, Conflict: 409, JobFailed: 500, StudioError: 502}

logger = logging.getLogger(__name__)


class Error(BaseModel):
    status: int = Field(description="The HTTP status.")
    message: str = Field(description="The cause and the fix.")
    fields: dict[str, str] = Field(description="For a 422, what is wrong with each field. Otherwise empty.")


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
        fields = {name: problems[0] for place in places for name, problems in place.items()}
        message = " ".join(f"{name}: {problem.rstrip('.')}." for name, problem in fields.items())
        return Error(status=error.status_code, message=message, fields=fields)
    if isinstance(error, HTTPException):
        return Error(status=error.code or 500, message=_http_message(error), fields={})
    if isinstance(error, USER_ERRORS):
        status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)
        return Error(status=status, message=str(error), fields={})
    logger.error("%s %r failed", request.method, request.path, exc_info=error)
    return Error(status=500, message="Riffle met a fault of its own. The server's log has the details.", fields={})


def _http_message(error: HTTPException) -> str:
    if error.code == HTTPStatus.NOT_FOUND:
        return f"There is nothing at {request.path!r:.200}. /openapi.json lists the routes."
    if error.code == HTTPStatus.METHOD_NOT_ALLOWED:
        return f"This route does not take {request.method}. The Allow header lists what it takes."
    return error.description or error.name
