"""What work costs, what is spent, what is held for open tasks, and what is left. Money is counted in millionths."""

from dataclasses import asdict, dataclass

from ....selection import Budget
from ...settings import ProjectSettings
from ...store import events, pay, rates
from ...store.database import Database
from ...store.projects import Project
from ...store.rates import OwnRate, Rate, work_of
from ...text import same_person

MILLION = 1_000_000
NEARLY_SPENT = 0.9


def rate_of(per_word: float | None, per_sentence: float | None) -> Rate | None:
    if per_word is None and per_sentence is None:
        return None
    return Rate(round((per_word or 0) * MILLION), round((per_sentence or 0) * MILLION))


def usual_rate(settings: ProjectSettings, kind: str) -> Rate | None:
    """The project's rate, for everyone who has none of their own."""
    if kind == "review":
        return rate_of(settings.review_rate_per_word, settings.review_rate_per_sentence)
    return rate_of(settings.rate_per_word, settings.rate_per_sentence)


def cost_of(settings: ProjectSettings, sentences: float, words: float) -> int | None:
    """Of translating them and reviewing the usual share, at the project's rates. None if translating has no rate."""
    if not (rate := usual_rate(settings, "translate")):
        return None
    return round(rate.per_word * words + rate.per_sentence * sentences) + review_cost(settings, sentences, words)


def review_cost(settings: ProjectSettings, sentences: float, words: float) -> int:
    """Of reviewing the usual share of them."""
    rate = (usual_rate(settings, "review") or Rate(0, 0)).times(_review_share(settings))
    return round(rate.per_word * words + rate.per_sentence * sentences)


def _review_share(settings: ProjectSettings) -> float:
    return 1.0 if settings.reviewed_only else settings.review_share or 0.0


def rounded(money: int) -> int:
    """To whole hundredths, with a half going up."""
    cent = MILLION // 100
    return (money + cent // 2) // cent * cent


def amount_in_words(settings: ProjectSettings, money: int) -> str:
    return f"{rounded(money) / MILLION:,.2f} {settings.currency}".strip()


@dataclass
class Ledger:
    """Words are those translated. Money also covers reviewing."""

    settings: ProjectSettings
    own_rates: list[OwnRate]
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

    def possible_rates(self, kind: str, usual: Rate | None, translator: str | None) -> list[Rate]:
        """This person's rate, or with no name the rates of everyone who might do the work."""
        own = [each for each in self.own_rates if each.work == work_of(kind)]
        if translator and (theirs := [each.rate for each in own if same_person(each.translator, translator)]):
            return theirs
        return ([usual] if usual else []) + ([] if translator else [each.rate for each in own])

    def affordable(self, translator: str | None = None, words_each: float = 0) -> Budget:
        """The most that could still be translated, with money kept back for its review.

        Words and sentences are paid from the same money, so it covers fewer sentences that have `words_each`.
        """
        settings, sentences, words = self.settings, None, self.words_left
        if self.money_left is not None:
            share = _review_share(settings)
            translating, reviewing = self._highest("translate", translator), self._highest("review", None)
            if per_word := translating.per_word + share * reviewing.per_word:
                words = smallest(words, self.money_left // max(1, round(per_word)))
            if per_sentence := translating.per_sentence + share * reviewing.per_sentence:
                sentences = self.money_left // max(1, round(per_sentence) + int(per_word * words_each))
        return Budget(sentences and max(0, sentences), words and max(0, words))

    def allows(self, sentences: int, words: int, translator: str | None = None) -> bool:
        """Whether these can be translated and reviewed. `affordable` gives two limits that may not hold together."""
        return self.affordable(translator, words / max(sentences, 1)).allows(sentences, words)

    def _highest(self, kind: str, translator: str | None) -> Rate:
        possible = [Rate(0, 0), *self.possible_rates(kind, usual_rate(self.settings, kind), translator)]
        return Rate(max(rate.per_word for rate in possible), max(rate.per_sentence for rate in possible))


def smallest(*limits: int | None) -> int | None:
    return min((limit for limit in limits if limit is not None), default=None)


def ledger(db: Database, project: Project) -> Ledger:
    return Ledger(project.settings, rates.every(db, project.id), **asdict(pay.totals(db, project.id)))


def warn_if_nearly_spent(db: Database, project: Project) -> None:
    spent, settings = ledger(db, project), project.settings
    for unit, used, limit in (
        ("words", spent.paid_words + spent.open_words, settings.budget_words),
        (settings.currency or "in money", (spent.paid_money + spent.open_money) / MILLION, settings.budget_money),
    ):
        if limit and used >= NEARLY_SPENT * limit:
            message = f"The budget is nearly spent: {used:,.10g} of {limit:,.10g} {unit} are paid or out."
            events.record(db, project.id, "budget_low", message, once=f"budget {limit} {unit}")
