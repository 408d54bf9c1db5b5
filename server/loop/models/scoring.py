"""A checkpoint's score on the dev or the test set as it stands now."""

from ....training.decoding.settings import DecodeSettings
from ...store import scores, translations
from ...store.checkpoints import Checkpoint
from ...store.database import Row
from ...store.projects import Project
from ..context import Loop


def score(loop: Loop, project: Project, checkpoint: Checkpoint, role: str) -> Row | None:
    """Measured once, then read from the store. None if the set is empty."""
    pairs = translations.references(loop.db, project, role)
    found = score_on(loop, project, checkpoint, pairs) if pairs else None
    loop.db.change("checkpoints", checkpoint.id, **{f"{role}_score_id": found and found["id"]})
    return found


def score_champion(loop: Loop, project: Project) -> tuple[Row | None, Row | None]:
    """On dev, and on test."""
    champion = loop.champion(project)
    return score(loop, project, champion, "dev"), score(loop, project, champion, "test")


def score_on(loop: Loop, project: Project, checkpoint: Checkpoint, pairs: list[tuple[str, str]]) -> Row:
    settings = project.settings
    if known := scores.find(loop.db, checkpoint.folder, pairs, settings):
        return known
    result = loop.run(
        project,
        "evaluate",
        spec=loop.spec(checkpoint),
        pairs=pairs,
        decoding=settings.only(DecodeSettings),
        metric=settings.dev_metric,
    )
    return scores.save(loop.db, checkpoint.folder, pairs, settings, result)
