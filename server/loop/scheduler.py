"""Ticks every project: polling, the next step, and outgoing events each have a job, so that none holds up another."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from ...integration.studio.errors import StudioError
from .. import clock
from ..environment import Environment
from ..errors import USER_ERRORS
from ..store import events, projects
from ..store.projects import Project
from .advance import advance
from .context import Loop
from .notifying import post_events

MOST_FAILURES = 3
RETRY_SECONDS = 30  # times four with each failure
STEP_SECONDS = 2
NOTIFY_SECONDS = 10
THREADS = 64

logger = logging.getLogger(__name__)


class Scheduler:
    def __init__(self, loop: Loop, environment: Environment) -> None:
        self._loop, self._environment = loop, environment
        self._clock = BackgroundScheduler(executors={"default": ThreadPoolExecutor(THREADS)}, timezone="UTC")
        self._lock = threading.Lock()
        self._running: set[tuple[str, int]] = set()
        self._asked_again: set[tuple[str, int]] = set()
        self._stopped = False

    def start(self) -> None:
        self._loop.db.run("UPDATE projects SET progress = NULL")
        poll_seconds = self._environment.riffle_poll_seconds
        for work, seconds in ((self._poll, poll_seconds), (self._step, STEP_SECONDS), (self._notify, NOTIFY_SECONDS)):
            self._clock.add_job(self._for_each_project, "interval", [work], seconds=seconds, misfire_grace_time=None)
            self._for_each_project(work)
        self._clock.start()

    def stop(self) -> None:
        self._stopped = True
        if self._clock.running:
            self._clock.shutdown(wait=False)

    def poll_soon(self, project: Project) -> None:
        self._soon(self._poll, project.id)

    def _for_each_project(self, work: Callable[[Project], None]) -> None:
        for project_id in self._loop.db.column("SELECT id FROM projects"):
            self._soon(work, project_id)

    def _soon(self, work: Callable[[Project], None], project_id: int) -> None:
        """Run it now, or once more after the run that is under way."""
        key = work.__name__, project_id
        with self._lock:
            if key in self._running:
                self._asked_again.add(key)
                return
            self._running.add(key)
        self._clock.add_job(self._run, args=[work, project_id], misfire_grace_time=None)

    def _run(self, work: Callable[[Project], None], project_id: int) -> None:
        key = work.__name__, project_id
        try:
            if not self._stopped:
                work(projects.by_id(self._loop.db, project_id))
        finally:
            with self._lock:
                self._running.discard(key)
                again = key in self._asked_again
                self._asked_again.discard(key)
        if again and not self._stopped:
            self._soon(work, project_id)

    def _poll(self, project: Project) -> None:
        if self._loop.desk:
            with suppress(StudioError):  # the desk has put it in the project's status
                self._loop.desk.exchange(project)

    def _notify(self, project: Project) -> None:
        post_events(self._loop.db, project, self._environment.riffle_notify_url)

    def _step(self, project: Project) -> None:
        if project.state == "failed" or (project.retry_at or "") > clock.now():
            return
        try:
            while not self._stopped and advance(self._loop, project):
                self._loop.db.run("UPDATE projects SET failures = 0 WHERE id = :id AND failures", id=project.id)
        except InterruptedError:
            return
        except Exception as error:
            if not isinstance(error, USER_ERRORS):
                logger.exception("%s: a step failed", project.name)
            self._note_failure(self._loop.fresh(project), str(error) or type(error).__name__)

    def _note_failure(self, project: Project, cause: str) -> None:
        db, failures = self._loop.db, project.failures + 1
        gives_up = failures >= MOST_FAILURES
        reason = f"{cause} " + ("Put it right, then resume the project." if gives_up else "Riffle will try again.")
        logger.error("%s: %s", project.name, reason)
        with db.write():
            retry_at = clock.from_now(seconds=RETRY_SECONDS * 4 ** (failures - 1))
            db.change("projects", project.id, failures=failures, retry_at=retry_at, reason=reason)
            if gives_up:
                db.change("projects", project.id, state="failed")
            events.record(db, project.id, "job_failed", reason)
