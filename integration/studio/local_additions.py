"""What the local Label Studio does beyond a stock one. It runs in that server's process.

Its pages fit a phone, an answer is checked before it is saved, and the queue knows whom a task is for.
"""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from typing import Any

from .records import CHECK_PATH, WEBHOOK_SECRET_HEADER

CHECK_SECONDS = 3
FILES = {"/riffle/local.css": "text/css", "/riffle/local.js": "text/javascript"}
HEAD_END = b'<link rel="stylesheet" href="/riffle/local.css"><script defer src="/riffle/local.js"></script></head>'


def middleware(get_response: Callable[[Any], Any]) -> Callable[[Any], Any]:
    http = import_module("django.http")

    def respond(request: Any) -> Any:
        if kind := FILES.get(request.path):
            content = (Path(__file__).with_name("static") / Path(request.path).name).read_bytes()
            return http.HttpResponse(content, content_type=kind)
        if request.path == "/riffle/check" and request.method == "POST" and request.user.is_authenticated:
            objection = _ask_riffle(request)
            return http.JsonResponse(objection) if objection else http.HttpResponse(status=204)
        response = get_response(request)
        if not response.streaming and response.get("Content-Type", "").startswith("text/html"):
            response.content = response.content.replace(b"</head>", HEAD_END, 1)
        return response

    return respond


def _ask_riffle(request: Any) -> dict[str, Any] | None:
    """At the address of the project's webhook, and under the same limits on addresses. None if it cannot say."""
    tasks, hooks = import_module("tasks.models").Task.objects, import_module("webhooks.models").Webhook.objects
    failures = OSError, ValueError, LookupError, TypeError, import_module("rest_framework.exceptions").APIException
    try:
        asked = json.loads(request.body)
        task = tasks.filter(id=asked["task"]).first()
        own = hooks.filter(project_id=task.project_id, headers__has_key=WEBHOOK_SECRET_HEADER).first() if task else None
        if not task or not own:
            return None
        answer = {"uid": task.data["uid"], "translator": request.user.email, "result": asked["result"]}
        found = import_module("core.utils.io").ssrf_safe_post(
            own.url + CHECK_PATH, json=answer, headers=own.headers, timeout=CHECK_SECONDS, allow_redirects=False
        )
        return {name: found.json()[name] for name in ("messages", "is_final")} if found.status_code == 200 else None
    except failures:
        return None


def route_tasks() -> None:
    """Label All Tasks passes over what is not for a person, and starts with the work that was sent back to them."""
    queue: Any = import_module("projects.functions.next_task")
    unsolved = queue.get_not_solved_tasks_qs

    def for_this_person(user: Any, project: Any, *rest: Any) -> tuple[Any, ...]:
        tasks, *more = unsolved(user, project, *rest)
        email, waiting = user.email.casefold(), project.tasks.filter(is_labeled=False).values("pk")
        kept = waiting.filter(data__kept_until__gt=datetime.now(UTC).isoformat())
        tasks = tasks.exclude(pk__in=waiting.filter(data__not_for=email))
        own = tasks.filter(pk__in=kept.filter(data__kept_for=email))
        return own if own.exists() else tasks.exclude(pk__in=kept), *more

    queue.get_not_solved_tasks_qs = for_this_person
