"""Ticks every project: polling, the next step, tuning and outgoing events each have a job, so none holds up another."""

import logging
import sqlite3
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from tempfile import TemporaryFile

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from ...integration.hosted.errors import HostedError
from ...integration.studio.errors import StudioError
from .. import clock
from ..environment import Environment
from ..errors import OutOfTokens, explain, is_damage, storage_problem
from ..store import estimates, events, projects, tasks
from ..store.projects import Project
from .advance import advance
from .context import Loop
from .models.champions import is_sound
from .models.suggesting import tune
from .notifying import post_events
from .work import planning, valuing

MOST_FAILURES = 3
STEP_SECONDS = 2
NOTIFY_SECONDS = TUNE_SECONDS = 10
THREADS = 64

logger = logging.getLogger(__name__)


class Scheduler:
    def __init__(self, loop: Loop, environment: Environment) -> None:
        self._loop, self._environment = loop, environment
        self._clock = BackgroundScheduler(executors={"default": ThreadPoolExecutor(THREADS)}, timezone="UTC")
        self._lock = threading.Lock()
        self._running: set[tuple[str, int]] = set()
        self._asked_again: set[tuple[str, int]] = set()
        self._stopped = threading.Event()

    def start(self) -> None:
        projects.clear_progress(self._loop.db)
        poll_seconds = self._environment.riffle_poll_seconds
        for work, seconds in (
            (self._poll, poll_seconds),
            (self._step, STEP_SECONDS),
            (self._notify, NOTIFY_SECONDS),
            (self._tune, TUNE_SECONDS),
        ):
            self._clock.add_job(self._for_each_project, "interval", [work], seconds=seconds, misfire_grace_time=None)
            self._for_each_project(work)
        self._clock.add_job(self._check_disk, "interval", seconds=STEP_SECONDS, misfire_grace_time=None)
        self._clock.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._clock.running:
            self._clock.shutdown(wait=False)

    def poll_soon(self, project: Project) -> None:
        self._soon(self._poll, project.id)

    def _for_each_project(self, work: Callable[[Project], None]) -> None:
        try:
            project_ids = [] if self._loop.workspace.damage else projects.ids(self._loop.db)
        except sqlite3.DatabaseError as error:
            return self._note_storage(error)
        for project_id in project_ids:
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
            if not self._stopped.is_set() and not self._loop.workspace.damage:
                work(projects.by_id(self._loop.db, project_id))
        except Exception as error:  # Not even the failure could be stored.
            self._note_storage(error)
            self._stopped.wait(self._environment.riffle_retry_seconds)
        finally:
            with self._lock:
                self._running.discard(key)
                again = key in self._asked_again
                self._asked_again.discard(key)
        if again and not self._stopped.is_set():
            self._soon(work, project_id)

    def _note_storage(self, error: Exception) -> None:
        """After damage nothing more is ordered or stored, and answers wait in Label Studio."""
        workspace, problem = self._loop.workspace, storage_problem(error)
        logger.error(problem or "A scheduled job failed", exc_info=None if problem else error)
        if problem and is_damage(error):
            workspace.damage = problem
        elif problem:
            workspace.unwritable = problem

    def _check_disk(self) -> None:
        workspace = self._loop.workspace
        if workspace.unwritable:
            with suppress(OSError), TemporaryFile(dir=workspace.home, buffering=0) as probe:
                probe.write(bytes(2**20))
                probe.write(b"\0")  # a short write raises nothing
                workspace.unwritable = ""

    def _poll(self, project: Project) -> None:
        if project.archived_at and not tasks.out(self._loop.db, project.id):
            return
        try:
            if self._loop.channel:
                self._loop.channel.exchange(project)
        except StudioError:
            return  # the channel has put it in the project's status
        except Exception as error:
            if not storage_problem(error):
                problem = f"Its answer could not be used ({type(error).__name__}). The server's log has the details."
                projects.update(self._loop.db, project.id, studio_problem=problem)
            raise

    def _notify(self, project: Project) -> None:
        post_events(self._loop.db, project, self._environment.riffle_notify_url)

    def _tune(self, project: Project) -> None:
        """For requests over HTTP, which do not wait for it. A paused project answers them too."""
        if project.champion_id is None or project.requested or project.progress or project.archived_at:
            return
        loop = replace(self._loop, shows_jobs=False)
        if is_sound(loop, champion := loop.champion(project)):
            try:
                tune(loop, project, champion, retries_refining=False)
                # For the overview. A project that is running estimates its pool when it picks.
                is_picking = project.state == "running" and loop.channel_for(project)
                is_stale = estimates.latest_checkpoint(loop.db, project.id, champion.id) != champion.id
                if is_stale and not is_picking and planning.picks_for_documents(loop.db, project):
                    valuing.estimate_sample(loop, project)
            except InterruptedError:
                return
            except (HostedError, OutOfTokens) as error:
                events.record(loop.db, project.id, "notice", str(error), once=str(error))
                self._stopped.wait(20 * self._environment.riffle_retry_seconds)  # Each try may cost tokens.

    def _step(self, project: Project) -> None:
        if project.state == "failed" or (project.retry_at or "") > clock.now():
            return
        try:
            moved = True
            while moved and not self._stopped.is_set():
                moved = advance(self._loop, project)
                if (project := self._loop.fresh(project)).failures:
                    projects.update(self._loop.db, project.id, failures=0)
        except InterruptedError:
            return
        except Exception as error:
            if is_damage(error):
                raise
            if isinstance(error, OutOfTokens):  # Trying again cannot help.
                return self._note_failure(self._loop.fresh(project), str(error), is_final=True)
            if (cause := explain(error)) is None:
                logger.exception("A step failed", extra={"project": project.name})
            self._note_failure(self._loop.fresh(project), cause or f"A step failed: {error!r:.300}.")

    def _note_failure(self, project: Project, cause: str, *, is_final: bool = False) -> None:
        db, failures = self._loop.db, project.failures + 1
        gives_up = is_final or failures >= MOST_FAILURES
        reason = f"{cause} " + ("Put it right, then resume the project." if gives_up else "Riffle will try again.")
        with db.write():
            retry_at = clock.from_now(seconds=self._environment.riffle_retry_seconds * 4 ** (failures - 1))
            projects.update(db, project.id, failures=failures, retry_at=retry_at, reason=reason)
            if gives_up:
                projects.update(db, project.id, state="failed")
            events.record(db, project.id, "step_failed", reason)
