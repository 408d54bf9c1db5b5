"""How good the model's text for each segment was last expected to be."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .database import LISTED, Database, listed

_UNTRANSLATED = """FROM estimates e CROSS JOIN segments s ON s.id = e.segment_id
    WHERE s.project_id = :project AND s.state IN ('free', 'taken', 'set_aside')"""


class Estimate(NamedTuple):
    characters: int
    """What the text weighs in corpus chrF++."""
    confidence: float


def find(db: Database, inputs: str, segment_ids: Iterable[int]) -> dict[int, Estimate]:
    """Those that were made from the same inputs."""
    sql = f"SELECT segment_id, characters, confidence FROM estimates WHERE segment_id IN {LISTED} AND inputs = :inputs"
    rows = db.conn.execute(sql, {"listed": listed(segment_ids), "inputs": inputs})
    return {segment_id: Estimate(*estimate) for segment_id, *estimate in rows}


def save(db: Database, checkpoint_id: int | None, inputs: str, made: Mapping[int, Estimate]) -> None:
    rows = ((segment_id, checkpoint_id, inputs, *estimate) for segment_id, estimate in made.items())
    with db.write(dispensable=True):
        db.conn.executemany("INSERT OR REPLACE INTO estimates VALUES (?, ?, ?, ?, ?)", rows)


def latest_checkpoint(db: Database, project_id: int, champion_id: int | None) -> int | None:
    """The champion if it has estimates for untranslated segments, or else the newest checkpoint that has."""
    sql = f"SELECT checkpoint_id {_UNTRANSLATED} ORDER BY checkpoint_id IS :champion DESC, checkpoint_id DESC LIMIT 1"
    return db.value(sql, project=project_id, champion=champion_id)


def of_checkpoint(db: Database, project_id: int, checkpoint_id: int | None) -> dict[int, Estimate]:
    """Those for untranslated segments."""
    rows = db.conn.execute(
        f"SELECT segment_id, characters, confidence {_UNTRANSLATED} AND checkpoint_id IS :checkpoint",
        {"project": project_id, "checkpoint": checkpoint_id},
    )
    return {segment_id: Estimate(*estimate) for segment_id, *estimate in rows}
