"""A person's own rates, which take the place of the project's."""

from typing import Annotated

from pydantic import BaseModel, Field

from ..errors import Conflict
from ..loop.work import budget, paying
from ..store import projects, rates
from ..store.database import Database
from ..store.projects import Project
from .effects import Effects, watching
from .people import known_as

Amount = Annotated[float | None, Field(ge=0, le=1e6)]


class PersonalRates(BaseModel):
    """Translating and reviewing each have the project's rate unless one of their two amounts is given."""

    per_word: Amount = None
    per_sentence: Amount = None
    review_per_word: Amount = None
    review_per_sentence: Amount = None


VOLUNTEER = PersonalRates(per_word=0, per_sentence=0, review_per_word=0, review_per_sentence=0)


class RateChange(BaseModel):
    translator: str
    rates: PersonalRates
    effects: Effects


def set_rate(
    db: Database, project: Project, translator: str, own: PersonalRates, *, dry_run: bool = False
) -> RateChange:
    """It holds for all that the person hands in from now on. What is paid keeps its price."""
    with watching(db, project, dry_run=dry_run) as effects:
        project, translator = projects.by_id(db, project.id), known_as(db, project, translator)
        rates.replace(db, project.id, translator, "translate", budget.rate_of(own.per_word, own.per_sentence))
        rates.replace(
            db, project.id, translator, "review", budget.rate_of(own.review_per_word, own.review_per_sentence)
        )
        paying.reprice(db, project)
        if (left := budget.ledger(db, project).money_left or 0) < 0:
            raise Conflict(
                f"If {translator} did the work that is out, it would pass the budget by "
                f"{budget.amount_in_words(project.settings, -left)}. Raise budget_money, or cancel a batch."
            )
    return RateChange(translator=translator, rates=own, effects=effects)
