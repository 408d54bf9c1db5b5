"""What a project spends its budget for, and in which rounds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ....selection import Budget, SelectionSettings
from ...settings.loop import DEFAULT_ROUND_SENTENCES, Goal
from ...store import imports, pay, priorities, segments, tasks
from ...store.database import Database
from ...store.projects import Project
from ...store.tasks import Task
from . import budget

DOCUMENTS_SHARE = 0.1
"""A budget of this share of the pool changes enough of the files to be spent on them."""
ROUND_ENDS = (0.45, 0.75, 1.0)
"""The share of the budget that is spent when each round ends."""
SMALLEST_ROUND, LARGEST_FIRST_ROUND = 100, 2000
"""In words. A large budget starts with more rounds, so that translators soon get better drafts."""


@dataclass(frozen=True)
class Progress:
    """In words of the pool. What the budget could buy beyond the pool does not count."""

    used: int
    total: int

    @property
    def share(self) -> float:
        return self.used / max(self.total, 1)

    @property
    def next_end(self) -> int:
        """A round of which half is spent counts as done."""
        ends = round_ends(self.total)
        return next((end for start, end in pairwise([0, *ends]) if self.used < (start + end) / 2), self.total)

    @property
    def is_last(self) -> bool:
        return self.next_end == self.total


def round_ends(total: int) -> list[int]:
    """The words that are spent when each round of a budget ends."""
    ends = [round(total * share) for share in ROUND_ENDS]
    while ends[0] > LARGEST_FIRST_ROUND:
        ends.insert(0, ends[0] // 2)
    return [end for end in ends[:-1] if SMALLEST_ROUND <= end <= total - SMALLEST_ROUND] + [total]


def progress(db: Database, project: Project, held: Sequence[Task] = ()) -> Progress:
    """As it was before the tasks `held` were ordered."""
    free = segments.size(db, project.id, "pool", "free")
    left = budget.ledger(db, project).affordable(words_each=free.words / max(free.segments, 1))
    by_sentence = left.sentences and math.ceil(left.sentences * free.words / max(free.segments, 1))
    used = pay.paid_for(db, project.id, evaluation=False).words + _words_of(tasks.out(db, project.id))
    total = used + (budget.smallest(free.words, left.words, by_sentence) or 0)
    return Progress(max(0, used - _words_of(held)), total)


def chosen_goal(project: Project) -> Goal | None:
    return project.settings.goal or ("model" if project.predates_goals else None)


def goal(db: Database, project: Project, more_words: int | None = None) -> Goal:
    """With `more_words`, it is the goal that the project would have if its budget had that many left."""
    if chosen := chosen_goal(project):
        return chosen
    if priorities.of_files(db, project.id):
        return "documents"
    if (more_words is None and not has_budget(project)) or any(
        file.role == "aim" for file in imports.current(db, project.id)
    ):
        return "model"
    spending = progress(db, project)
    pool = spending.used + segments.size(db, project.id, "pool", "free").words
    total = spending.total if more_words is None else spending.used + more_words
    return "documents" if total >= DOCUMENTS_SHARE * pool else "model"


def picks_for_documents(db: Database, project: Project, more_words: int | None = None) -> bool:
    """A strategy that the lead named is used whatever the goal, unless it is the default and the goal is named too."""
    is_default = project.settings.strategy == SelectionSettings().strategy
    is_named = "strategy" in project.overrides and not project.settings.goal
    return is_default and not is_named and goal(db, project, more_words) == "documents"


def sizes_from_budget(project: Project) -> bool:
    settings = project.settings
    is_fixed = settings.round_sentences or settings.round_words or (project.predates_goals and not settings.goal)
    return has_budget(project) and not is_fixed


def round_size(db: Database, project: Project, share: float = 1.0, held: Sequence[Task] = ()) -> Budget:
    """Of the next batch, of which the tasks `held` are ordered already."""
    settings = project.settings
    if not sizes_from_budget(project):
        sentences = settings.round_sentences or (None if settings.round_words else DEFAULT_ROUND_SENTENCES)
        return Budget(*(limit and math.floor(limit * share) for limit in (sentences, settings.round_words)))
    spending = progress(db, project, held)
    words = spending.next_end - spending.used
    if spending.is_last or segments.free_words_in_short(db, project.id, words) + _words_of(held) < words:
        free, left = segments.size(db, project.id, "pool", "free"), budget.ledger(db, project).affordable()
        words = _words_of(held) + (budget.smallest(free.words, left.words) or 0)
    references = sum(task.words for task in held if task.role != "labeled")
    return Budget(words=math.floor(words * share) + references)


def has_budget(project: Project) -> bool:
    return project.settings.budget_words is not None or project.settings.budget_money is not None


def _words_of(listed: Sequence[Task]) -> int:
    return sum(task.words for task in listed if task.role == "labeled" and task.kind != "review")
