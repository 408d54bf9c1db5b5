"""Whether a round has enough of its batch in to train."""

from dataclasses import dataclass
from datetime import datetime

from .. import clock
from ..settings.windows import next_opening
from ..store import events
from ..store.database import Database
from ..store.projects import Project
from ..store.rounds import Round
from ..store.tasks import OUT
from .context import Waiting


@dataclass(frozen=True)
class BatchProgress:
    tasks: int
    done: int
    last_answer_at: str | None


def batch_progress(db: Database, project: Project, round_id: int) -> BatchProgress:
    """Sheets can be away for weeks, so a round waits for them only if it has no other tasks."""
    groups = db.rows(
        f"""SELECT count(*) AS tasks, max(answered_at) AS last_answer_at,
        sum(NOT ({OUT}) AND NOT (:reviewed AND EXISTS (
            SELECT 1 FROM tasks r WHERE r.segment_id = k.segment_id AND r.kind = 'review' AND r.{OUT}
        ))) AS done
        FROM tasks k WHERE round_id = :round AND state != 'withdrawn'
        GROUP BY channel IS 'sheet' AND role = 'labeled' ORDER BY channel IS 'sheet' AND role = 'labeled'""",
        round=round_id,
        reviewed=project.settings.reviewed_only,
    )
    return BatchProgress(**groups[0]) if groups else BatchProgress(0, 0, None)


def await_batch(db: Database, project: Project, round: Round) -> None:
    settings, batch = project.settings, batch_progress(db, project, round.id)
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
