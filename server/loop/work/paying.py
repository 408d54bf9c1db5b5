"""The ledger's rules: what a task holds, who is paid for it, and what stays unpaid. Nothing else decides these.

1. A task that is out holds the most that it can earn, so whatever comes back in time is paid.
2. A task is paid once, to whoever did it first, at their own rate or else at the project's rate of the day it was made.
3. Late work holds nothing. It is paid from budget that is free, or stays unpaid until some is.
4. Work that is sent back is paid once. Its author does it again for nothing, and anyone else takes over its pay.
5. A near match lowers every rate of a task by one share, which is fixed when the task is made.
"""

from collections.abc import Iterable
from typing import NamedTuple, get_args

from ... import clock
from ...store import task_changes, tasks
from ...store.database import Database
from ...store.projects import Project
from ...store.rates import Rate, Work
from ...store.tasks import Task
from ...text import same_person
from . import budget
from .budget import Ledger


class Hold(NamedTuple):
    words: int
    money: int | None


def hold(
    ledger: Ledger,
    kind: str,
    words: int,
    usual: Rate | None,
    translator: str | None,
    redone: Task | None,
    share: float = 1.0,
) -> Hold:
    """What a task must hold. `translator` is the one whose sheet it is in, and `redone` the task that it does again."""
    most = max(
        (rate.times(share).price(words) for rate in ledger.possible_rates(kind, usual, translator)), default=None
    )
    if redone is None:
        return Hold(words, most)
    is_authors = translator is not None and same_person(translator, redone.translator)
    return Hold(0, most and (0 if is_authors else max(0, most - (redone.price or 0))))


def reprice(db: Database, project: Project) -> None:
    """Bring what is held, and what is unpaid, into line with the rates.

    Work that was done with no rate gets the first one that is set.
    """
    with db.write():
        for work in get_args(Work):
            if usual := budget.usual_rate(project.settings, work):
                task_changes.give_first_rate(db, project.id, work, usual)
        ledger = budget.ledger(db, project)
        for task in (*tasks.done_with_no_rate(db, project.id), *tasks.unpaid(db, project.id)):
            if rate := _rate(ledger, task):
                task_changes.set_rate(db, task, rate)
        hold_anew(db, project, tasks.out(db, project.id))


def hold_anew(db: Database, project: Project, out: Iterable[Task]) -> None:
    ledger = budget.ledger(db, project)
    for task in out:
        redone = tasks.redone_by(db, task)
        money = hold(ledger, task.kind, task.words, task.usual_rate, task.sheet_for, redone, task.rate_share).money
        if money != task.price:
            task_changes.set_price(db, task, money)


def reopen(db: Database, project: Project, task: Task) -> bool:
    """Put a withdrawn row out again in its sheet, unless its sentence is out elsewhere or the budget is used."""
    others = tasks.of_segment(db, project.id, task.segment_id)
    if any(other.is_out and other.kind == task.kind for other in others):
        return False
    ledger = budget.ledger(db, project)
    redone = tasks.sent_back(db, project.id, task.segment_id) if task.kind == "translate" else None
    held = hold(ledger, task.kind, task.words, task.usual_rate, task.sheet_for, redone, task.rate_share)
    if is_covered := ledger.covers(task.kind, *held):
        task_changes.reopen(db, task, held.money, redone)
    return is_covered


def close(
    db: Database, project: Project, task: Task, translator: str, seconds: float | None, sheet: int | None
) -> None:
    """Record that a task is done, in the sheet import `sheet` if in any. Late work is left for `pay_unpaid`."""
    if task.done:
        task_changes.change_outcome(db, task, "answered")
        return
    task_changes.mark_done(db, task, translator, seconds, sheet)
    if task.is_out:
        _pay(db, project, tasks.fresh(db, task), held=task.price or 0)


def pay_unpaid(db: Database, project: Project, listed: Iterable[Task]) -> list[Task]:
    """Pay those that are unpaid, as far as the free budget goes. Returns those that stay so."""
    unpaid = [task for task in (tasks.fresh(db, task) for task in listed) if task.unpaid]
    return [task for task in unpaid if not _pay(db, project, task, held=None)]


def take_back(db: Database, project: Project, task: Task) -> None:
    """The task was never done. If it took over another's pay, that goes back."""
    redone = tasks.redone_by(db, task) if task.paid else None
    task_changes.mark_not_done(db, task)
    if redone:
        is_covered = budget.ledger(db, project).covers(redone.kind, redone.words, redone.price)
        task_changes.set_pay(db, redone, "paid" if is_covered else "unpaid", redone.paid_at)


def move(db: Database, project: Project, task: Task, translator: str) -> None:
    """Somebody else did it, and earns it at their rate. The caller checks the budget once all are moved."""
    task_changes.set_translator(db, task, translator)
    task = tasks.fresh(db, task)
    task_changes.set_rate(db, task, _rate(budget.ledger(db, project), task))
    redone = tasks.redone_by(db, task)
    if not task.paid and redone and redone.paid and tasks.has_good_work(db, [task]):
        task_changes.set_pay(db, task, "unpaid")  # it was free only because its author did it
    elif task.paid and redone:
        # An author's pay belongs to the period of the first task, which may have been settled.
        is_authors = same_person(translator, redone.translator) and redone.paid_at
        paid_at = redone.paid_at if is_authors else max(task.paid_at or "", task.answered_at or "")
        task_changes.set_pay(db, task, "paid", paid_at)


def _rate(ledger: Ledger, task: Task) -> Rate | None:
    possible = ledger.possible_rates(task.kind, task.usual_rate, task.translator)
    return possible[0].times(task.rate_share) if possible else None


def _pay(db: Database, project: Project, task: Task, held: int | None) -> bool:
    """`held` is the money that the task held until now, or None if it is late."""
    ledger, redone = budget.ledger(db, project), tasks.redone_by(db, task)
    task_changes.set_rate(db, task, rate := _rate(ledger, task))
    cost = rate.price(task.words) if rate else 0
    if redone and redone.paid and same_person(redone.translator, task.translator):
        task_changes.set_pay(db, task, "nothing")
        return True
    if redone and not _takes_over(db, ledger, task, redone, cost, is_late=held is None):
        task_changes.detach(db, task)
        redone, held = None, None
    extra = Hold(0, cost - (redone.price or 0)) if redone else Hold(task.words, cost)
    if not ((held is not None and (extra.money or 0) <= held) or ledger.covers(task.kind, *extra)):
        return False
    if redone:
        task_changes.set_pay(db, redone, "nothing", redone.paid_at)
    task_changes.set_pay(db, task, "paid", clock.now())
    return True


def _takes_over(db: Database, ledger: Ledger, task: Task, redone: Task, cost: int, *, is_late: bool) -> bool:
    """An author who has put the work right meanwhile keeps its pay, unless nothing else can pay a row in time."""
    if not redone.paid:
        return False
    same_segment = tasks.of_segment(db, task.project_id, task.segment_id)
    attempts = [other for other in same_segment if other.id != task.id and redone.id in (other.id, other.redoes_id)]
    if not any(other.is_out for other in attempts) and not tasks.has_good_work(db, attempts):
        return True
    return not is_late and not ledger.covers(task.kind, task.words, cost)
