"""Keeps a project's tasks and Label Studio's in step. Polling here is the record; a webhook only asks for it early."""

import time
from collections.abc import Mapping
from typing import NamedTuple

from ....integration.studio.client import Studio
from ....integration.studio.errors import ProjectMissing, StudioError, StudioUnavailable
from ....integration.studio.records import Screen
from ...store import events, projects, studio_links, task_changes, tasks
from ...store.database import Database
from ...store.projects import Project
from ...store.tasks import Task
from ...wording import counted
from ...workspace import Workspace
from ..work import answers, briefings, recovery
from . import studio_texts

AUDIT_SECONDS = 60  # between comparisons of the open tasks here and there
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 1, 120  # after a failure; it doubles with each
UPDATED_AT_ONCE = 40  # each takes a request, and the next poll waits for them

SCREENS: tuple[Screen, ...] = ("translate", "review")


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
                for screen in SCREENS:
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
        listed = [task for uid in drafts if (task := tasks.by_uid(self._db, project.id, uid))]
        task_changes.outdate(self._db, listed)  # their matches or terms may be why the drafts are new
        shown = {task.uid: studio_texts.shown_draft(project, task, drafts[task.uid]) for task in listed}
        return self._studio.refresh_drafts(self._link(project, "translate"), shown, model)

    def _show(self, project: Project, problem: str) -> None:
        if problem != project.studio_problem:
            projects.update(self._db, project.id, studio_problem=problem)

    def _exchange_on(self, project: Project, screen: Screen) -> None:
        """What is there is read before anything is sent, as a restored workspace does not know all of it."""
        may_send = project.state != "paused" and (
            screen == "review" or (project.state != "new" and project.settings.use_studio)
        )
        if self._stored_link(project, screen) or (
            may_send and _on(screen, tasks.ready_for_studio(self._db, project.id))
        ):
            studio_id = self._link(project, screen)
            self._poll(project, screen, studio_id)
            self._audit(project, screen, studio_id)
            self._withdraw(project, screen, studio_id)
            if may_send:
                self._publish(project, screen, studio_id)
            self._update(project, screen, studio_id)

    def _stored_link(self, project: Project, screen: Screen) -> studio_links.Link | None:
        return studio_links.every(self._db, project.id).get(screen)

    def _link(self, project: Project, screen: Screen) -> int:
        """Found by the project's key at each start, as a stored id may belong to another Label Studio."""
        if studio_id := self._linked.get((project.id, screen)):
            return studio_id
        title = project.name if screen == "translate" else f"{project.name} review"
        studio_id = self._studio.ensure_project(project.key, title, screen, project.source_lang, project.target_lang)
        if self._studio.upgrade_layout(studio_id, screen, project.source_lang, project.target_lang):
            message = (
                f"“{title}” in Label Studio has this release's layout now, without any changes made to the old one."
            )
            events.record(self._db, project.id, "notice", message)
        stored = self._stored_link(project, screen)
        out = _on(screen, tasks.open_in_studio(self._db, project.id))
        gone = self._studio.missing(studio_id, [task.uid for task in out])
        with self._db.write():
            if stored is None or stored.studio_id != studio_id or (out and len(gone) == len(out)):
                studio_links.replace(self._db, project.id, screen, studio_id)
                task_changes.mark_unsent(self._db, out)  # its project is gone, so publish again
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
        cursor = link.cursor if (link := self._stored_link(project, screen)) else None
        changes = self._studio.changes(studio_id, cursor)
        self._recover_unrecorded(project, studio_id, {answer.uid for answer in changes.answers})
        answers.record(self._db, project, [studio_texts.as_typed(self._db, project, each) for each in changes.answers])
        if changes.cursor != cursor:
            studio_links.set_cursor(self._db, project.id, screen, changes.cursor)

    def _recover_unrecorded(self, project: Project, studio_id: int, uids: set[str]) -> None:
        if unknown := [uid for uid in uids if tasks.by_uid(self._db, project.id, uid) is None]:
            found = [studio_texts.as_ordered(project, task) for task in self._studio.published(studio_id, unknown)]
            recovery.recover(self._db, project, found, "studio")

    def _withdraw(self, project: Project, screen: Screen, studio_id: int) -> None:
        if recalled := _on(screen, tasks.recalled(self._db, project.id)):
            gone = self._studio.withdraw(studio_id, [task.uid for task in recalled])
            task_changes.withdraw(self._db, [task for task in recalled if task.uid in gone])

    def _audit(self, project: Project, screen: Screen, studio_id: int) -> None:
        if time.monotonic() - self._audited_at.get(studio_id, -AUDIT_SECONDS) < AUDIT_SECONDS:
            return
        waiting = self._studio.waiting(studio_id)
        self._recover_unrecorded(project, studio_id, waiting)
        out = [task for task in _on(screen, tasks.open_in_studio(self._db, project.id)) if not task.recalled]
        if gone := self._studio.missing(studio_id, {task.uid for task in out} - waiting):
            # Set aside, or the strategy would pick again just what somebody deleted.
            task_changes.mark_skipped(self._db, [task for task in out if task.uid in gone])
            message = f"{counted(len(gone), 'open task')} deleted in Label Studio now count as skipped."
            events.record(self._db, project.id, "notice", message)
        unread = {task.uid for task in out} - waiting - gone
        if unread & self._unread.get(studio_id, set()):
            # Two audits saw it answered and no poll did: Label Studio's clock was set back, behind the cursor.
            studio_links.set_cursor(self._db, project.id, screen, None)
        self._unread[studio_id] = unread
        known = (tasks.by_uid(self._db, project.id, uid) for uid in waiting)
        # An import that timed out can land after its tasks were given up.
        self._studio.withdraw(studio_id, [task.uid for task in known if task and task.state == "withdrawn"])
        self._audited_at[studio_id] = time.monotonic()

    def _publish(self, project: Project, screen: Screen, studio_id: int) -> None:
        if not _on(screen, tasks.ready_for_studio(self._db, project.id)):
            return
        with self._db.write():
            sendable = _on(screen, tasks.ready_for_studio(self._db, project.id))
            task_changes.claim(self._db, sendable, "studio")
        in_order = briefings.in_reading_order(self._db, sendable)
        self._studio.publish(studio_id, studio_texts.outgoing(self._db, project, in_order))
        task_changes.mark_sent(self._db, sendable)

    def _update(self, project: Project, screen: Screen, studio_id: int) -> None:
        outdated = _on(screen, tasks.outdated(self._db, project.id))[:UPDATED_AT_ONCE]
        if shown := [task for task in outdated if task.is_out or task.done]:
            self._studio.update(studio_id, studio_texts.outgoing(self._db, project, shown))
        task_changes.mark_shown(self._db, outdated)


def _on(screen: Screen, listed: list[Task]) -> list[Task]:
    return [task for task in listed if (task.kind == "review") == (screen == "review")]
