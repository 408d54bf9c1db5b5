"""Who did how much, how, and what they are owed."""

from datetime import date
from pathlib import Path

from pydantic import BaseModel, Field

from ...integration.formats import write_table
from ..errors import RiffleError
from ..loop.work.budget import MILLION
from ..store import pay
from ..store.database import Database
from ..store.projects import Project


class StatementRow(BaseModel):
    translator: str
    sentences: int = Field(description="Translated, as are `words`.")
    words: int
    amount: float | None = Field(description="For translating and reviewing. None with no rate.")
    reviewed_sentences: int
    reviewed_words: int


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


def statement(
    db: Database, project: Project, since: date | None = None, until: date | None = None
) -> list[StatementRow]:
    """Each task counts once, on the UTC day of its first answer. Both dates are included, and so is retracted work."""
    if since and until and since > until:
        raise RiffleError(f"The range starts on {since}, after its end on {until}. Swap the two dates.")
    return [
        StatementRow(**vars(row), amount=None if row.money is None else row.money / MILLION)
        for row in pay.earnings(db, project.id, since or date.min, until or date.max)
    ]


def write_statement(rows: list[StatementRow], out: Path) -> None:
    write_table(out, list(StatementRow.model_fields), [list(row.model_dump().values()) for row in rows])


def translators(db: Database, project: Project) -> list[TranslatorInfo]:
    """The busiest first."""
    quality = {row.translator.lower(): vars(row) for row in pay.quality(db, project.id)}
    return [TranslatorInfo(**quality.get(row.translator.lower(), {}) | vars(row)) for row in pay.pace(db, project.id)]
