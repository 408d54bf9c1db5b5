"""What Label Studio calls. Its webhook only brings the next poll forward, so that body is never read."""

import hmac
from dataclasses import asdict
from typing import Any

from apiflask import APIBlueprint
from flask import abort, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, ValidationError

from ...integration.studio.records import CHECK_PATH, WEBHOOK_SECRET_HEADER
from ..loop.channels import studio_texts
from ..operations.studio_setup import PROBE_PATH, probe_file
from ..store import projects
from ..store.projects import Project
from ..web.views import services

MOST_ANSWER_BYTES = 2**20

blueprint = APIBlueprint("hooks", __name__, enable_openapi=False)


class UnsavedAnswer(BaseModel):
    uid: str
    translator: str
    result: Any


@blueprint.post("/hooks/studio/<key>")
def studio(key: str) -> tuple[str, int]:
    services().poll_soon(_project(key))
    return "", 204


@blueprint.post(f"/hooks/studio/<key>{CHECK_PATH}")
def check(key: str) -> ResponseReturnValue:
    """The local Label Studio asks before it saves an answer. Nothing is stored."""
    project, request.max_content_length = _project(key), MOST_ANSWER_BYTES
    try:
        answer = UnsavedAnswer.model_validate_json(request.get_data())
    except ValidationError:
        abort(400, "Send a JSON object with uid, translator and result.")
    found = studio_texts.objection(services().db, project, answer.uid, answer.translator, answer.result)
    return asdict(found) if found else ("", 204)


def _project(key: str) -> Project:
    project, secret = projects.by_key(services().db, key), request.headers.get(WEBHOOK_SECRET_HEADER, "")
    if project is None or not hmac.compare_digest(project.webhook_secret.encode(), secret.encode()):
        abort(403, f"The {WEBHOOK_SECRET_HEADER} header does not hold this project's secret.")
    return project


@blueprint.post(f"{PROBE_PATH}/<code>")
def probe(code: str) -> tuple[str, int]:
    probe_file(services().workspace, code).unlink(missing_ok=True)
    return "", 204
