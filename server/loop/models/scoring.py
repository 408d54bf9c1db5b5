"""A checkpoint's score on the dev or the test set as it stands now."""

from ....training.decoding.settings import DecodeSettings
from ...jobs.decoding import Evaluate
from ...store import checkpoints, scores, translations
from ...store.checkpoints import Checkpoint
from ...store.projects import Project
from ...store.scores import Score
from ..context import Loop


def score(loop: Loop, project: Project, checkpoint: Checkpoint, role: str) -> Score | None:
    """Measured once, then read from the store. None if the set is empty."""
    pairs = translations.references(loop.db, project, role)
    found = score_on(loop, project, checkpoint, pairs) if pairs else None
    score_id = found.id if found else None
    with loop.db.write(dispensable=True):
        if role == "dev":
            checkpoints.update(loop.db, checkpoint.id, dev_score_id=score_id)
        else:
            checkpoints.update(loop.db, checkpoint.id, test_score_id=score_id)
    return found


def score_champion(loop: Loop, project: Project) -> tuple[Score | None, Score | None]:
    """On dev, and on test."""
    champion = loop.champion(project)
    return score(loop, project, champion, "dev"), score(loop, project, champion, "test")


def score_on(loop: Loop, project: Project, checkpoint: Checkpoint, pairs: list[tuple[str, str]]) -> Score:
    settings = project.settings
    if known := scores.find(loop.db, checkpoint.folder, pairs, settings):
        return known
    result = loop.run(
        project, Evaluate(loop.spec(checkpoint), pairs, settings.only(DecodeSettings), settings.dev_metric)
    )
    with loop.db.write(dispensable=True):
        return scores.save(loop.db, checkpoint.folder, pairs, settings, result)
