"""Everything that Riffle asks of Label Studio. Each call is safe to repeat, and knows a task by its uid alone."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from . import projects
from .connection import URL_FIX, Connection, Refused
from .errors import StudioError
from .polling import read_changes
from .records import Changes, OutgoingTask, Screen
from .screens import MODEL_VERSION, SOURCE_KEY, SURROUNDINGS, draft_result, read_result, task_data, task_payload
from .tasks import UNANSWERED, UNTOUCHED, ProjectTasks, Task, chunks, uid_of

AT_WORK = timedelta(minutes=30)  # someone seen this recently may have a task on their screen


def project_path(project_id: int) -> str:
    """The project's page, to be put after Label Studio's address."""
    return f"/projects/{project_id}/data"


class Studio:
    """`api_key` is a personal access token or a legacy token. Every failure is a StudioError."""

    def __init__(self, url: str, api_key: str) -> None:
        self._connection = Connection(url, api_key)
        self.url = self._connection.url
        self._emails: dict[int | None, str] = {None: "unknown"}
        self._publishing = threading.Lock()

    def check(self) -> None:
        """Raise unless the address is a Label Studio that accepts the token."""
        try:
            known = getattr(self._connection.call(lambda sdk: sdk.users.whoami()), "email", None)
        except (Refused, TypeError, ValueError):  # the last two are the SDK meeting another program's JSON
            known = None
        if not known:
            raise StudioError(f"{self.url} does not answer as Label Studio does. {URL_FIX}")

    def invite_url(self) -> str:
        """Where a new translator signs up."""
        invite = self._connection.call(lambda sdk: sdk.organizations.invites.get_invite_link())
        return f"{self.url}{invite.invite_url}"

    def ensure_project(self, key: str, title: str, screen: Screen, source_lang: str, target_lang: str) -> int:
        """The id of the project for this key and screen, created if there is none."""
        return projects.ensure_project(self._connection, key, title, screen, source_lang, target_lang)

    def upgrade_layout(self, project_id: int, screen: Screen, source_lang: str, target_lang: str) -> bool:
        """Replace a layout that another release made. False if it is this one's, however people have changed it."""
        return projects.upgrade_layout(self._connection, project_id, screen, source_lang, target_lang)

    def ensure_webhook(self, project_id: int, url: str, secret: str) -> None:
        """Have each answer, edit or deleted task POST `{"action": ...}` to `url`, with the secret in a header."""
        projects.ensure_webhook(self._connection, project_id, url, secret)

    def publish(self, project_id: int, tasks: Sequence[OutgoingTask]) -> None:
        """Add the tasks whose uids are not there yet, in order."""
        with self._publishing:
            for chunk in chunks(list({task.uid: task for task in tasks}.values())):
                self._publish_chunk(project_id, chunk)

    def changes(self, project_id: int, cursor: str | None) -> Changes:
        """Answers since `cursor`, or all of them. An answer can come again unchanged."""
        return read_changes(self._tasks(project_id), cursor, self._email_of)

    def missing(self, project_id: int, uids: Iterable[str]) -> set[str]:
        """Those of `uids` that have no task."""
        wanted = set(uids)
        return wanted - {uid_of(task) for task in self._tasks(project_id).with_uids(wanted)}

    def waiting(self, project_id: int) -> set[str]:
        """The uids of the unanswered tasks. Unanswered copies of a task are deleted on the way."""
        uids = {uid for task in self._tasks(project_id).matching(UNANSWERED) if (uid := uid_of(task))}
        with self._publishing:
            self._drop_copies(project_id, sorted(uids))
        return uids

    def published(self, project_id: int, uids: Iterable[str]) -> list[OutgoingTask]:
        """The tasks with their sources and drafts, as far as they can be read back."""
        found = []
        for task in self._tasks(project_id).with_uids(uids, fields=["predictions"]):
            drafts = (read_result(dict(each)["result"], skipped=False)[1] for each in task["predictions"])
            if isinstance(source := task["data"].get(SOURCE_KEY), str):
                found.append(OutgoingTask(task["data"]["uid"], source, next(drafts, None)))
        return found

    def call_back(self, url: str) -> None:
        """Have Label Studio send one webhook to `url`, from a project that is deleted again."""
        projects.call_back(self._connection, url)

    def update(self, project_id: int, tasks: Sequence[OutgoingTask]) -> None:
        """Bring up to date what the tasks show, and the drafts of those that have no answer."""
        wanted, on_screen = {task.uid: task for task in tasks}, self._maybe_on_screen(project_id)
        for task in self._tasks(project_id).with_uids(wanted, fields=["predictions", "is_labeled"]):
            new = wanted[task["data"]["uid"]]
            data = task["data"] | task_data(new)
            changed = {key for key in data if data[key] != task["data"].get(key)}
            # Label Studio saves the whole task, which could mark one that is being submitted as unanswered again.
            if changed and not (task["id"] in on_screen and changed <= set(SURROUNDINGS)):
                self._change(lambda sdk, task=task, data=data: sdk.tasks.update(str(task["id"]), data=data))
            if new.draft and not task["is_labeled"]:
                self._set_draft(task, new.draft, new.model)

    def refresh_drafts(self, project_id: int, drafts: Mapping[str, str], model: str) -> set[str]:
        """Replace the drafts of tasks that nobody has opened, and return their uids."""
        if not drafts:
            return set()
        refreshed: set[str] = set()
        for uids in chunks(list(drafts)):
            on_screen = self._maybe_on_screen(project_id)
            for task in self._tasks(project_id).with_uids(uids, UNTOUCHED, ["predictions"]):
                uid = task["data"]["uid"]
                if task["id"] not in on_screen and drafts[uid] and self._set_draft(task, drafts[uid], model):
                    refreshed.add(uid)
        if refreshed:
            projects.ensure_prefill(self._connection, project_id)
        return refreshed

    def withdraw(self, project_id: int, uids: Iterable[str]) -> set[str]:
        """Delete tasks that hold no answer and no unsent work. Return the uids that are now gone."""
        wanted = set(uids)
        tasks = self._tasks(project_id)
        tasks.delete_untouched(tasks.with_uids(wanted, UNTOUCHED))
        return self.missing(project_id, wanted)

    def _tasks(self, project_id: int) -> ProjectTasks:
        return ProjectTasks(self._connection, project_id)

    def _publish_chunk(self, project_id: int, chunk: Sequence[OutgoingTask]) -> None:
        uids = [task.uid for task in chunk]
        absent = self.missing(project_id, uids)
        if payload := [task_payload(task) for task in chunk if task.uid in absent]:
            self._connection.call(lambda sdk: sdk.projects.import_tasks(project_id, request=payload), project_id)  # pyright: ignore[reportArgumentType]
        if any(task.draft for task in chunk):
            projects.ensure_prefill(self._connection, project_id)
        self._drop_copies(project_id, uids)

    def _drop_copies(self, project_id: int, uids: Sequence[str]) -> None:
        """An import that timed out can still land, after its repeat has looked for it."""
        tasks = self._tasks(project_id)
        copies: defaultdict[str | None, list[Task]] = defaultdict(list)
        for task in tasks.with_uids(uids, fields=["is_labeled"]):
            copies[uid_of(task)].append(task)
        ranked = (sorted(same, key=lambda task: not task["is_labeled"]) for same in copies.values())
        tasks.delete_untouched([task for same in ranked for task in same[1:]])

    def _maybe_on_screen(self, project_id: int) -> set[int]:
        """The API does not say which tasks are open. They are handed out in order, so take one for each person."""
        users = self._connection.call(lambda sdk: sdk.users.list())
        people = sum(datetime.now(UTC) - user.last_activity < AT_WORK for user in users if user.last_activity)
        return {task["id"] for task in self._tasks(project_id).first(people, UNANSWERED)[0]} if people else set()

    def _set_draft(self, task: Task, draft: str, model: str) -> bool:
        result = draft_result(draft, model)
        ours = [each for each in map(dict, task["predictions"]) if each["model_version"] == MODEL_VERSION]
        if not ours:
            return self._change(
                lambda sdk: sdk.predictions.create(task=task["id"], result=result, model_version=MODEL_VERSION)
            )
        is_same = read_result(ours[0]["result"], skipped=False)[1] == draft
        return is_same or self._change(lambda sdk: sdk.predictions.update(ours[0]["id"], result=result))

    def _change(self, request: Callable[[Any], object]) -> bool:
        try:
            self._connection.call(request)
        except Refused as error:
            if error.status == 404:  # deleted a moment ago
                return False
            raise
        return True

    def _email_of(self, user_id: int | None) -> str:
        if user_id not in self._emails:
            users = self._connection.call(lambda sdk: sdk.users.list())
            self._emails.update({user.id: user.email for user in users if user.email})
        return self._emails.setdefault(user_id, f"user-{user_id}")
