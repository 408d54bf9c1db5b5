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
