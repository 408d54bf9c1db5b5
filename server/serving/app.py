"""The web application: the API, the dashboard, personal links, the webhook and the health check."""

from importlib.metadata import version
from typing import Literal

from apiflask import APIFlask
from pydantic import BaseModel

from .. import api, dashboard, link
from ..api import hooks, metrics
from ..store import projects
from ..web import auditing, background, views
from ..web.services import Services
from ..web.uploads import MOST_UPLOAD_BYTES


class Health(BaseModel):
    status: Literal["ok"]
    version: str


def create_app(services: Services) -> APIFlask:
    """Call it only as the workspace's one server, as it fails the jobs that it finds unfinished."""
    # No docs page: APIFlask's loads its scripts from a CDN.
    app = APIFlask(__name__, title="Riffle", version=version("riffle-mt"), docs_path=None, static_folder=None)  # pyright: ignore[reportArgumentType]
    app.config["MAX_CONTENT_LENGTH"] = MOST_UPLOAD_BYTES
    app.extensions[views.EXTENSION] = services
    background.recover(services.workspace)

    @app.get("/health")
    @app.output(Health)
    def health() -> Health:
        """Say that the server is up"""
        projects.ids(services.db)
        return Health(status="ok", version=app.version)

    metrics.register(app)
    auditing.register(app)
    api.register(app)
    dashboard.register(app)
    app.register_blueprint(hooks.blueprint)
    app.register_blueprint(link.blueprint)
    return app
