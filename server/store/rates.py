"""People's own rates. Money is counted in millionths."""

from typing import Literal, NamedTuple

from ..text import normalize
from .database import Database

Work = Literal["translate", "review"]


class Rate(NamedTuple):
    per_word: int
    per_sentence: int

    def price(self, words: int) -> int:
        return self.per_word * words + self.per_sentence

    def times(self, share: float) -> "Rate":
        return Rate(round(self.per_word * share), round(self.per_sentence * share))


class OwnRate(NamedTuple):
    translator: str
    work: Work
    rate: Rate


def work_of(kind: str) -> Work:
    """A second opinion is paid like any translation."""
    return "review" if kind == "review" else "translate"


def every(db: Database, project_id: int) -> list[OwnRate]:
    return db.all(
        lambda translator, work, **rate: OwnRate(translator, work, Rate(**rate)),
        "SELECT translator, work, per_word, per_sentence FROM rates WHERE project_id = :project ORDER BY person",
        project=project_id,
    )


def replace(db: Database, project_id: int, translator: str, work: Work, rate: Rate | None) -> None:
    key = {"project_id": project_id, "person": normalize(translator).casefold(), "work": work}
    with db.write():
        db.run("DELETE FROM rates WHERE project_id = :project_id AND person = :person AND work = :work", **key)
        if rate:
            row = key | {"translator": translator} | rate._asdict()
            db.add_many("rates", list(row), [list(row.values())])
