"""What each person is owed. A person's amount is rounded once, here, and every other figure adds up to it."""

from datetime import date
from itertools import groupby
from pathlib import Path

from pydantic import BaseModel, Field

from ...integration.formats import write_table
from ..errors import RiffleError
from ..loop.work.budget import MILLION, rounded
from ..store import pay
from ..store.database import Database
from ..store.pay import Earnings
from ..store.projects import Project
from ..store.rates import Work


class RateLine(BaseModel):
    work: Work
    per_word: float | None
    per_sentence: float | None
    sentences: int
    words: int
    amount: float | None
    match_share: float = Field(default=1, description="The share of the full rate that is left by near matches.")


class StatementTotal(BaseModel):
    sentences: int = Field(description="Translated, as are `words`.")
    words: int
    amount: float | None = Field(description="For translating and reviewing, in whole hundredths. None with no rate.")
    reviewed_sentences: int
    reviewed_words: int
    unpaid_words: int = Field(description="Late work that no budget was free for. It is in no other figure.")


class StatementRow(StatementTotal):
    translator: str
    currency: str
    since: date | None = Field(description="The period's first day; none if it has no start.")
    until: date | None
    rates: list[RateLine] = Field(description="The work and the amount, split by rate.")


COLUMNS = (
    *("translator", "sentences", "words", "amount", "reviewed_sentences", "reviewed_words"),
    *("unpaid_words", "currency", "since", "until"),
)


def statement(
    db: Database, project: Project, since: date | None = None, until: date | None = None
) -> list[StatementRow]:
    """Each task counts once, on the UTC day when it was paid. Both dates are included, and so is retracted work."""
    if since and until and since > until:
        raise RiffleError(f"The range starts on {since}, after its end on {until}. Swap the two dates.")
    earnings = pay.earnings(db, project.id, since or date.min, until or date.max)
    by_person = groupby(earnings, key=lambda line: line.translator.lower())
    return [_row(list(lines), project.settings.currency, since, until) for _, lines in by_person]


def total_of(rows: list[StatementRow]) -> StatementTotal:
    counts = {name: sum(getattr(row, name) for row in rows) for name in StatementTotal.model_fields if name != "amount"}
    return StatementTotal(**counts, amount=_sum([row.amount for row in rows]))


def write_statement(rows: list[StatementRow], out: Path, *, by_rate: bool = False) -> None:
    write_table(out, *(table_by_rate(rows) if by_rate else table_by_person(rows)))


Table = tuple[list[str], list[list[str | int | float | None]]]


def table_by_person(rows: list[StatementRow]) -> Table:
    """With no row for the total, which a program that adds up the file would count as a person."""
    return list(COLUMNS), [[fields[name] for name in COLUMNS] for fields in (r.model_dump(mode="json") for r in rows)]


def table_by_rate(rows: list[StatementRow]) -> Table:
    """A row for each person and rate, and last the total of them all."""
    header = ["translator", *RateLine.model_fields, "currency", "since", "until"]
    if not rows:
        return header, []
    period = [rows[0].currency, *(day and day.isoformat() for day in (rows[0].since, rows[0].until))]
    lines = [[row.translator, *line.model_dump().values(), *period] for row in rows for line in row.rates]
    total = total_of(rows)
    sizes = total.sentences + total.reviewed_sentences, total.words + total.reviewed_words
    return header, [*lines, [None, "total", None, None, *sizes, total.amount, None, *period]]


def _row(earnings: list[Earnings], currency: str, since: date | None, until: date | None) -> StatementRow:
    lines, so_far = [], 0
    for line in (line for line in earnings if not line.unpaid):
        # Rounding the running sum makes the lines add up to the person's amount.
        before, so_far = so_far, so_far + (line.money or 0)
        share = None if line.money is None else rounded(so_far) - rounded(before)
        per_word, per_sentence, amount = (
            None if money is None else money / MILLION for money in (line.per_word, line.per_sentence, share)
        )
        sizes = {"sentences": line.sentences, "words": line.words, "match_share": line.rate_share}
        lines.append(RateLine(work=line.work, per_word=per_word, per_sentence=per_sentence, amount=amount, **sizes))
    translated, reviewed = ([line for line in lines if line.work == work] for work in ("translate", "review"))
    return StatementRow(
        translator=earnings[0].translator,
        sentences=sum(line.sentences for line in translated),
        words=sum(line.words for line in translated),
        amount=_sum([line.amount for line in lines]),
        reviewed_sentences=sum(line.sentences for line in reviewed),
        reviewed_words=sum(line.words for line in reviewed),
        unpaid_words=sum(line.words for line in earnings if line.unpaid),
        currency=currency,
        since=since,
        until=until,
        rates=lines,
    )


def _sum(amounts: list[float | None]) -> float | None:
    known = [round(amount * 100) for amount in amounts if amount is not None]
    return sum(known) / 100 if known else None
