"""Makes tasks and moves them along. A change passes over a task that has left the state which it starts from."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, fields
from typing import Any

from .. import clock
from . import settling
from .database import LISTED, Database, listed
from .tasks import OUT, Channel, Kind, Role, State, Task, by_ids


@dataclass(frozen=True)
class NewTask:
    uid: str
    segment_id: int
    kind: Kind
    role: Role
    words: int
    price: int | None
    state: State = "new"
    round_id: int | None = None
    channel: Channel | None = None
    expires_at: str | None = None
    rank: int | None = None
    score: float | None = None
    draft: str | None = None
    draft_checkpoint_id: int | None = None
    comment: str = ""
    reviews_id: int | None = None


def add(db: Database, project_id: int, batch_id: int, new: Sequence[NewTask]) -> None:
    columns = ["project_id", "batch_id", "created_at", *(field.name for field in fields(NewTask))]
    with db.write():
        db.add_many("tasks", columns, ((project_id, batch_id, clock.now(), *astuple(task)) for task in new))
        settling.settle(db, [task.segment_id for task in new])


def _change(db: Database, tasks: Iterable[Task], only_if: str = "1", **values: Any) -> None:
    if not (tasks := list(tasks)):
        return
    with db.write():
        db.run(
            f"""UPDATE tasks SET {", ".join(f"{name} = :{name}" for name in values)}
            WHERE id IN {LISTED} AND {only_if}""",
            listed=listed(task.id for task in tasks),
            **values,
        )
        if "state" in values:
            settling.settle(db, [task.segment_id for task in tasks])


def claim(db: Database, tasks: Iterable[Task], channel: Channel | None, expires_at: str | None = None) -> None:
    """Give tasks to a channel before they are sent, so that no other sends them. None gives them up again."""
    _change(db, tasks, channel=channel, expires_at=expires_at)


def mark_sent(db: Database, tasks: Iterable[Task]) -> None:
    _change(db, tasks, "state = 'new'", state="open")


def mark_unsent(db: Database, tasks: Iterable[Task]) -> None:
    _change(db, tasks, "state = 'open'", state="new")


def mark_skipped(db: Database, tasks: Iterable[Task]) -> None:
    _change(db, tasks, OUT, state="skipped")


def withdraw(db: Database, tasks: Iterable[Task]) -> None:
    _change(db, tasks, OUT, state="withdrawn")


def close(db: Database, task: Task, state: State, translator: str, seconds: float | None, *, paid: bool) -> None:
    done = {"translator": translator, "seconds": seconds, "answered_at": clock.now()}
    _change(db, [task], state=state, paid=paid, recalled=False, **done)


def change_outcome(db: Database, task: Task, state: State) -> None:
    """For a task that was closed before. Who did it, and their pay, stay."""
    _change(db, [task], state=state)


def move_to_round(db: Database, tasks: Iterable[Task], round_id: int | None) -> None:
    _change(db, tasks, round_id=round_id)


def set_price(db: Database, task: Task, price: int) -> None:
    _change(db, [task], price=price)


def set_draft(db: Database, task: Task, draft: str, *, even_if_sent: bool) -> None:
    _change(db, [task], "1" if even_if_sent else "channel IS NULL", draft=draft)


def mark_drafted(db: Database, tasks: Iterable[Task], checkpoint_id: int) -> None:
    _change(db, tasks, draft_checkpoint_id=checkpoint_id)


def recall(db: Database, tasks: Iterable[Task]) -> None:
    """Take back unanswered tasks. One in Label Studio stays out until it is known to be gone from there."""
    tasks = [task for task in tasks if task.is_out]
    with db.write():
        _change(db, tasks, f"{OUT} AND channel IS 'studio'", recalled=True)
        _change(db, tasks, f"{OUT} AND channel IS NOT 'studio'", state="withdrawn")


def _out_where(db: Database, project_id: int, condition: str, **parameters: Any) -> list[Task]:
    sql = f"SELECT id FROM tasks WHERE project_id = :project AND {OUT} AND ({condition})"
    ids = db.column(sql, project=project_id, **parameters)
    return by_ids(db, project_id, ids) if ids else []


def recall_reserve(db: Database, project_id: int) -> None:
    """Take back what was picked for a round that will not come."""
    unused = "batch_id IN (SELECT id FROM batches WHERE purpose = 'reserve') AND round_id IS NULL"
    recall(db, _out_where(db, project_id, unused))


def recall_needless(db: Database, project_id: int) -> None:
    """Take back the tasks whose segment has left the project or its role, or got a translation elsewhere."""
    needless = """EXISTS (SELECT 1 FROM segments s WHERE s.id = segment_id AND (
            s.role IS NOT replace(tasks.role, 'labeled', 'pool')
            OR (tasks.kind = 'translate' AND NOT EXISTS (
                SELECT 1 FROM units JOIN imports i ON i.id = import_id
                WHERE units.segment_id = s.id AND i.state = 'active' AND i.role != 'memory'
            ) AND batch_id NOT IN (SELECT id FROM batches WHERE purpose = 'recovered'))
            OR (tasks.kind = 'translate' AND s.state = 'translated')
        )) OR (kind = 'review' AND NOT EXISTS (
            SELECT 1 FROM standing_translations t
            WHERE t.id = reviews_id AND t.status IN ('accepted', 'suspect') AND NOT t.reviewed
        ))"""
    recall(db, _out_where(db, project_id, needless))


def expire(db: Database, project_id: int) -> None:
    """Return to the pool the rows of sheets that did not come back in time."""
    withdraw(db, _out_where(db, project_id, "expires_at <= :now", now=clock.now()))


def is_new_answer(db: Database, task: Task, answer_id: str, fingerprint: str) -> bool:
    """Note the form in which an answer was seen. False if it was last seen in the same form."""
    return bool(
        db.run(
            """INSERT INTO answers (task_id, answer_id, fingerprint) VALUES (:task, :answer, :seen)
            ON CONFLICT DO UPDATE SET fingerprint = :seen WHERE fingerprint != :seen""",
            task=task.id,
            answer=answer_id,
            seen=fingerprint,
        )
    )
