"""The lead's pages: rendered on the server, over the same actions and reports as the API and the commands."""

from flask import Flask

from . import (
    adding,
    auditions,
    batches,
    files,
    formatting,
    glossary,
    jobs,
    links,
    login,
    model,
    next_step,
    overview,
    pay,
    priorities,
    projects,
    quoting,
    settings,
    sheets,
    team,
    translations,
    units,
)
from .login import login_path
from .site import site

__all__ = ["login_path", "register"]

# Importing adds them to `site`.
_JOINED = (
    adding,
    auditions,
    batches,
    files,
    formatting,
    glossary,
    jobs,
    links,
    model,
    next_step,
    overview,
    pay,
    priorities,
    projects,
    quoting,
    settings,
    sheets,
    team,
    translations,
    units,
)


def register(app: Flask) -> None:
    login.set_up(app)
    app.register_blueprint(site)
