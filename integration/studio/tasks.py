"""Finding and deleting a project's tasks, through the Data Manager's filters."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from .connection import Connection

T = TypeVar("T")
Task = dict[str, Any]
Filter = dict[str, Any]

PAGE_SIZE = 250
CHUNK_SIZE = 100  # so many uids fit the URL that a proxy allows, and so many tasks import without holding up a submit


def where(column: str, operator: str, value: object, kind: str = "Number") -> Filter:
    return {"filter": f"filter:tasks:{column}", "operator": operator, "type": kind, "value": value}


ANSWERED = [where("annotators", "empty", False, "List")]
UNANSWERED = [where("total_annotations", "equal", 0), where("cancelled_annotations", "equal", 0)]
UNTOUCHED = [*UNANSWERED, where("draft_exists", "equal", False, "Boolean")]  # Label Studio's "draft" is unsent work


def chunks(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + CHUNK_SIZE] for start in range(0, len(items), CHUNK_SIZE))


def uid_of(task: Task) -> str | None:
    """None for a task that someone added by hand."""
    uid = task["data"].get("uid")
    return uid if isinstance(uid, str) else None


@dataclass(frozen=True)
class ProjectTasks:
    connection: Connection
    project_id: int

    def matching(self, filters: Sequence[Filter], fields: Sequence[str] = ()) -> Iterator[Task]:
        """Tasks in queue order. Pages follow the last id, as numbered pages shift while people work."""
        last_id = 0
        while True:
            page, total = self.first(PAGE_SIZE, [*filters, where("id", "greater", last_id)], fields)
            yield from {task["id"]: task for task in page}.values()  # a filter on answers gives a row for each
            if not page or len(page) >= total:
                return
            last_id = page[-1]["id"]

    def with_uids(self, uids: Iterable[str], filters: Sequence[Filter] = (), fields: Sequence[str] = ()) -> list[Task]:
        return [
            task for chunk in chunks(sorted(set(uids))) for task in self.matching([_uid_in(chunk), *filters], fields)
        ]

    def first(self, count: int, filters: Sequence[Filter], fields: Sequence[str] = ()) -> tuple[list[Task], int]:
        """Up to `count` tasks, and how many match."""
        query = json.dumps({"filters": {"conjunction": "and", "items": filters}}, separators=(",", ":"))
        response = self.connection.call(
            lambda sdk: sdk.tasks.list(
                project=self.project_id,
                query=query.replace("%", r"\u0025"),  # the server unquotes it twice
                page_size=count,
                fields="all" if {"annotations", "predictions"} & set(fields) else "task_only",
                include=",".join(["id", "data", *fields]),
                resolve_uri=False,
            ),
            self.project_id,
        )
        return [dict(task) for task in response.items or []], response.response.total

    def delete_untouched(self, tasks: Sequence[Task]) -> None:
        """The server checks each task again as it deletes: it may have been answered, or its id reused, since."""
        for chunk in chunks(tasks):  # never empty, which would select the whole project
            self._delete(chunk)

    def _delete(self, tasks: Sequence[Task]) -> None:
        filters: Any = {"conjunction": "and", "items": [_uid_in([task["data"]["uid"] for task in tasks]), *UNTOUCHED]}
        selected: Any = {"all": False, "included": [task["id"] for task in tasks]}
        self.connection.call(
            lambda sdk: sdk.actions.create(
                id="delete_tasks", project=self.project_id, filters=filters, selected_items=selected
            ),
            self.project_id,
        )


def _uid_in(uids: Sequence[str]) -> Filter:
    return where("data.uid", "in_list", list(uids), "String")
