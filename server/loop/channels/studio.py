"""Keeps a project's tasks and Label Studio's in step. Polling here is the record; a webhook only asks for it early."""

import time
from collections.abc import Mapping
from typing import NamedTuple

from ....integration.studio.client import Studio
from ....integration.studio.errors import ProjectMissing, StudioError, StudioUnavailable
from ....integration.studio.records import OutgoingTask, Screen
from ...store import events, projects, segments, tasks, terms
from ...store.database import Database, Row
from ...store.projects import Project
from ...store.tasks import OUT
from ...translation.terms import Glossary
from ...wording import counted
from ...workspace import Workspace
from ..work import answers, recovery
from ..work.drafts import model_name

AUDIT_SECONDS = 60  # between comparisons of the open tasks here and there
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 1, 120  # after a failure; it doubles with each

_ON_SCREEN: dict[Screen, str] = {"translate": "kind != 'review'", "review": "kind = 'review'"}
_SENDABLE = """state = 'new' AND NOT recalled AND coalesce(channel, 'studio') = 'studio'
    AND batch_id NOT IN (SELECT id FROM batches WHERE held)"""


def webhook_path(project: Project) -> str:
    return f"/hooks/studio/{project.key}"


class _Outage(NamedTuple):
    problem: str
    pause: float
    until: float


class StudioChannel:
    shows_drafts = True
    references: Mapping[str, str] | None = None

    def __init__(self, workspace: Workspace, studio: Studio, riffle_url: str | None) -> None:
        self._workspace, self._studio, self._riffle_url = workspace, studio, riffle_url
        self._linked: dict[tuple[int, Screen], int] = {}
        self._audited_at: dict[int, float] = {}
        self._unread: dict[int, set[str]] = {}
        self._outages: dict[int, _Outage] = {}

    @property
    def _db(self) -> Database:
        return self._workspace.db

    def exchange(self, project: Project) -> None:
        with self._workspace.lock(f"channel-{project.id}"):
            outage = self._outages.get(project.id)
            if outage and time.monotonic() < outage.until:
                raise StudioUnavailable(outage.problem)
            project = projects.by_id(self._db, project.id)
            try:
                for screen in _ON_SCREEN:
                    try:
                        self._exchange_on(project, screen)
                    except ProjectMissing:
                        self._linked.pop((project.id, screen), None)
                        self._exchange_on(project, screen)
            except StudioError as error:
                pause = min(2 * outage.pause, LONGEST_PAUSE_SECONDS) if outage else FIRST_PAUSE_SECONDS
                self._outages[project.id] = _Outage(str(error), pause, time.monotonic() + max(pause, error.retry_after))
                self._show(project, str(error))
                raise
            self._outages.pop(project.id, None)
            self._show(project, "")

    def refresh_drafts(self, project: Project, drafts: Mapping[str, str], model: str) -> set[str]:
        return self._studio.refresh_drafts(self._link(project, "translate"), drafts, model)

    def _show(self, project: Project, problem: str) -> None:
        if problem != project.studio_problem:
            self._db.change("projects", project.id, studio_problem=problem)

    def _exchange_on(self, project: Project, screen: Screen) -> None:
        """What is there is read before anything is sent, as a restored workspace does not know all of it."""
        may_send = project.state != "paused" and (
            screen == "review" or (project.state != "new" and project.settings.use_studio)
        )
        if self._stored_link(project, screen) or (may_send and self._tasks(project, screen, _SENDABLE)):
            studio_id = self._link(project, screen)
            self._poll(project, screen, studio_id)
            self._audit(project, screen, studio_id)
            self._withdraw(project, screen, studio_id)
            if may_send:
                self._publish(project, screen, studio_id)

    def _tasks(self, project: Project, screen: Screen, condition: str) -> list[Row]:
        return tasks.where(self._db, project.id, f"{_ON_SCREEN[screen]} AND {condition}")

    def _stored_link(self, project: Project, screen: Screen) -> Row | None:
        sql = "SELECT * FROM studio_links WHERE project_id = :project AND screen = :screen"
        return self._db.row(sql, project=project.id, screen=screen)

    def _link(self, project: Project, screen: Screen) -> int:
        """Found by the project's key at each start, as a stored id may belong to another Label Studio."""
        if studio_id := self._linked.get((project.id, screen)):
            return studio_id
        title = project.name if screen == "translate" else f"{project.name} review"
        studio_id = self._studio.ensure_project(project.key, title, screen, project.source_lang, project.target_lang)
        stored = self._stored_link(project, screen)
        out = self._tasks(project, screen, "state = 'open' AND channel = 'studio'")
        gone = self._studio.missing(studio_id, [task["uid"] for task in out])
        with self._db.write():
            if stored is None or stored["studio_id"] != studio_id or (out and len(gone) == len(out)):
                link = {"project_id": project.id, "screen": screen, "studio_id": studio_id, "cursor": None}
                self._db.table("studio_links").insert(link, replace=True)
                tasks.change(self._db, out, "state = 'open'", state="new")  # its project is gone, so publish again
        self._register_webhook(project, studio_id)
        self._linked[project.id, screen] = studio_id
        return studio_id

    def _register_webhook(self, project: Project, studio_id: int) -> None:
        if self._riffle_url is None:
            return
        try:
            self._studio.ensure_webhook(studio_id, self._riffle_url + webhook_path(project), project.webhook_secret)
        except StudioUnavailable:
            raise
        except StudioError as error:
            events.record(self._db, project.id, "notice", f"Answers come by polling alone. {error}", once="webhook")

    def _poll(self, project: Project, screen: Screen, studio_id: int) -> None:
        cursor = (self._stored_link(project, screen) or {}).get("cursor")
        changes = self._studio.changes(studio_id, cursor)
        self._take_back_strays(project, studio_id, {answer.uid for answer in changes.answers})
        answers.record(self._db, project, changes.answers)
        if changes.cursor != cursor:
            self._db.table("studio_links").update((project.id, screen), {"cursor": changes.cursor})

    def _take_back_strays(self, project: Project, studio_id: int, uids: set[str]) -> None:
        if unknown := [uid for uid in uids if tasks.by_uid(self._db, project.id, uid) is None]:
            recovery.take_back(self._db, project, self._studio.published(studio_id, unknown), "studio")

    def _withdraw(self, project: Project, screen: Screen, studio_id: int) -> None:
        if recalled := self._tasks(project, screen, f"{OUT} AND recalled"):
            gone = self._studio.withdraw(studio_id, [task["uid"] for task in recalled])
            tasks.change(self._db, [task for task in recalled if task["uid"] in gone], OUT, state="withdrawn")

    def _audit(self, project: Project, screen: Screen, studio_id: int) -> None:
        if time.monotonic() - self._audited_at.get(studio_id, -AUDIT_SECONDS) < AUDIT_SECONDS:
            return
        waiting = self._studio.waiting(studio_id)
        self._take_back_strays(project, studio_id, waiting)
        out = self._tasks(project, screen, "state = 'open' AND channel = 'studio' AND NOT recalled")
        if gone := self._studio.missing(studio_id, {task["uid"] for task in out} - waiting):
            # Set aside, or the strategy would pick again just what somebody deleted.
            tasks.change(self._db, [task for task in out if task["uid"] in gone], OUT, state="skipped")
            message = f"{counted(len(gone), 'open task')} deleted in Label Studio now count as skipped."
            events.record(self._db, project.id, "notice", message)
        unread = {task["uid"] for task in out} - waiting - gone
        if unread & self._unread.get(studio_id, set()):
            # Two audits saw it answered and no poll did: Label Studio's clock was set back, behind the cursor.
            self._db.table("studio_links").update((project.id, screen), {"cursor": None})
        self._unread[studio_id] = unread
        known = (tasks.by_uid(self._db, project.id, uid) for uid in waiting)
        # An import that timed out can land after its tasks were given up.
        self._studio.withdraw(studio_id, [task["uid"] for task in known if task and task["state"] == "withdrawn"])
        self._audited_at[studio_id] = time.monotonic()

    def _publish(self, project: Project, screen: Screen, studio_id: int) -> None:
        if not self._tasks(project, screen, _SENDABLE):
            return
        with self._db.write():
            sendable = self._tasks(project, screen, _SENDABLE)
            tasks.change(self._db, sendable, channel="studio")
        glossary = terms.glossary(self._db, project)
        self._studio.publish(studio_id, [self._outgoing(task, glossary) for task in sendable])
        tasks.change(self._db, sendable, "state = 'new'", state="open")

    def _outgoing(self, task: Row, glossary: Glossary) -> OutgoingTask:
        return OutgoingTask(
            task["uid"],
            task["source"],
            task["draft"],
            model=model_name(task["draft_checkpoint_id"]),
            context=segments.context(self._db, task["segment_id"]),
            terms=terms.hints(glossary, task["source"]),
            comment=task["comment"],
        )
