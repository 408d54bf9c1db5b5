"""The lead's pages: rendered on the server, over the same actions and reports as the API and the commands."""

from flask import Flask

from . import batches, files, formatting, jobs, login, model, overview, projects, settings, team
from .login import login_path
from .site import site

__all__ = ["login_path", "register"]

_JOINED = (batches, files, formatting, jobs, model, overview, projects, settings, team)  # importing adds them to `site`


def register(app: Flask) -> None:
    login.set_up(app)
    app.register_blueprint(site)
