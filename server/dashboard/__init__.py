"""The lead's pages: rendered on the server, over the same actions and reports as the API and the commands."""

from flask import Flask

from . import login
from .login import login_path
from .site import site

__all__ = ["login_path", "register"]


def register(app: Flask) -> None:
    """Serve the dashboard from an app whose `extensions["riffle"]` holds the services."""
    login.set_up(app)
    app.register_blueprint(site)
