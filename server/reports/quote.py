"""What translating a project's files takes, and what each of several budgets should buy."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pydantic import BaseModel, Field

from ..errors import Conflict
from ..loop import delivered_forecast
from ..loop.context import Loop
from ..loop.delivered_forecast import Learning, Rest
from ..loop.models.champions import finished_champion
from ..loop.points import comparable, standing
from ..loop.work import budget, planning, valuing
from ..settings.loop import Goal
from ..store import file_words, imports, priorities, segments
from ..store.database import Database
from ..store.estimates import Estimate
from ..store.file_words import FileWords
from ..store.priorities import Priority
from ..store.projects import Project
from ..translation import paragraphs
from .quality import MachineText, Quality, machine_text, quality, quality_of
from .survey import Survey, survey

SHARES = (0.05, 0.1, 0.2, 0.3, 0.5)
"""Of the words for sale, rounded to two digits."""
MOST_BUDGETS = 20


class Words(BaseModel):
    """Every word of a file is one of finished, repeated, matched and new."""

    words: int
    finished: int
    repeated: int = Field(description="Further occurrences of new text, which cost nothing.")
    matched: int = Field(description="With a match from the memory, which is delivered to check and not bought.")
    new: int
    ordered: int = Field(description="Those of the new words that are out with translators, or wait as suspect.")
    cost: float | None = Field(description="Of having people translate the new words. None with no rate.")


class FileQuote(Words):
    id: int
    file: str
    priority: Priority


class BudgetQuote(BaseModel):
    words: int = Field(description="Paid words on top of those that are paid or ordered already.")
    cost: float | None
    is_the_budget: bool = Field(description="Whether this is what the project's own budget still buys.")
    people_share: float = Field(description="Of the files' words, from 0 to 1.")
    chrf: float | None = Field(description="Of the delivered files, once all is learned. None if Riffle cannot tell.")
    low: float | None = Field(description="With `high`, its 90% interval.")
    high: float | None


class Quote(BaseModel):
    project: str
    goal: Goal
    currency: str
    files: list[FileQuote]
    total: Words = Field(description="Its `cost` is that of doing everything by hand.")
    now: Quality
    budgets: list[BudgetQuote]


def quote(loop: Loop, project: Project, budgets: Sequence[int] = ()) -> Quote:
    """It orders nothing. The model translates a sample of what is left, unless it has since it last learned.

    `budgets`, in words, take the place of the usual ones.
    """
    db = loop.db
    if not any(file.role == "pool" for file in imports.current(db, project.id)):
        raise Conflict(f"{project.name} has no text to translate. Add some: riffle add {project.name} FILE")
    estimate_anew(loop, project)
    return stored_quote(db, loop.fresh(project), budgets)


def estimate_anew(loop: Loop, project: Project) -> Quality:
    if project.champion_id:
        finished_champion(loop, project)
    valuing.estimate_sample(loop, project)
    return quality(loop.db, loop.fresh(project))


def stored_quote(db: Database, project: Project, budgets: Sequence[int] = ()) -> Quote:
    """From the estimates that are there. It runs no model."""
    with db.read():
        by_path = priorities.of_files(db, project.id)
        names = {file.id: file.name for file in imports.current(db, project.id)}
        rows = file_words.of_files(db, project.id, paragraphs.finished_by_sentence(db, project))
        found = survey(db, project)
        machine = machine_text(db, project, found)
        files = [
            FileQuote(
                **dict(_words(project, [row])),
                id=row.import_id,
                file=names[row.import_id],
                priority=by_path.get(names[row.import_id], "normal"),
            )
            for row in rows
        ]
        return Quote(
            project=project.name,
            goal=planning.goal(db, project),
            currency=project.settings.currency,
            files=files,
            total=_words(project, rows),
            now=quality_of(found, machine),
            budgets=_budgets(db, project, found, machine, budgets),
        )


def _words(project: Project, rows: Sequence[FileWords]) -> Words:
    kinds = {kind: sum(getattr(row, kind) for row in rows) for kind in ("finished", "repeated", "matched", "new")}
    ordered, cost = (
        sum(row.ordered for row in rows),
        _cost(project, sum(row.new_segments for row in rows), kinds["new"]),
    )
    return Words(**kinds, words=sum(kinds.values()), ordered=ordered, cost=cost)


def _cost(project: Project, sentences: float, words: float, most: int | None = None) -> float | None:
    money = budget.cost_of(project.settings, sentences, words)
    return None if money is None else budget.rounded(budget.smallest(money, most) or 0) / budget.MILLION


def _budgets(
    db: Database, project: Project, found: Survey, machine: MachineText, asked: Sequence[int]
) -> list[BudgetQuote]:
    rest, learning, spending = _rest(found, machine), _learning(db, project), planning.progress(db, project)
    free = segments.size(db, project.id, "pool", "free").words
    for_sale = round(rest.words.sum()) if found.share == 1 else free
    if not rest.words.sum():
        return []
    rest = replace(rest, scale=rest.words.sum() / for_sale)
    own = min(for_sale, spending.total - spending.used) if planning.has_budget(project) else None
    money_left = budget.ledger(db, project).money_left if own else None
    usual = {int(float(f"{share * for_sale:.2g}")) for share in SHARES} - {0} | {for_sale}
    wanted = {min(words, for_sale) for words in asked or usual} | ({own} if own is not None else set())
    coming = sum(each.machine_words for each in found.waiting.values() if each.state == "taken")
    keeps_machine_text = any(each.by_model and each.state == "set_aside" for each in found.waiting.values())

    def quoted(words: int) -> BudgetQuote:
        mends = planning.picks_for_documents(db, project, words)
        expected = delivered_forecast.forecast(rest, learning, machine.level_doubt, words, mends=mends)
        can_tell = machine.estimates is not None or (words == for_sale and not keeps_machine_text)
        chrf, low, high = (
            round(each, 1) if can_tell else None for each in (expected.chrf, expected.low, expected.high)
        )
        return BudgetQuote(
            words=words,
            # How many sentences those words are is a guess, and the budget is never passed.
            cost=_cost(project, expected.bought_segments, words, money_left if words == own else None),
            is_the_budget=words == own,
            people_share=round((found.people_words + coming + expected.replaced_words) / found.words, 4),
            chrf=chrf,
            low=low,
            high=high,
        )

    return list(map(quoted, sorted(wanted)))


def _rest(found: Survey, machine: MachineText) -> Rest:
    """What is out with translators counts as done."""
    rows, other_characters, other_error = [], found.finished_characters, 0.0
    for segment_id, each in found.waiting.items():
        size, error = each.characters_and_error((machine.estimates or {}).get(segment_id, Estimate(len(each.text), 0)))
        if each.state == "free":
            priority = np.inf if each.left_out else each.priority / (each.by_model + each.to_check)
            rows.append((each.words, each.machine_words, size, error, priority))
        else:
            other_characters, other_error = other_characters + size, other_error + error * (each.state != "taken")
    words, machine_words, sizes, errors, weights = np.array(rows, dtype=np.float64).reshape(-1, 5).T
    return Rest(words, machine_words, sizes, errors, weights, other_characters, other_error)


def _learning(db: Database, project: Project) -> Learning:
    learned, unlearned = file_words.learned_words(db, project.id)
    curve = comparable(standing(db, project))
    imported = max(0, learned - curve[-1].words) if curve else 0
    coming = segments.size(db, project.id, "pool", "taken").words
    return Learning(learned, unlearned + coming, [replace(point, words=point.words + imported) for point in curve])
