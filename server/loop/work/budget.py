"""What is spent, what is promised to open tasks, and what is left. Money is counted in millionths."""

from dataclasses import asdict, dataclass

from ....selection import Budget
from ...settings import ProjectSettings
from ...store import events, pay, task_changes, tasks
from ...store.database import Database
from ...store.projects import Project

MILLION = 1_000_000
NEARLY_SPENT = 0.9


def price(settings: ProjectSettings, kind: str, words: int) -> int | None:
    """None if the work has no rate."""
    per_word, per_sentence = settings.rate_per_word, settings.rate_per_sentence
    if kind == "review":
        per_word, per_sentence = settings.review_rate_per_word, settings.review_rate_per_sentence
    if per_word is None and per_sentence is None:
        return None
    return round((per_word or 0) * MILLION) * words + round((per_sentence or 0) * MILLION)


@dataclass
class Ledger:
    """Words are those translated. Money also covers reviewing."""

    settings: ProjectSettings
    paid_words: int
    paid_money: int
    open_words: int
    open_money: int

    @property
    def words_left(self) -> int | None:
        limit = self.settings.budget_words
        return None if limit is None else limit - self.paid_words - self.open_words

    @property
    def money_left(self) -> int | None:
        limit = self.settings.budget_money
        return None if limit is None else round(limit * MILLION) - self.paid_money - self.open_money

    @property
    def is_overspent(self) -> bool:
        return (self.words_left or 0) < 0 or (self.money_left or 0) < 0

    def covers(self, kind: str, words: int, cost: int | None) -> bool:
        has_words = kind == "review" or self.words_left is None or words <= self.words_left
        return has_words and (self.money_left is None or (cost or 0) <= self.money_left)

    def promise(self, kind: str, words: int, cost: int | None) -> None:
        self.open_words += 0 if kind == "review" else words
        self.open_money += cost or 0

    def affordable(self) -> Budget:
        """The most that could still be translated, with money kept back for its review."""
        settings, sentences, words = self.settings, None, self.words_left
        if self.money_left is not None:
            share = 1.0 if settings.reviewed_only else settings.review_share or 0.0
            per_word = (settings.rate_per_word or 0) + share * (settings.review_rate_per_word or 0)
            per_sentence = (settings.rate_per_sentence or 0) + share * (settings.review_rate_per_sentence or 0)
            if per_word:
                words = smallest(words, self.money_left // max(1, round(per_word * MILLION)))
            if per_sentence:
                sentences = self.money_left // max(1, round(per_sentence * MILLION))
        return Budget(sentences and max(0, sentences), words and max(0, words))


def smallest(*limits: int | None) -> int | None:
    return min((limit for limit in limits if limit is not None), default=None)


def ledger(db: Database, project: Project) -> Ledger:
    return Ledger(project.settings, **asdict(pay.totals(db, project.id)))


def price_unpriced(db: Database, project: Project) -> None:
    """Work done before there was a rate gets the first rate that is set. A later change leaves it alone."""
    for task in tasks.unpriced(db, project.id):
        if (cost := price(project.settings, task.kind, task.words)) is not None:
            task_changes.set_price(db, task, cost)


def warn_if_nearly_spent(db: Database, project: Project) -> None:
    spent, settings = ledger(db, project), project.settings
    for unit, used, limit in (
        ("words", spent.paid_words + spent.open_words, settings.budget_words),
        (settings.currency or "in money", (spent.paid_money + spent.open_money) / MILLION, settings.budget_money),
    ):
        if limit and used >= NEARLY_SPENT * limit:
            message = f"The budget is nearly spent: {used:,.10g} of {limit:,.10g} {unit} are paid or out."
            events.record(db, project.id, "budget_low", message, once=f"budget {limit} {unit}")
