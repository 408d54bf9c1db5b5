"""Makes tasks and moves them along. A change passes over a task that has left the state which it starts from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal

from .. import clock
from . import settling, surroundings
from .database import LISTED, Database, listed
from .rates import Rate, Work
from .tasks import OUT, Channel, Kind, Role, State, Task


@dataclass(frozen=True)
class NewTask:
    uid: str
    segment_id: int
    kind: Kind
    role: Role
    words: int
    price: int | None
    usual_rate: Rate | None
    rate_share: float = 1.0
    redoes_id: int | None = None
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
    returned_in: int | None = None


def add(db: Database, project_id: int, batch_id: int, new: Sequence[NewTask]) -> None:
    plain = [field.name for field in fields(NewTask) if field.name != "usual_rate"]
    columns = ["project_id", "batch_id", "created_at", "usual_per_word", "usual_per_sentence", *plain]
    rows = (
        (
            project_id,
            batch_id,
            clock.now(),
            *(task.usual_rate or (None, None)),
            *(getattr(task, name) for name in plain),
        )
        for task in new
    )
    with db.write():
        db.add_many("tasks", columns, rows)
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


def claim(db: Database, tasks: Iterable[Task], channel: Channel) -> None:
    """Give tasks to a channel before they are sent, so that no other sends them."""
    _change(db, tasks, channel=channel)


def put_in_sheet(db: Database, tasks: Sequence[Task], batch_id: int, expires_at: str) -> None:
    """Send tasks as one batch, whichever they were ordered in."""
    with db.write():
        db.run(
            f"UPDATE tasks SET ordered_in = batch_id, batch_id = :batch WHERE id IN {LISTED} AND batch_id != :batch",
            listed=listed(task.id for task in tasks),
            batch=batch_id,
        )
        _change(db, tasks, state="open", channel="sheet", expires_at=expires_at)


def set_expiry(db: Database, tasks: Iterable[Task], expires_at: str) -> None:
    _change(db, tasks, expires_at=expires_at)


def end_sheets(db: Database, project_id: int) -> None:
    """The rows that are done expire too, or their links would stay open and an undo would put them out again."""
    sql = "UPDATE tasks SET expires_at = :now WHERE project_id = :project AND expires_at > :now"
    db.run(sql, project=project_id, now=clock.now())


def mark_sent(db: Database, tasks: Iterable[Task]) -> None:
    _change(db, tasks, "state = 'new'", state="open")


def mark_unsent(db: Database, tasks: Iterable[Task]) -> None:
    _change(db, tasks, "state = 'open'", state="new")


def mark_skipped(db: Database, tasks: Iterable[Task]) -> None:
    _change(db, tasks, OUT, state="skipped")


def withdraw(db: Database, tasks: Iterable[Task]) -> None:
    _change(db, tasks, OUT, state="withdrawn")


def mark_recalled(db: Database, tasks: Iterable[Task]) -> None:
    """They stay out until they are known to be gone from Label Studio."""
    _change(db, tasks, OUT, recalled=True)


def reopen(db: Database, task: Task, price: int | None, redone: Task | None) -> None:
    _change(db, [task], "state = 'withdrawn'", state="open", price=price, redoes_id=redone.id if redone else None)


def close(db: Database, task: Task, state: State, translator: str, seconds: float | None) -> None:
    """For an answer that earns nothing, such as a skip."""
    _change(db, [task], state=state, recalled=False, translator=translator, seconds=seconds, answered_at=clock.now())


def mark_done(db: Database, task: Task, translator: str, seconds: float | None, sheet_import_id: int | None) -> None:
    """It is unpaid until `set_pay` says otherwise."""
    answer = {"translator": translator, "seconds": seconds, "answered_at": clock.now()}
    _change(
        db, [task], state="answered", done=True, unpaid=True, recalled=False, sheet_import_id=sheet_import_id, **answer
    )


def mark_not_done(db: Database, task: Task) -> None:
    unset = ("translator", "seconds", "answered_at", "paid_at", "per_word", "per_sentence", "sheet_import_id")
    _change(db, [task], state="withdrawn", done=False, paid=False, unpaid=False, **dict.fromkeys(unset))


def set_pay(db: Database, task: Task, pay: Literal["paid", "unpaid", "nothing"], paid_at: str | None = None) -> None:
    _change(db, [task], paid=pay == "paid", unpaid=pay == "unpaid", paid_at=paid_at)


def set_translator(db: Database, task: Task, translator: str) -> None:
    _change(db, [task], translator=translator)


def detach(db: Database, task: Task) -> None:
    """It is work of its own, and shares no pay with the task that it was to do again."""
    _change(db, [task], redoes_id=None)


def change_outcome(db: Database, task: Task, state: State) -> None:
    """For a task that was closed before. Who did it, and their pay, stay."""
    _change(db, [task], state=state)


def move_to_round(db: Database, tasks: Iterable[Task], round_id: int | None) -> None:
    _change(db, tasks, round_id=round_id)


def set_price(db: Database, task: Task, price: int | None) -> None:
    _change(db, [task], price=price)


def set_rate(db: Database, task: Task, rate: Rate | None) -> None:
    """What a task that is done earns."""
    per_word, per_sentence = rate or (None, None)
    _change(db, [task], per_word=per_word, per_sentence=per_sentence, price=rate.price(task.words) if rate else None)


def give_first_rate(db: Database, project_id: int, work: Work, usual: Rate) -> None:
    """To the tasks that were made when the project had no rate for this work."""
    db.run(
        """UPDATE tasks SET usual_per_word = :per_word, usual_per_sentence = :per_sentence
        WHERE project_id = :project AND usual_per_word IS NULL AND (kind = 'review') = (:work = 'review')""",
        project=project_id,
        work=work,
        **usual._asdict(),
    )


def set_draft(db: Database, task: Task, draft: str, *, even_if_sent: bool) -> None:
    _change(db, [task], "1" if even_if_sent else "channel IS NULL", draft=draft)


def reword(db: Database, task: Task, draft: str, comment: str) -> None:
    _change(db, [task], OUT, draft=draft, comment=comment)


def mark_outdated(db: Database, segment_id: int) -> None:
    """A segment's translations have changed. Label Studio shows them beside open tasks, and verdicts on done ones."""
    db.run(
        f"""UPDATE tasks SET outdated = outdated + 1 WHERE +channel = 'studio'
        AND segment_id IN (SELECT :segment UNION {surroundings.SEGMENTS_BESIDE}) AND (
            +{OUT} OR (done AND segment_id = :segment AND EXISTS (
                SELECT 1 FROM translations
                WHERE segment_id = :segment AND (findings != '[]' OR +status = 'rejected' OR reviewed)
            ))
        )""",
        segment=segment_id,
    )


def outdate(db: Database, tasks: Iterable[Task]) -> None:
    db.run(f"UPDATE tasks SET outdated = outdated + 1 WHERE id IN {LISTED}", listed=listed(task.id for task in tasks))


def mark_shown(db: Database, tasks: Iterable[Task]) -> None:
    """One that has changed again since it was read stays outdated."""
    for task in tasks:
        _change(db, [task], f"outdated = {task.outdated:d}", outdated=0)


def mark_drafted(db: Database, tasks: Iterable[Task], checkpoint_id: int) -> None:
    _change(db, tasks, draft_checkpoint_id=checkpoint_id)


def has_answer(db: Database, task: Task, answer_id: str) -> bool:
    sql = "SELECT 1 FROM answers WHERE task_id = :task AND answer_id = :answer"
    return bool(db.value(sql, task=task.id, answer=answer_id))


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
