"""What translating a project's files takes, and what each of several budgets should buy."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pydantic import BaseModel, Field

from ..errors import Conflict
from ..loop import delivered_forecast
from ..loop.context import Loop
from ..loop.delivered_forecast import Learning, Rest
from ..loop.points import comparable, standing
from ..loop.work import budget, planning, valuing
from ..settings.loop import Goal
from ..store import checkpoints, file_words, imports, priorities, segments
from ..store.database import Database
from ..store.estimates import Estimate
from ..store.priorities import Priority
from ..store.projects import Project
from ..translation import paragraphs
from .quality import MachineText, Quality, machine_text, quality_of
from .survey import Survey, survey

SHARES = (0.05, 0.1, 0.2, 0.3, 0.5, 1.0)
"""Of the words for sale."""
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
    valuing.estimate_sample(loop, project)
    with db.read():
        project = loop.fresh(project)
        files, found = _files(db, project), survey(db, project)
        machine = machine_text(db, project, found)
        counts = {name: sum(getattr(file, name) for file in files) for name in Words.model_fields if name != "cost"}
        new_segments = sum(each.new_segments for each in file_words.of_files(db, project.id, ()))
        return Quote(
            project=project.name,
            goal=planning.goal(db, project),
            currency=project.settings.currency,
            files=files,
            total=Words(**counts, cost=None if files and files[0].cost is None else round(sum(file.cost or 0 for file in files), 2)),
            now=quality_of(found, machine),
            budgets=_budgets(db, project, found, machine, budgets),
        )


def _files(db: Database, project: Project) -> list[FileQuote]:
    names = {file.id: file.name for file in imports.current(db, project.id)}
    by_path = priorities.of_files(db, project.id)
    return [
        FileQuote(
            **each._asdict(),
            id=each.import_id,
            file=names[each.import_id],
            priority=by_path.get(names[each.import_id], "normal"),
            words=each.finished + each.matched + each.repeated + each.new,
            cost=_cost(project, each.new_segments, each.new),
        )
        for each in file_words.of_files(db, project.id, paragraphs.finished_by_sentence(db, project))
    ]


def _cost(project: Project, sentences: float, words: float) -> float | None:
    money = budget.cost_of(project.settings, sentences, words)
    return None if money is None else budget.rounded(money) / budget.MILLION


def _budgets(
    db: Database, project: Project, found: Survey, machine: MachineText, asked: Sequence[int]
) -> list[BudgetQuote]:
    rest, ordered_words = _rest(found, machine)
    free = segments.size(db, project.id, "pool", "free").words
    # A sample stands for the whole pool, so budgets shrink with it.
    scale = 1.0 if found.share == 1 else rest.words.sum() / max(free, 1)
    for_sale = round(rest.words.sum()) if found.share == 1 else free
    spending, learning = planning.progress(db, project), _learning(db, project)
    own = min(for_sale, spending.total - spending.used) if planning.has_budget(project) else None
    usual = [_rounded(share * for_sale) for share in SHARES[:-1]] + [for_sale]
    wanted = {min(words, for_sale) for words in asked} or {words for words in usual if 0 < words <= for_sale}
    wanted |= {own} if own is not None and (own or ordered_words or learning.unlearned_words) else set()

    def quoted(words: int) -> BudgetQuote:
        spent = min(words, for_sale)
        mends = planning.picks_for_documents(db, _with_budget(project, spending.used + spent, db))
        expected = delivered_forecast.forecast(rest, learning, machine.level_doubt, spent, mends=mends, scale=scale)
        can_tell = machine.estimates is not None or spent == for_sale
        scores = [round(each, 1) if can_tell else None for each in (expected.chrf, expected.low, expected.high)]
        return BudgetQuote(
            words=words,
            cost=_cost(project, expected.bought_segments / scale, words),
            is_the_budget=words == own,
            people_share=round(min(1, (found.people_words + ordered_words + expected.bought_words) / found.words), 4),
            **dict(zip(("chrf", "low", "high"), scores, strict=True)),
        )

    return list(map(quoted, sorted(wanted))) if found.words and for_sale else []
