"""Who did how much, how, and what they are owed."""

from datetime import date
from pathlib import Path

from pydantic import BaseModel, Field

from ...integration.formats import write_table
from ..errors import RiffleError
from ..loop.work.budget import MILLION
from ..store.database import Database
from ..store.projects import Project

_VOLUME = """translator, sum(kind != 'review') AS sentences, sum((kind != 'review') * words) AS words,
    sum(kind = 'review') AS reviewed_sentences, sum((kind = 'review') * words) AS reviewed_words"""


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
    rows = db.rows(
        f"""SELECT {_VOLUME}, sum(price) / {MILLION}.0 AS amount FROM tasks WHERE project_id = :project AND paid
        AND substr(answered_at, 1, 10) BETWEEN :since AND :until GROUP BY translator COLLATE NOCASE""",
        project=project.id,
        since=(since or date.min).isoformat(),
        until=(until or date.max).isoformat(),
    )
    return [StatementRow(**row) for row in rows]


def write_statement(rows: list[StatementRow], out: Path) -> None:
    write_table(out, list(StatementRow.model_fields), [list(row.model_dump().values()) for row in rows])


def translators(db: Database, project: Project) -> list[TranslatorInfo]:
    """The busiest first."""
    timed = "iif(kind != 'review' AND seconds > 0, {}, NULL)"
    people = db.rows(
        f"""SELECT {_VOLUME}, 3600.0 * sum({timed.format("words")}) / sum({timed.format("seconds")}) AS words_per_hour
        FROM tasks WHERE project_id = :project AND (paid OR state = 'answered')
        GROUP BY translator COLLATE NOCASE ORDER BY words DESC""",
        project=project.id,
    )
    details = db.rows(
        """WITH answers AS MATERIALIZED (
            SELECT max(t.id), t.* FROM tasks k CROSS JOIN translations t ON t.task_id = k.id
            WHERE k.project_id = :project AND k.kind != 'review' GROUP BY t.task_id, t.translator
        ), compared AS (SELECT segment_id, avg(agreement) AS shared FROM answers WHERE agreement IS NOT NULL GROUP BY 1)
        SELECT lower(translator) AS person, avg(edit_share) AS edit_share, sum(findings != '[]') AS suspects,
            sum(id IN (SELECT translation_id FROM retracted)) AS retracted,
            avg(shared) AS agreement, count(shared) AS agreement_sentences
        FROM answers LEFT JOIN compared USING (segment_id) GROUP BY 1""",
        project=project.id,
    )
    by_person = {row["person"].lower(): row for row in details}
    return [TranslatorInfo(**person, **by_person.get(person["translator"].lower(), {})) for person in people]
