"""The admin API, under /api/v1."""

from apiflask import APIFlask, HTTPError
from werkzeug.exceptions import HTTPException

from .errors import error_response


def register(app: APIFlask) -> None:
    for kind in (HTTPError, HTTPException, Exception):
        app.register_error_handler(kind, error_response)
