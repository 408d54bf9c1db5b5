"""Label Studio's webhook. It only brings the next poll forward, so its body is never read."""

import hmac

from apiflask import APIBlueprint
from flask import abort, request

from ...integration.studio.records import WEBHOOK_SECRET_HEADER
from ..operations.studio_setup import PROBE_PATH, probe_file
from ..store import projects
from ..web.views import services

blueprint = APIBlueprint("hooks", __name__, enable_openapi=False)


@blueprint.post("/hooks/studio/<key>")
def studio(key: str) -> tuple[str, int]:
    db, secret = services().db, request.headers.get(WEBHOOK_SECRET_HEADER, "")
    project = projects.by_key(db, key)
    if project is None or not hmac.compare_digest(project.webhook_secret.encode(), secret.encode()):
        abort(403, f"The {WEBHOOK_SECRET_HEADER} header does not hold this project's secret.")
    services().poll_soon(project)
    return "", 204


@blueprint.post(f"{PROBE_PATH}/<code>")
def probe(code: str) -> tuple[str, int]:
    probe_file(services().workspace, code).unlink(missing_ok=True)
    return "", 204
