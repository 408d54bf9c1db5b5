"""What the views of the API and of the dashboard share."""

from flask import current_app

from .services import Services

EXTENSION = "riffle"


def services() -> Services:
    return current_app.extensions[EXTENSION]
