"""How nearest-neighbour decoding scored with each model, and the part of the memory that it can be tried on."""

from typing import NamedTuple

from ...training.decoding.hints import Strength
from ...training.neighbours.tuning import Tuning
from .database import Database

_MEMORY = """FROM standing_translations t LEFT JOIN imports i ON i.id = t.import_id
    WHERE t.project_id = :project AND t.status = 'accepted' AND t.role NOT IN ('dev', 'test')
    AND (i.id IS NULL OR i.state = 'active')"""


class Tuned(NamedTuple):
    memory_size: int
    strength: Strength | None


def find(db: Database, project_id: int, model: str) -> Tuned | None:
    """`model` names the weights and the decoding settings."""
    return db.first(
        lambda memory_size, floor, most: Tuned(memory_size, None if floor is None else Strength(floor, most)),
        "SELECT memory_size, floor, most FROM neighbour_tunings WHERE project_id = :project AND model = :model",
        project=project_id,
        model=model,
    )


def save(db: Database, project_id: int, model: str, memory_size: int, tuning: Tuning) -> None:
    with db.write(dispensable=True):
        db.run(
            """INSERT OR REPLACE INTO neighbour_tunings
            (project_id, model, memory_size, floor, most, pairs, plain_chrf, best_chrf)
            VALUES (:project, :model, :size, :floor, :most, :pairs, :plain, :best)""",
            project=project_id,
            model=model,
            size=memory_size,
            floor=tuning.strength and tuning.strength.floor,
            most=tuning.strength and tuning.strength.most,
            pairs=tuning.pairs,
            plain=tuning.plain_chrf,
            best=tuning.best_chrf,
        )


def memory_size(db: Database, project_id: int) -> int:
    """The accepted translations of people and of current files, outside the dev and test sets."""
    return db.value(f"SELECT count(*) {_MEMORY}", project=project_id)


def sample(db: Database, project_id: int, limit: int, *, learned_too: bool) -> list[int]:
    """Segments of the memory, in an order that looks random and is always the same."""
    return db.column(
        f"""SELECT DISTINCT t.segment_id {_MEMORY} AND (:learned_too OR t.segment_id NOT IN (
            SELECT segment_id FROM learned JOIN translations ON id = translation_id WHERE project_id = :project
        )) ORDER BY t.segment_id * 2654435761 % 4294967296 LIMIT :limit""",
        project=project_id,
        limit=limit,
        learned_too=learned_too,
    )
