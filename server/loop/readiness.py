"""Whether a round has enough of its batch in to train."""

from datetime import datetime

from .. import clock
from ..settings.windows import next_opening
from ..store import events, tasks
from ..store.database import Database
from ..store.projects import Project
from ..store.rounds import Round
from ..store.tasks import RoundProgress
from .context import Waiting


def batch_progress(db: Database, project: Project, round: Round) -> RoundProgress:
    return tasks.round_progress(db, round.id, with_reviews=project.settings.reviewed_only)


def await_batch(db: Database, project: Project, round: Round) -> None:
    settings, batch = project.settings, batch_progress(db, project, round)
    published_at = round.published_at or clock.now()
    waited = published_at <= clock.from_now(hours=-settings.ready_wait_hours)
    if batch.done == batch.tasks or (waited and batch.done / batch.tasks >= settings.ready_share):
        return
    arrived = f"{batch.done} of {batch.tasks} tasks are in"
    last_sign = max(published_at, batch.last_answer_at or "")
    if last_sign <= clock.from_now(hours=-settings.stall_hours):
        message = f"Round {round.number} has had no answer for {settings.stall_hours:g} hours: {arrived}."
        events.record(db, project.id, "round_stalled", message, once=f"stalled {round.id} {last_sign}")
    raise Waiting(f"Waiting for translators: {arrived}.")


def await_window(project: Project) -> None:
    window = project.settings.train_window
    if window and (opening := next_opening(window, datetime.now())):
        raise Waiting(f"Waiting for the training window, which opens at {opening:%Y-%m-%d %H:%M}.")
