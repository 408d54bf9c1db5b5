"""How good the model's text for each segment was last expected to be."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .database import LISTED, Database, listed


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


def latest(db: Database, project_id: int, champion_id: int | None) -> tuple[int | None, dict[int, Estimate]]:
    """A checkpoint, and its estimates for untranslated segments: the champion's if it has any, or else the newest."""
    own = """FROM estimates e CROSS JOIN segments s ON s.id = e.segment_id
        WHERE s.project_id = :project AND s.state IN ('free', 'taken', 'set_aside')"""
    sql = f"SELECT checkpoint_id {own} ORDER BY checkpoint_id IS :champion DESC, checkpoint_id DESC LIMIT 1"
    checkpoint_id = db.value(sql, project=project_id, champion=champion_id)
    rows = db.conn.execute(
        f"SELECT segment_id, characters, confidence {own} AND checkpoint_id IS :checkpoint",
        {"project": project_id, "checkpoint": checkpoint_id},
    )
    return checkpoint_id, {segment_id: Estimate(*estimate) for segment_id, *estimate in rows}
