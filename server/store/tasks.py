"""Tasks: one paid attempt each, on its way to a translator and back. `task_changes` moves them along."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from .database import LISTED, Database, listed
from .paging import Page, Paging, page_of_rows
from .rates import Rate

Kind = Literal["translate", "second", "review"]
Role = Literal["labeled", "dev", "test"]
State = Literal["new", "open", "answered", "skipped", "bad_source", "empty", "withdrawn"]
Channel = Literal["studio", "sheet", "oracle"]

OUT = "state IN ('new', 'open')"
"""SQL for a task that may still be answered, and so counts against the budget."""
HELD = "(SELECT held FROM batches WHERE id = batch_id)"
_FOR_SHEET = "(SELECT for_sheet FROM batches WHERE id = batch_id)"
_GOOD = "status IN ('accepted', 'suspect')"

_TASKS = f"""SELECT *, (SELECT coalesce(lines, text) FROM segments WHERE id = segment_id) AS source,
    (SELECT number FROM rounds WHERE id = round_id) AS round, {_FOR_SHEET} AS for_sheet,
    (SELECT translator FROM batches WHERE id = batch_id) AS meant_for FROM tasks"""


@dataclass(frozen=True)
class Task:
    id: int
    uid: str
    project_id: int
    batch_id: int
    round_id: int | None
    round: int | None
    segment_id: int
    source: str
    kind: Kind
    role: Role
    state: State
    channel: Channel | None
    recalled: bool
    rank: int | None
    score: float | None
    draft: str | None
    draft_checkpoint_id: int | None
    comment: str
    reviews_id: int | None
    words: int
    price: int | None
    paid: bool
    translator: str | None
    seconds: float | None
    created_at: str
    answered_at: str | None
    expires_at: str | None
    usual_per_word: int | None
    usual_per_sentence: int | None
    per_word: int | None
    per_sentence: int | None
    done: bool
    unpaid: bool
    paid_at: str | None
    redoes_id: int | None
    ordered_in: int | None
    sheet_import_id: int | None
    rate_share: float
    returned_in: int | None
    outdated: int
    """Above 0 while Label Studio may show older context or remarks. It rises with each change."""
    for_sheet: bool
    meant_for: str | None

    @property
    def usual_rate(self) -> Rate | None:
        """The project's rate when the task was made."""
        return None if self.usual_per_word is None else Rate(self.usual_per_word, self.usual_per_sentence or 0)

    @property
    def sheet_for(self) -> str | None:
        """The person whose sheet it goes in."""
        return self.meant_for if self.for_sheet else None

    @property
    def is_in_sheet(self) -> bool:
        return self.state == "open" and self.channel == "sheet"

    @property
    def is_out(self) -> bool:
        return self.state in ("new", "open")


@dataclass(frozen=True)
class RoundProgress:
    tasks: int = 0
    done: int = 0
    last_answer_at: str | None = None


def _where(db: Database, project_id: int, condition: str, **parameters: Any) -> list[Task]:
    return db.all(
        Task, f"{_TASKS} WHERE project_id = :project AND ({condition}) ORDER BY id", project=project_id, **parameters
    )


def _by_key(db: Database, project_id: int, condition: str, **parameters: Any) -> list[Task]:
    """For a condition with an index of its own. The plus keeps SQLite from searching by project instead."""
    return db.all(
        Task, f"{_TASKS} WHERE +project_id = :project AND {condition} ORDER BY id", project=project_id, **parameters
    )


def fresh(db: Database, task: Task) -> Task:
    return _by_key(db, task.project_id, "id = :id", id=task.id)[0]


def by_uid(db: Database, project_id: int, uid: str) -> Task | None:
    return next(iter(_by_key(db, project_id, "uid = :uid", uid=uid)), None)


def by_ids(db: Database, project_id: int, ids: list[int]) -> list[Task]:
    return _by_key(db, project_id, f"id IN {LISTED}", listed=listed(ids))


def of_segment(db: Database, project_id: int, segment_id: int) -> list[Task]:
    return _by_key(db, project_id, "segment_id = :segment", segment=segment_id)


def of_round(db: Database, project_id: int, round_id: int) -> list[Task]:
    return _by_key(db, project_id, "round_id = :round", round=round_id)


def of_batch(db: Database, project_id: int, batch_id: int) -> list[Task]:
    return _by_key(db, project_id, "batch_id = :batch", batch=batch_id)


def done_in(db: Database, project_id: int, sheet_import_id: int) -> list[Task]:
    return _by_key(db, project_id, "sheet_import_id = :id", id=sheet_import_id)


def redone_by(db: Database, task: Task) -> Task | None:
    """The task that this one does again."""
    return _by_key(db, task.project_id, "id = :id", id=task.redoes_id)[0] if task.redoes_id else None


def sent_back(db: Database, project_id: int, segment_id: int) -> Task | None:
    """The segment's paid task whose work was rejected, and has not been put right."""
    condition = f"""segment_id = :segment AND paid AND kind != 'review' AND state = 'answered'
        AND EXISTS (SELECT 1 FROM translations WHERE task_id = tasks.id AND +status = 'rejected')
        AND NOT EXISTS (
            SELECT 1 FROM translations t JOIN tasks k ON k.id = t.task_id
            WHERE t.segment_id = :segment AND +t.{_GOOD} AND tasks.id IN (k.id, k.redoes_id)
        )"""
    return next(iter(_by_key(db, project_id, condition, segment=segment_id)), None)


def has_good_work(db: Database, attempts: Iterable[Task]) -> bool:
    """Whether any of them has a translation that was neither rejected nor withdrawn."""
    sql = f"SELECT 1 FROM translations WHERE task_id IN {LISTED} AND +{_GOOD}"
    return bool(db.value(sql, listed=listed(task.id for task in attempts)))


def out_where(db: Database, project_id: int, condition: str, **parameters: Any) -> list[Task]:
    """For this package: the tasks that are out, and meet a condition in SQL."""
    return _where(db, project_id, f"{OUT} AND ({condition})", **parameters)


def out(db: Database, project_id: int) -> list[Task]:
    """Those that may still be answered, whether or not they have been sent."""
    return _where(db, project_id, OUT)


def count_open(db: Database, project_id: int) -> dict[Channel, int]:
    """By channel, the tasks of any kind that have been sent and not answered."""
    sql = "SELECT channel, count(*) FROM tasks WHERE project_id = ? AND state = 'open' GROUP BY channel"
    return dict(db.conn.execute(sql, [project_id]).fetchall())


def count_out(db: Database, project_id: int) -> dict[Channel | None, int]:
    """By channel, the tasks to translate that are out and not on a link. Those under None have gone nowhere yet."""
    sql = f"""SELECT channel, count(*) FROM tasks WHERE project_id = ? AND {OUT} AND kind != 'review'
        AND batch_id NOT IN (SELECT batch_id FROM links) GROUP BY channel"""
    return dict(db.conn.execute(sql, [project_id]).fetchall())


def unsent(db: Database, project_id: int) -> list[Task]:
    return _where(db, project_id, "state = 'new'")


def unclaimed(db: Database, project_id: int) -> list[Task]:
    """Those that no channel has taken yet."""
    return _where(db, project_id, "state = 'new' AND channel IS NULL")


def waiting_for_a_sheet(db: Database, project_id: int) -> list[Task]:
    """Work that was sent back, and goes out only with an export."""
    return _where(db, project_id, f"state = 'new' AND {_FOR_SHEET}")


def in_reserve(db: Database, project_id: int) -> list[Task]:
    """Those that are picked for the next round, and held until this one trains."""
    return _where(db, project_id, f"{OUT} AND {HELD}")


def ready_for_studio(db: Database, project_id: int) -> list[Task]:
    ready = f"state = 'new' AND NOT recalled AND coalesce(channel, 'studio') = 'studio' AND NOT {HELD}"
    ready += f" AND NOT {_FOR_SHEET}"
    return _where(db, project_id, ready)


def open_in_studio(db: Database, project_id: int) -> list[Task]:
    return _where(db, project_id, "state = 'open' AND channel = 'studio'")


def outdated(db: Database, project_id: int) -> list[Task]:
    sql = f"{_TASKS} INDEXED BY outdated_tasks WHERE project_id = :project AND outdated AND state != 'new'"
    return db.all(Task, sql, project=project_id)


def recalled(db: Database, project_id: int) -> list[Task]:
    """Those that are still to be withdrawn from Label Studio."""
    return _where(db, project_id, f"{OUT} AND recalled")


def without_round(db: Database, project_id: int, *, for_evaluation: bool = False) -> list[Task]:
    """What the next round takes on: the reserve, sheets, work sent back, and the rest of the last round."""
    condition = "round_id IS NULL AND kind = 'translate' AND state != 'withdrawn' AND (role != 'labeled') = :evaluation"
    condition += f" AND NOT (state = 'new' AND {_FOR_SHEET})"  # a round would wait for ever to publish it
    return _where(db, project_id, condition, evaluation=for_evaluation)


def with_replaceable_draft(db: Database, project_id: int, *, in_studio_too: bool) -> list[Task]:
    """A draft with no checkpoint is a person's own work, which is being reviewed or was sent back."""
    return _where(
        db,
        project_id,
        f"""{OUT} AND draft IS NOT NULL AND draft_checkpoint_id IS NOT NULL AND NOT recalled
        AND ((state = 'new' AND channel IS NULL) OR (state = 'open' AND channel = 'studio' AND :online))""",
        online=in_studio_too,
    )


def done_with_no_rate(db: Database, project_id: int) -> list[Task]:
    return _where(db, project_id, "done AND per_word IS NULL")


def unpaid(db: Database, project_id: int) -> list[Task]:
    return _where(db, project_id, "unpaid")


def page(db: Database, project_id: int, paging: Paging | None, batch_id: int | None, round: int | None) -> Page[Task]:
    sql = f"""{_TASKS} WHERE project_id = :project AND (:batch IS NULL OR batch_id = :batch)
        AND (:round IS NULL OR round_id IN (SELECT id FROM rounds WHERE number = :round)) ORDER BY batch_id DESC, id"""
    # As text, since a number that a user gave may not fit SQLite's integers.
    batch, number = (None if given is None else str(given) for given in (batch_id, round))
    return page_of_rows(db, paging, Task, sql, project=project_id, batch=batch, round=number)


def round_progress(db: Database, round_id: int, *, with_reviews: bool) -> RoundProgress:
    """Sheets can be away for weeks, so a round waits for them only if it has no other tasks."""
    progress = db.first(
        RoundProgress,
        f"""SELECT count(*) AS tasks, max(answered_at) AS last_answer_at,
        sum(NOT ({OUT}) AND NOT (:reviewed AND EXISTS (
            SELECT 1 FROM tasks r WHERE r.segment_id = k.segment_id AND r.kind = 'review' AND r.{OUT}
        ))) AS done
        FROM tasks k WHERE round_id = :round AND state != 'withdrawn'
        GROUP BY channel IS 'sheet' AND role = 'labeled' ORDER BY channel IS 'sheet' AND role = 'labeled'""",
        round=round_id,
        reviewed=with_reviews,
    )
    return progress or RoundProgress()
