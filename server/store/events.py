"""What happened in a project. The same table is the outbox of the outgoing webhook."""

import logging
from dataclasses import dataclass
from typing import Literal

from .. import clock
from .database import Database
from .paging import Page, Paging, page_of_rows

Kind = Literal[
    "batch_ready", "round_stalled", "new_champion", "budget_low", "step_failed", "overused_word", "finished", "notice"
]

logger = logging.getLogger(__name__)


_EVENTS = "SELECT id, kind, message, created_at FROM events WHERE project_id = :project"


@dataclass(frozen=True)
class Event:
    id: int
    kind: Kind
    message: str
    created_at: str


def record(db: Database, project_id: int, kind: Kind, message: str, once: str | None = None) -> None:
    with db.write(dispensable=kind == "notice"):  # a job that only reads can have something to say too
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


def was_recorded(db: Database, project_id: int, once: str) -> bool:
    return db.first(Event, f"{_EVENTS} AND once = :once", project=project_id, once=once) is not None


def latest(db: Database, project_id: int) -> Event | None:
    return db.first(Event, f"{_EVENTS} ORDER BY id DESC", project=project_id)


def since(db: Database, project_id: int, last_seen: Event | None) -> list[Event]:
    return db.all(
        Event, f"{_EVENTS} AND id > :seen ORDER BY id", project=project_id, seen=last_seen.id if last_seen else 0
    )


def unposted(db: Database, project_id: int) -> list[Event]:
    return db.all(Event, f"{_EVENTS} AND NOT posted ORDER BY id", project=project_id)


def mark_posted(db: Database, event: Event) -> None:
    db.change("events", event.id, posted=True)


def page(db: Database, project_id: int, paging: Paging | None) -> Page[Event]:
    return page_of_rows(db, paging, Event, f"{_EVENTS} ORDER BY id DESC", project=project_id)
