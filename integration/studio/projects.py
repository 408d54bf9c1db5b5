"""Creating a Label Studio project, and keeping its settings and webhook as Riffle needs them."""

import hashlib
import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from .connection import Connection, Refused
from .errors import StudioError
from .records import WEBHOOK_SECRET_HEADER, OutgoingTask, Screen
from .screens import INSTRUCTIONS, MODEL_VERSION, SOURCE_KEY, label_config, task_data

TITLE_LENGTHS = range(3, 51)
WEBHOOK_ACTIONS: list[Any] = ["ANNOTATION_CREATED", "ANNOTATIONS_CREATED", "ANNOTATION_UPDATED", "TASKS_DELETED"]
PREFILL: dict[str, Any] = {"model_version": MODEL_VERSION, "show_collab_predictions": True}
UNHELPFUL_COLUMNS = (
    *("id", "inner_id", "completed_at", "created_at", "updated_at", "updated_by", "avg_lead_time", "draft_exists"),
    *("total_annotations", "cancelled_annotations", "annotations_results", "annotations_ids", "file_upload"),
    *(
        "total_predictions",
        "predictions_score",
        "predictions_model_versions",
        "predictions_results",
        "storage_filename",
    ),
)


def ensure_project(
    connection: Connection, key: str, title: str, screen: Screen, source_lang: str, target_lang: str
) -> int:
    # Titles are not unique, and people change them. A comment in the layout is out of their way.
    mark = f"<!-- Riffle finds this project by {hashlib.sha256(f'{screen}:{key}'.encode()).hexdigest()[:24]} -->"
    if found := [project_id for project_id, layout in _layouts(connection) if mark in layout]:
        return min(found)
    project = connection.call(
        lambda sdk: sdk.projects.create(
            title=_fit_title(title),
            description="Click Label All Tasks to start.",
            label_config=_marked(label_config(screen, source_lang, target_lang), mark),
            expert_instruction=INSTRUCTIONS[screen],
            skip_queue="IGNORE_SKIPPED",  # Riffle decides what becomes of a skipped segment
            show_collab_predictions=True,
        )
    )
    assert project.id is not None
    _show_sentences_in_table(connection, project.id)
    return project.id


def upgrade_layout(connection: Connection, project_id: int, screen: Screen, source_lang: str, target_lang: str) -> bool:
    layout = label_config(screen, source_lang, target_lang)
    present = connection.call(lambda sdk: sdk.projects.get(project_id), project_id).label_config or ""
    if _version(layout) in present or not (mark := re.search(r"<!-- Riffle finds this project by \w+ -->", present)):
        return False
    changes: dict[str, Any] = {"label_config": _marked(layout, mark[0]), "expert_instruction": INSTRUCTIONS[screen]}
    connection.call(lambda sdk: sdk.projects.update(project_id, **changes), project_id)
    return True


def _version(layout: str) -> str:
    return f"<!-- Layout {hashlib.sha256(layout.encode()).hexdigest()[:12]} -->"


def _marked(layout: str, mark: str) -> str:
    return layout.replace("\n", f"\n  {mark}\n  {_version(layout)}\n", 1)


def _show_sentences_in_table(connection: Connection, project_id: int) -> None:
    """By default the table starts with a dozen columns of counts, and the sentences are off the screen."""
    data = [f"data.{key}" for key in task_data(OutgoingTask("", "", None)) if key not in (SOURCE_KEY, "remark")]
    hidden = [f"tasks:{column}" for column in (*UNHELPFUL_COLUMNS, *data)]
    view: Any = {"title": "Sentences", "hiddenColumns": {"explore": hidden, "labeling": hidden}}
    connection.call(lambda sdk: sdk.views.create(project=project_id, data=view), project_id)


def _layouts(connection: Connection) -> Iterator[tuple[int, str]]:
    for number in count(1):
        page = connection.call(
            lambda sdk, number=number: sdk.projects.list(include="id,label_config", page=number, page_size=100)
        )
        yield from ((project.id, project.label_config or "") for project in page.items or [] if project.id)
        if not page.response.next:
            return


def _fit_title(title: str) -> str:
    title = " ".join(title.split())
    if len(title) < TITLE_LENGTHS.start:
        return f"Riffle {title}".strip()
    # The end stays, as it tells a review project from its twin.
    return title if len(title) in TITLE_LENGTHS else f"{title[:29]}…{title[-20:]}"


def ensure_prefill(connection: Connection, project_id: int) -> None:
    """Make drafts appear in the edit box. Label Studio accepts this only once the project has a draft."""
    project = connection.call(lambda sdk: sdk.projects.get(project_id), project_id)
    if any(getattr(project, name) != value for name, value in PREFILL.items()):
        connection.call(lambda sdk: sdk.projects.update(project_id, **PREFILL), project_id)


def call_back(connection: Connection, url: str) -> None:
    project_id = connection.call(lambda sdk: sdk.projects.create(title="Riffle's webhook check")).id
    assert project_id is not None
    try:
        ensure_webhook(connection, project_id, url, "(no secret)", ["PROJECT_UPDATED"])
        connection.call(lambda sdk: sdk.projects.update(project_id, description="This can be deleted."))
    finally:
        connection.call(lambda sdk: sdk.projects.delete(project_id))


def ensure_webhook(
    connection: Connection, project_id: int, url: str, secret: str, actions: list[Any] = WEBHOOK_ACTIONS
) -> None:
    connection.call(lambda sdk: sdk.projects.get(project_id), project_id)
    hooks = connection.call(lambda sdk: sdk.webhooks.list(project=str(project_id)))
    ours = [hook.id for hook in hooks if hook.id and WEBHOOK_SECRET_HEADER in (hook.headers or {})]
    settings: dict[str, Any] = {
        "url": url,
        "headers": {WEBHOOK_SECRET_HEADER: secret},
        "actions": actions,  # an update without them empties the list
        "send_for_all_actions": False,
        "send_payload": False,  # it is sent while the translator waits, and only says "poll now"
        "is_active": True,
    }
    try:
        if ours:
            connection.call(lambda sdk: sdk.webhooks.update(ours[0], **settings))
        else:
            connection.call(lambda sdk: sdk.webhooks.create(project=project_id, **settings))
    except Refused as error:
        raise StudioError(
            f"Label Studio will not send webhooks to {url}: {error.detail.replace(secret, '(secret)')}. "
            "Correct RIFFLE_URL, whose host needs a dot unless it is localhost. If it is a private address, allow it "
            "in Label Studio (see docs/deployment.md). Answers still arrive by polling."
        ) from None
    for extra in ours[1:]:
        connection.call(lambda sdk, extra=extra: sdk.webhooks.delete(extra))
