"""Totals of the work that was done and of what it cost. Money is counted in millionths."""

from dataclasses import dataclass
from datetime import date

from .database import Database
from .rates import Work
from .segments import Size
from .versions import AUTHOR, NOT_UNDONE

_VOLUME = """translator, sum(kind != 'review') AS sentences, sum((kind != 'review') * words) AS words,
    sum(kind = 'review') AS reviewed_sentences, sum((kind = 'review') * words) AS reviewed_words"""


@dataclass(frozen=True)
class Totals:
    """Words are those translated. Money also covers reviewing."""

    paid_words: int
    paid_money: int
    open_words: int
    open_money: int


@dataclass(frozen=True)
class Volume:
    translator: str
    sentences: int
    words: int
    reviewed_sentences: int
    reviewed_words: int


@dataclass(frozen=True)
class Earnings:
    translator: str
    work: Work
    per_word: int | None
    per_sentence: int | None
    rate_share: float
    unpaid: bool
    sentences: int
    words: int
    money: int | None


@dataclass(frozen=True)
class Pace(Volume):
    words_per_hour: float | None


@dataclass(frozen=True)
class Quality:
    translator: str
    edit_share: float | None = None
    suspects: int = 0
    retracted: int = 0
    agreement: float | None = None
    agreement_sentences: int = 0


def totals(db: Database, project_id: int) -> Totals:
    sql = "SELECT paid_words, paid_money, open_words, open_money FROM spending WHERE project_id = :project"
    return db.first(Totals, sql, project=project_id) or Totals(0, 0, 0, 0)


def paid_for(db: Database, project_id: int, *, evaluation: bool) -> Size:
    """What was translated for the dev and test sets, or else for training."""
    return db.all(
        Size,
        """SELECT count(*) AS segments, coalesce(sum(words), 0) AS words FROM tasks
        WHERE project_id = :project AND paid AND (role != 'labeled') = :evaluation AND kind != 'review'""",
        project=project_id,
        evaluation=evaluation,
    )[0]


def unpaid_words(db: Database, project_id: int) -> int:
    return db.value(
        "SELECT coalesce(sum(words), 0) FROM tasks WHERE project_id = :project AND unpaid", project=project_id
    )


def earnings(db: Database, project_id: int, since: date = date.min, until: date = date.max) -> list[Earnings]:
    """By person and rate. Each task counts on the UTC day when it was paid, or if it is unpaid, when it was done."""
    return db.all(
        Earnings,
        """SELECT translator, iif(kind = 'review', 'review', 'translate') AS work, per_word, per_sentence, rate_share,
            unpaid, count(*) AS sentences, sum(words) AS words, sum(price) AS money
        FROM tasks WHERE project_id = :project AND (paid OR unpaid)
        AND substr(iif(paid, paid_at, answered_at), 1, 10) BETWEEN :since AND :until
        GROUP BY translator COLLATE NOCASE, work, per_word, per_sentence, rate_share, unpaid
        ORDER BY translator COLLATE NOCASE, work DESC, rate_share DESC, per_word, per_sentence""",
        project=project_id,
        since=since.isoformat(),
        until=until.isoformat(),
    )


def pace(db: Database, project_id: int) -> list[Pace]:
    """The busiest person first."""
    timed = "iif(kind != 'review' AND seconds > 0, {}, NULL)"
    return db.all(
        Pace,
        f"""SELECT {_VOLUME}, 3600.0 * sum({timed.format("words")}) / sum({timed.format("seconds")}) AS words_per_hour
        FROM tasks WHERE project_id = :project AND done
        GROUP BY translator COLLATE NOCASE ORDER BY words DESC""",
        project=project_id,
    )


def quality(db: Database, project_id: int) -> list[Quality]:
    """From each person's last answer to each task."""
    return db.all(
        Quality,
        f"""WITH answers AS MATERIALIZED (
            SELECT max(t.id), t.id, t.segment_id, t.agreement, t.edit_share, t.findings, {AUTHOR} AS translator
            FROM tasks k CROSS JOIN translations t ON t.task_id = k.id
            WHERE k.project_id = :project AND k.kind != 'review' AND {NOT_UNDONE} GROUP BY t.task_id, {AUTHOR}
        ), compared AS (SELECT segment_id, avg(agreement) AS shared FROM answers WHERE agreement IS NOT NULL GROUP BY 1)
        SELECT translator, avg(edit_share) AS edit_share, sum(findings != '[]') AS suspects,
            sum(id IN (SELECT translation_id FROM retracted)) AS retracted,
            avg(shared) AS agreement, count(shared) AS agreement_sentences
        FROM answers LEFT JOIN compared USING (segment_id) GROUP BY lower(translator)""",
        project=project_id,
    )


def people(db: Database, project_id: int) -> list[str]:
    """Everyone who has answered a task, in each spelling of their name."""
    return db.column(
        f"""SELECT translator FROM tasks WHERE project_id = :project AND translator IS NOT NULL
        UNION SELECT {AUTHOR} FROM tasks k JOIN translations t ON t.task_id = k.id
        WHERE k.project_id = :project AND {NOT_UNDONE}""",
        project=project_id,
    )
