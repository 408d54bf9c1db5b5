"""The translations in use, as pairs to train and score on."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..text import normalize
from . import held_out
from .database import LISTED, Database, listed
from .projects import Project


class Label(NamedTuple):
    translation_id: int
    segment_id: int
    source: str
    target: str
    origin: str

    @property
    def pair(self) -> tuple[str, str]:
        return self.source, self.target


_IN_USE = "segments s JOIN translations t ON t.id = s.translation_id WHERE s.project_id = :project"
# A source in the dev or the test set is not learned in any other context either.
_NOT_IN_A_SET = """substr(s.digest, 1, 16) NOT IN (
    SELECT substr(digest, 1, 16) FROM segments WHERE project_id = :project AND role IN ('dev', 'test')
)"""
_NOT_HELD_OUT = f"""{_NOT_IN_A_SET} AND substr(s.digest, 1, 16) NOT IN (
    SELECT substr(digest, 1, 16) FROM held_out h CROSS JOIN segments ON segments.id = h.segment_id
    WHERE h.project_id = :project
)"""


def _labels(db: Database, project: Project, tables_and_condition: str, **parameters: object) -> list[Label]:
    rows = db.conn.execute(
        f"SELECT t.id, s.id, s.text, t.text, t.origin FROM {tables_and_condition}",
        {"project": project.id, **parameters},
    )
    return [Label(version, segment, source, normalize(text), origin) for version, segment, source, text, origin in rows]


def references(db: Database, project: Project, role: str) -> list[tuple[str, str]]:
    """The dev or the test set. What is held out is the dev set of a project that has none of its own."""
    if role == "dev" and held_out.is_used(db, project):
        return [label.pair for label in held(db, project)]
    return [label.pair for label in _labels(db, project, f"{_IN_USE} AND s.role = :role ORDER BY s.id", role=role)]


def _of_pool(db: Database, project: Project, condition: str, tables: str = _IN_USE) -> list[Label]:
    reviewed = "AND (t.reviewed OR t.origin != 'human')" if project.settings.reviewed_only else ""
    return _labels(db, project, f"{tables} AND s.role = 'pool' AND {condition} {reviewed} ORDER BY t.id")


def held(db: Database, project: Project) -> list[Label]:
    """The translations of the segments that are held out."""
    condition = f"s.id = h.segment_id AND h.project_id = :project AND {_NOT_IN_A_SET}"
    return _of_pool(db, project, condition, f"held_out h CROSS JOIN {_IN_USE}")


def unheld(db: Database, project: Project) -> list[Label]:
    """The pool's translations that are in no set."""
    return _of_pool(db, project, _NOT_HELD_OUT)


def segments_learned(db: Database, checkpoint_ids: Iterable[int]) -> set[int]:
    """Those whose source any of these checkpoints was itself trained on, in any context."""
    sql = f"""SELECT other_id FROM learned CROSS JOIN translations t ON t.id = translation_id
        JOIN same_source s ON s.segment_id = t.segment_id WHERE checkpoint_id IN {LISTED}"""
    return set(db.column(sql, listed=listed(checkpoint_ids)))


def never_trained(db: Database, project: Project) -> list[Label]:
    """Those that could still be held out."""
    trained = "SELECT 1 FROM same_source JOIN segments o ON o.id = other_id WHERE segment_id = s.id AND o.trained"
    return _of_pool(db, project, f"{_NOT_HELD_OUT} AND NOT EXISTS ({trained})")


def trainable(db: Database, project: Project, *, with_held_out: bool = False) -> list[Label]:
    labels = _of_pool(db, project, _NOT_IN_A_SET if with_held_out else _NOT_HELD_OUT)
    if not project.settings.learn_memory:
        return labels
    remembered = {label.segment_id: label for label in _imported(db, project, "memory")}
    taken = {label.segment_id for label in labels}
    return labels + [label for label in remembered.values() if label.segment_id not in taken]


def background(db: Database, project: Project) -> list[Label]:
    return _imported(db, project, "background")


def _imported(db: Database, project: Project, role: str) -> list[Label]:
    return _labels(
        db,
        project,
        f"""imports i JOIN standing_translations own ON own.import_id = i.id JOIN segments s ON s.id = own.segment_id
        JOIN translations t ON t.id = coalesce((
            SELECT id FROM standing_translations WHERE segment_id = s.id AND for_segment AND +status = 'accepted'
        ), own.id)
        WHERE i.project_id = :project AND i.role = :role AND i.state = 'active' AND t.status = 'accepted'
        AND {_NOT_HELD_OUT} ORDER BY own.id""",
        role=role,
    )


def known_texts(db: Database, project_id: int) -> Iterator[str]:
    """Every source, translation and term, except the test set's translations."""
    rows = db.conn.execute(
        """SELECT text FROM segments WHERE project_id = :project AND role IS NOT NULL
        UNION ALL SELECT text FROM translations WHERE project_id = :project AND role != 'test'
        UNION ALL SELECT target FROM terms WHERE project_id = :project""",
        {"project": project_id},
    )
    return (text for (text,) in rows)


def text_in_use(db: Database, segment_id: int) -> str | None:
    """As it was typed."""
    sql = "SELECT t.text FROM segments s JOIN translations t ON t.id = s.translation_id WHERE s.id = :id"
    return db.value(sql, id=segment_id)
