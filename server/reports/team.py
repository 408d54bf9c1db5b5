"""Who did how much, how, and at what rate."""

from pydantic import BaseModel, Field

from ..loop.work.budget import MILLION
from ..store import pay, rates, sheet_imports
from ..store.database import Database
from ..store.paging import Page, Paging
from ..store.projects import Project
from .statement import RateLine, StatementRow, StatementTotal, statement, total_of, write_statement

__all__ = ["RateLine", "StatementRow", "StatementTotal", "statement", "total_of", "write_statement"]


class RateInfo(BaseModel):
    """Where both amounts of translating or of reviewing are none, the project's rate holds."""

    translator: str
    per_word: float | None = None
    per_sentence: float | None = None
    review_per_word: float | None = None
    review_per_sentence: float | None = None


class SheetImportInfo(BaseModel):
    id: int
    file: str
    translator: str
    first_named: str = Field(description="The translator that it was imported under, before any move.")
    batch_ids: list[int]
    translations: int
    created_at: str
    undone_at: str | None


class TranslatorInfo(BaseModel):
    translator: str
    sentences: int
    words: int
    reviewed_sentences: int
    words_per_hour: float | None = Field(description="By Label Studio's timer; sheets have none.")
    edit_share: float | None = Field(default=None, description="The mean change to a draft: 0 is none, 1 a rewrite.")
    suspects: int = Field(default=0, description="Answers that failed a check, whatever the verdict.")
    retracted: int = 0
    agreement: float | None = Field(default=None, description="Mean chrF++ with others, on sentences done twice.")
    agreement_sentences: int = 0


def list_rates(db: Database, project: Project) -> list[RateInfo]:
    """The people who have rates of their own."""
    people: dict[str, dict[str, float]] = {}
    for own in rates.every(db, project.id):
        prefix = "review_" if own.work == "review" else ""
        amounts = {prefix + name: money / MILLION for name, money in own.rate._asdict().items()}
        people.setdefault(own.translator, {}).update(amounts)
    return [RateInfo(translator=translator, **amounts) for translator, amounts in people.items()]


def list_sheet_imports(db: Database, project: Project, paging: Paging | None = None) -> Page[SheetImportInfo]:
    """Newest first."""
    return sheet_imports.page(db, project.id, paging).shown_as(SheetImportInfo)


def translators(db: Database, project: Project) -> list[TranslatorInfo]:
    """The busiest first."""
    quality = {row.translator.lower(): vars(row) for row in pay.quality(db, project.id)}
    return [TranslatorInfo(**quality.get(row.translator.lower(), {}) | vars(row)) for row in pay.pace(db, project.id)]
