"""Label Studio's webhook. It only brings the next poll forward, so its body is never read."""

import hmac
from pathlib import Path

from apiflask import APIBlueprint
from flask import abort, request

from ...integration.studio.records import WEBHOOK_SECRET_HEADER
from ..store import projects
from ..text import fingerprint
from ..web.views import services
from ..workspace import Workspace

PROBE_PATH = "/hooks/doctor"

blueprint = APIBlueprint("hooks", __name__, enable_openapi=False)


@blueprint.post("/hooks/studio/<key>")
def studio(key: str) -> tuple[str, int]:
    db, secret = services().db, request.headers.get(WEBHOOK_SECRET_HEADER, "")
    found = db.row("SELECT id, webhook_secret FROM projects WHERE key = :key", key=key)
    if found is None or not hmac.compare_digest(found["webhook_secret"].encode(), secret.encode()):
        abort(403, f"The {WEBHOOK_SECRET_HEADER} header does not hold this project's secret.")
    services().poll_soon(projects.by_id(db, found["id"]))
    return "", 204


def probe_file(workspace: Workspace, code: str) -> Path:
    """`riffle doctor` makes it, and the call that it asked Label Studio for takes it away."""
    return workspace.folder("locks") / f"probe-{fingerprint(code)}"


@blueprint.post(f"{PROBE_PATH}/<code>")
def probe(code: str) -> tuple[str, int]:
    probe_file(services().workspace, code).unlink(missing_ok=True)
    return "", 204
