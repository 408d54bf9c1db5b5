"""Saved models, their descent, and what each has learned."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

from .. import clock
from ..errors import NotFound
from ..text import normalize
from . import events, held_out, projects
from .database import Database
from .projects import Project

FOUNDATIONS = ("base", "background", "reverse background")
"""The kinds that a restart begins from."""

_LINEAGE = """WITH RECURSIVE lineage(id) AS (
    SELECT :checkpoint UNION SELECT parent_id FROM checkpoints JOIN lineage USING (id) WHERE parent_id IS NOT NULL
)"""


@dataclass(frozen=True)
class Checkpoint:
    id: int
    project_id: int
    parent_id: int | None
    kind: str
    folder: str
    source_lang: str
    target_lang: str
    spelling: dict[str, str]
    pruned: bool
    dev_score_id: int | None
    test_score_id: int | None
    created_at: str
    model: str
    """The base model that it comes from."""
    model_licence: str | None
    is_challenger: bool
    """It was made for a base change, and has not been the champion."""


class Changes(TypedDict, total=False):
    folder: str
    pruned: bool
    dev_score_id: int | None
    test_score_id: int | None


@dataclass(frozen=True)
class LearnedData:
    """How much was learned from one file or folder, or from paid work, whose `name` is None."""

    name: str | None
    role: str | None
    licence: str | None
    origin: str
    pairs: int
    words: int


def _checkpoint(spelling: str, **columns: Any) -> Checkpoint:
    return Checkpoint(**columns, spelling=json.loads(spelling))


def add(
    db: Database,
    project: Project,
    kind: str,
    folder: str,
    parent: Checkpoint | None,
    learned: Iterable[int] = (),
    *,
    reverse: bool = False,
    is_challenger: bool = False,
) -> int:
    with db.write():
        checkpoint_id = db.add(
            "checkpoints",
            project_id=project.id,
            parent_id=parent and parent.id,
            kind=kind,
            folder=folder,
            source_lang=project.target_lang if reverse else project.source_lang,
            target_lang=project.source_lang if reverse else project.target_lang,
            spelling=project.settings.spelling,
            created_at=clock.now(),
            model=project.model,
            model_licence=project.model_licence,
            is_challenger=is_challenger,
        )
        db.add_many("learned", ("checkpoint_id", "translation_id"), ((checkpoint_id, version) for version in learned))
    return checkpoint_id


def every(db: Database, project_id: int, *, reverse: bool = False) -> list[Checkpoint]:
    """Of one direction, newest first."""
    return db.all(
        _checkpoint,
        """SELECT c.* FROM checkpoints c JOIN projects p ON p.id = project_id
        WHERE p.id = :project AND (c.source_lang != p.source_lang) = :reverse ORDER BY c.id DESC""",
        project=project_id,
        reverse=reverse,
    )


def usable(db: Database, listed: Iterable[Checkpoint]) -> list[Checkpoint]:
    """Those that are on disk, and have learned no retracted work."""
    return [checkpoint for checkpoint in listed if not checkpoint.pruned and not is_tainted(db, checkpoint.id)]


def needed(db: Database, champion_id: int | None) -> list[Checkpoint]:
    """The champion, and the models that a restart, or a training after a last run, begins from."""
    line = lineage(db, champion_id)
    parent = line[1:2] if line and line[0].kind == "last" else []
    return line[:1] + [each for each in line[1:] if (each.kind in FOUNDATIONS or each in parent) and not each.pruned]


def measurable(db: Database, project: Project, checkpoint: Checkpoint) -> Checkpoint:
    """The checkpoint itself, or if it has learned the held-out set, its nearest ancestor on disk."""
    if checkpoint.kind != "last" or not held_out.is_used(db, project):
        return checkpoint
    ancestors = lineage(db, checkpoint.id)[1:]
    return ancestors[0] if checkpoint.pruned else next((each for each in ancestors if not each.pruned), ancestors[0])


def to_go_back_to(db: Database, project: Project, *, reverse: bool = False) -> list[Checkpoint]:
    """Those on disk besides the champion, best first.

    Any that learned retracted work come last, and the champion's own forerunners come before any that a rollback left.
    A last run is a forerunner too, though the next training began from its parent.
    """
    spoiled = tainted(db, project.id)
    own = {each.id for each in lineage(db, project.champion_id) if each.kind not in FOUNDATIONS}
    others = [each for each in every(db, project.id, reverse=reverse) if each.id != project.champion_id]
    own |= {each.id for each in others if each.kind == "last" and each.parent_id in own - {project.champion_id}}
    return sorted((each for each in others if not each.pruned), key=lambda one: (one.id in spoiled, one.id not in own))


def make_champion(db: Database, checkpoint: Checkpoint) -> None:
    """The project's base model is always the champion's."""
    with db.write():
        base = {"model": checkpoint.model, "model_licence": checkpoint.model_licence}
        db.change("projects", checkpoint.project_id, champion_id=checkpoint.id, **base)
        db.change("checkpoints", checkpoint.id, is_challenger=False)


def fall_back_to(db: Database, project_id: int, ancestor: Checkpoint, cause: str = "") -> None:
    """Make an ancestor the champion, and ask for a rebuild."""
    make_champion(db, ancestor)
    projects.request(db, project_id, "rebuild")
    message = f"{cause}Checkpoint {ancestor.id} is the champion until the model is rebuilt."
    events.record(db, project_id, "new_champion", message)


def by_id(db: Database, project_id: int, checkpoint_id: int | None) -> Checkpoint:
    for checkpoint in every(db, project_id):
        if checkpoint.id == checkpoint_id:
            return checkpoint
    raise NotFound(f"The project has no checkpoint {checkpoint_id}. `riffle project checkpoints` lists them.")


def lineage(db: Database, checkpoint_id: int | None) -> list[Checkpoint]:
    """A checkpoint, then its parent, and so on to the base."""
    return db.all(
        _checkpoint,
        f"{_LINEAGE} SELECT * FROM checkpoints WHERE id IN lineage ORDER BY id DESC",
        checkpoint=checkpoint_id,
    )


def learned_texts(db: Database, checkpoint_id: int, role: str) -> dict[int, str]:
    """The last translation of each segment that a checkpoint or its ancestors learned.

    One pass among synthetic pairs does not count, or a translation would miss its real training.
    """
    rows = db.conn.execute(
        f"""{_LINEAGE} SELECT t.segment_id, t.text FROM learned JOIN translations t ON t.id = translation_id
        WHERE checkpoint_id IN lineage AND replace(t.role, 'memory', 'labeled') = :role
        AND (SELECT kind FROM checkpoints WHERE id = checkpoint_id) NOT IN ('synthetic', 'final')
        ORDER BY checkpoint_id, t.id""",
        {"checkpoint": checkpoint_id, "role": role},
    )
    return {segment_id: normalize(text) for segment_id, text in rows}


def learned_data(db: Database, checkpoint_id: int) -> list[LearnedData]:
    return db.all(
        LearnedData,
        f"""{_LINEAGE}, seen AS (
            SELECT DISTINCT t.import_id, t.origin, t.segment_id
            FROM learned JOIN translations t ON t.id = translation_id WHERE checkpoint_id IN lineage
        )
        SELECT coalesce(i.folder, i.name) AS name, i.role, i.licence, seen.origin, count(*) AS pairs,
            sum(s.words) AS words
        FROM seen JOIN segments s ON s.id = seen.segment_id LEFT JOIN imports i ON i.id = seen.import_id
        GROUP BY 1, 2, 3, 4 ORDER BY min(seen.import_id)""",
        checkpoint=checkpoint_id,
    )


def synthetic_pairs_learned(db: Database, checkpoint_id: int) -> int:
    sql = f"{_LINEAGE} SELECT total(synthetic_pairs) FROM trainings WHERE checkpoint_id IN lineage"
    return int(db.value(sql, checkpoint=checkpoint_id))


def is_tainted(db: Database, checkpoint_id: int) -> bool:
    """Whether it or an ancestor learned a translation that is now retracted."""
    return bool(
        db.value(
            f"""{_LINEAGE} SELECT 1 FROM retracted CROSS JOIN learned USING (translation_id)
            WHERE checkpoint_id IN lineage LIMIT 1""",
            checkpoint=checkpoint_id,
        )
    )


def tainted(db: Database, project_id: int) -> set[int]:
    """The ids of all the project's checkpoints of which `is_tainted` holds."""
    sql = """WITH RECURSIVE tainted(id) AS (
        SELECT checkpoint_id FROM retracted CROSS JOIN learned USING (translation_id)
        WHERE retraction_id IN (SELECT id FROM retractions WHERE project_id = :project)
        UNION SELECT c.id FROM checkpoints c JOIN tainted t ON c.parent_id = t.id
    ) SELECT id FROM tainted"""
    return set(db.column(sql, project=project_id))


def update(db: Database, checkpoint_id: int, **changes: Unpack[Changes]) -> None:
    db.change("checkpoints", checkpoint_id, **changes)


def mark_folder_pruned(db: Database, folder: str) -> None:
    """In every project that shares it, as a simulation's do their base."""
    db.run("UPDATE checkpoints SET pruned = 1 WHERE folder = :folder", folder=folder)


def folders_on_disk(db: Database) -> list[str]:
    return db.column("SELECT DISTINCT folder FROM checkpoints WHERE NOT pruned")


def champion_and_base_folders(db: Database) -> list[str]:
    return db.column("SELECT folder FROM checkpoints WHERE id IN (SELECT champion_id FROM projects) OR kind = 'base'")
