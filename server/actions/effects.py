"""What an action does to money, to work that is out, and to the dev and test sets, found by comparing before and after.

A dry run is the action itself, in a transaction that is rolled back, so it cannot disagree with the real run.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from pydantic import BaseModel, Field

from ..loop.models.holding_out import can_measure
from ..loop.work import budget
from ..loop.work.budget import MILLION, amount_in_words
from ..store import held_out, pay, projects, recalls, segments, tasks
from ..store.database import Database
from ..store.projects import Project
from ..store.rehearsal import rolled_back
from ..store.tasks import Task
from ..wording import counted, ranges


class Effects(BaseModel):
    """Each number is a change, so 0 means none."""

    dry_run: bool = Field(default=False, description="If true, nothing was stored.")
    sentences: list[str] = Field(default=[], description="The changes in plain words; empty if there are none.")
    paid_words: int = 0
    paid_money: float = 0
    open_words: int = Field(default=0, description="Held against the budget for tasks that are not back.")
    open_money: float = 0
    unpaid_words: int = Field(default=0, description="Work that is stored, and that the budget did not cover.")
    withdrawn_tasks: int = Field(default=0, description="Withdrawn, or being recalled from Label Studio.")
    needless_rows: int = Field(default=0, description="Rows that stay out in sheets, though nothing needs them.")
    dev_segments: int = Field(default=0, description="Translated ones, as are `test_segments`.")
    test_segments: int = 0
    matched_segments: int = Field(default=0, description="The pool's that have a match to check, and are not bought.")


class _Snapshot:
    def __init__(self, db: Database, project_id: int) -> None:
        self.ledger = budget.ledger(db, projects.by_id(db, project_id))
        self.out = {task.id: task for task in tasks.out(db, project_id) if not task.recalled}
        self.needless = {task.id for task in recalls.needless_rows(db, project_id)}
        self.words, self.money, self.unpaid = Counter[str](), Counter[str](), Counter[str]()
        self.unpaid_money = Counter[str]()
        for line in pay.earnings(db, project_id):
            (self.unpaid if line.unpaid else self.words)[line.translator] += line.words
            (self.unpaid_money if line.unpaid else self.money)[line.translator] += line.money or 0
        self.translated, self.awaited = Counter[str](), Counter[str]()
        self.matched = segments.size(db, project_id, "pool", "matched").segments
        for (role, state), size in segments.sizes(db, project_id).items():
            (self.translated if state == "translated" else self.awaited)[role] += size.segments


@contextmanager
def watching(db: Database, project: Project, *, dry_run: bool = False) -> Iterator[Effects]:
    """Run the block as one transaction. What is yielded is filled in when the block ends.

    The block must change nothing but the database, and must not run a model, as it holds the write lock.
    """
    effects = Effects(dry_run=dry_run)
    with rolled_back(db) if dry_run else db.write():
        recalls.expire(db, project.id)  # the clock's doing, and not the action's
        before = _Snapshot(db, project.id)
        yield effects
        after = _Snapshot(db, project.id)
        lost_dev = before.translated["dev"] and not after.translated["dev"]
        without_dev = [_without_dev(db, projects.by_id(db, project.id))] if lost_dev else []
        closed = tasks.by_ids(db, project.id, list(before.out.keys() - after.out.keys()))
    withdrawn = [task for task in closed if task.state == "withdrawn" or task.recalled]
    needless = [after.out[task_id] for task_id in after.needless - before.needless]
    effects.paid_words = after.ledger.paid_words - before.ledger.paid_words
    effects.paid_money = (after.ledger.paid_money - before.ledger.paid_money) / MILLION
    effects.open_words = after.ledger.open_words - before.ledger.open_words
    effects.open_money = (after.ledger.open_money - before.ledger.open_money) / MILLION
    effects.unpaid_words = after.unpaid.total() - before.unpaid.total()
    effects.withdrawn_tasks, effects.needless_rows = len(withdrawn), len(needless)
    effects.dev_segments = after.translated["dev"] - before.translated["dev"]
    effects.test_segments = after.translated["test"] - before.translated["test"]
    effects.matched_segments = after.matched - before.matched
    effects.sentences = [
        *_of_pay(before, after),
        *_of_work_taken_back(withdrawn, needless),
        *_of_work_sent(before, after),
        *_of_budget(before.ledger, after.ledger),
        *_of_sets(before, after),
        *without_dev,
    ]


def _of_pay(before: _Snapshot, after: _Snapshot) -> Iterator[str]:
    for person in sorted({*before.money, *after.money, *after.unpaid}):
        words, money = after.words[person] - before.words[person], after.money[person] - before.money[person]
        amount = amount_in_words(after.ledger.settings, abs(money))
        if words or money:
            change = " and ".join([counted(abs(words), "word")] * bool(words) + [amount] * bool(money))
            yield f"The statement of {person} {'gains' if (money or words) > 0 else 'loses'} {change}."
        if (unpaid := after.unpaid[person]) > before.unpaid[person]:
            yield f"No budget is free for {counted(unpaid, 'word')} by {person}: the work is stored, but unpaid."
        elif unpaid == before.unpaid[person] and before.unpaid_money[person] != after.unpaid_money[person]:
            old, new = (amount_in_words(after.ledger.settings, each.unpaid_money[person]) for each in (before, after))
            yield f"The late work of {person} that is still unpaid goes from {old} to {new}."


def _of_work_taken_back(withdrawn: list[Task], needless: list[Task]) -> Iterator[str]:
    if unsent := [task for task in withdrawn if task.channel is None]:
        yield f"Withdrawn before anyone had them: {_size(unsent)} of {_batches(unsent)}."
    if rows := [task for task in withdrawn if task.channel == "sheet"]:
        yield f"No longer reserved: {_size(rows)} of {_batches(rows)}. If they still come back, they are late work."
    if online := [task for task in withdrawn if task.channel == "studio"]:
        yield f"Recalled from Label Studio: {_size(online)} of {_batches(online)}. An answer that comes first is paid."
    if needless:
        yield (
            f"Still out in a sheet, though no longer needed: {_size(needless)} of {_batches(needless)}. "
            "They are paid if they come back in time, unless the batch is cancelled."
        )


def _of_work_sent(before: _Snapshot, after: _Snapshot) -> Iterator[str]:
    expiries = {task.id: task.expires_at for task in before.out.values()}
    if rows := [task for task in after.out.values() if task.expires_at != expiries.get(task.id)]:
        yield f"Reserved until {max(task.expires_at or '' for task in rows)[:10]}: {_size(rows)}."
    new = [task for task in after.out.values() if task.id not in before.out and not task.is_in_sheet]
    if redos := [task for task in new if task.redoes_id]:
        authors = ", ".join(sorted({task.meant_for or "anyone" for task in redos}))
        yield f"To be done again by {authors}, and paid only once: {_size(redos)}."
    if ordered := [task for task in new if not task.redoes_id]:
        yield f"Ordered, and waiting to go out: {_size(ordered)}."
    if (unpaid := after.unpaid.total()) and unpaid == before.unpaid.total() and (rows or ordered):
        yield f"Late work is still unpaid: {counted(unpaid, 'word')}. `riffle batch pay` needs the same budget."


def _of_budget(before: budget.Ledger, after: budget.Ledger) -> Iterator[str]:
    def amount(money: int | None) -> str:
        return "no limit" if money is None else amount_in_words(after.settings, money)

    def words(count: int | None) -> str:
        return "no limit" if count is None else counted(count, "word")

    for kind, work in (("translate", "translating"), ("review", "reviewing")):
        if (rate := budget.usual_rate(after.settings, kind)) != budget.usual_rate(before.settings, kind):
            per_word, per_sentence = (f"{money / MILLION:.12g}" for money in rate or (0, 0))
            yield f"New tasks pay {per_word} a word and {per_sentence} a sentence for {work}."
    if before.settings.currency not in ("", after.settings.currency) and (spent := after.paid_money + after.open_money):
        old = amount_in_words(before.settings, spent)
        yield f"No amount is converted: the {old} that are paid or held become {amount(spent)}, in every statement."
    if before.open_money != after.open_money:
        yield f"The money held for open tasks goes from {amount(before.open_money)} to {amount(after.open_money)}."
    if before.words_left != after.words_left:
        yield f"The free budget goes from {words(before.words_left)} to {words(after.words_left)}."
    if before.money_left != after.money_left:
        yield f"The free budget goes from {amount(before.money_left)} to {amount(after.money_left)}."


def _of_sets(before: _Snapshot, after: _Snapshot) -> Iterator[str]:
    if before.matched != after.matched:
        yield f"The segments that have a match, and are not bought, go from {before.matched:,} to {after.matched:,}."
    for role in ("dev", "test"):
        if (old := before.translated[role]) != (new := after.translated[role]):
            yield f"The {role} set goes from {old:,} to {counted(new, 'translated segment')}."
        if (old := before.awaited[role]) != (new := after.awaited[role]):
            yield f"The {role} set's segments that await a translation go from {old:,} to {new:,}."


def _without_dev(db: Database, project: Project) -> str:
    if not held_out.is_used(db, project):
        return "With no dev set, no model can be trained until there is a new one."
    if can_measure(db, project):
        return "With no dev set, some translations are held out to measure with."
    return "With no dev set, no model can be trained until there are new translations to hold out, or a new set."


def _size(listed: list[Task]) -> str:
    return f"{counted(len(listed), 'task')} ({counted(sum(task.words for task in listed), 'word')})"


def _batches(listed: Iterable[Task]) -> str:
    numbers = sorted({task.batch_id for task in listed})
    return f"{'batch' if len(numbers) == 1 else 'batches'} {ranges(numbers)}"
