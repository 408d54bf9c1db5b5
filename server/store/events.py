"""What happened in a project. The same table is the outbox of the outgoing webhook."""

import logging
from typing import Literal

from .. import clock
from .database import Database

Kind = Literal[
    "batch_ready", "round_stalled", "new_champion", "budget_low", "step_failed", "overused_word", "finished", "notice"
]

logger = logging.getLogger(__name__)


def record(db: Database, project_id: int, kind: Kind, message: str, once: str | None = None) -> None:
    is_new = db.run(
        """INSERT OR IGNORE INTO events (project_id, kind, message, once, posted, created_at)
        VALUES (:project, :kind, :message, :once, :kind = 'notice', :now)""",
        project=project_id,
        kind=kind,
        message=message,
        once=once,
        now=clock.now(),
    )
    if is_new:
        facts = {"project": db.value("SELECT name FROM projects WHERE id = :id", id=project_id), "kind": kind}
        logger.log(logging.ERROR if kind == "step_failed" else logging.INFO, "%s", message, extra=facts)
