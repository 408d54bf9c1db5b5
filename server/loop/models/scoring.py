"""A checkpoint's score on the dev or the test set as it stands now, and a round's point on the curve."""

from ....training.decoding.settings import DecodeSettings
from ...jobs.decoding import Evaluate
from ...store import checkpoints, held_out, rounds, scores, trainings, translations
from ...store.checkpoints import Checkpoint
from ...store.database import Database
from ...store.projects import Project
from ...store.rounds import Round
from ...store.scores import Score
from ..context import Loop


def score(loop: Loop, project: Project, checkpoint: Checkpoint, role: str) -> Score | None:
    """Measured once, then read from the store. None if the set is empty.

    A last run's model has learned the held-out set, so its dev score is its parent's.
    """
    if role == "dev":
        checkpoint = checkpoints.measurable(loop.db, project, checkpoint)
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


def score_start(loop: Loop, project: Project, round: Round) -> None:
    """Before a round trains. Earlier rounds that had nothing to be scored on get this score too."""
    champion = loop.champion(project)
    if round.start_score_id is None and (start := score(loop, project, champion, "dev")):
        with loop.db.write():
            rounds.update(loop.db, round.id, start_score_id=start.id)
            rounds.score_unscored(loop.db, project.id, champion.id, start.id)


def put_on_curve(loop: Loop, project: Project, round: Round) -> None:
    db, champion, (dev, test) = loop.db, loop.champion(project), score_champion(loop, project)
    is_measured = champion.kind != "last" or set(trainings.kinds_in_round(db, round.id)) - {"last"}
    start_id = rounds.by_id(db, round.id).start_score_id
    gain = _gain(db, project, start_id, dev.id) if dev and is_measured else None
    middle, low, high = gain or (None, None, None)
    with db.write():
        rounds.update(db, round.id, champion_id=champion.id, on_held_out=held_out.is_used(db, project))
        rounds.update(db, round.id, dev_score_id=dev.id if dev else None, test_score_id=test.id if test else None)
        rounds.update(db, round.id, gain=middle, gain_low=low, gain_high=high)


def _gain(db: Database, project: Project, before_id: int | None, after_id: int) -> tuple[float, float, float] | None:
    """With its interval, on the sentences that both were scored on: answers may have come in between."""
    from ....training.metrics import paired_gain  # sacreBLEU is slow to import.

    if before_id == after_id:
        return 0.0, 0.0, 0.0
    before, after = scores.outputs(db, before_id), scores.outputs(db, after_id)
    rows = [
        (after[source], before[source], project.spelling.apply(target))
        for source, target in translations.references(db, project, "dev")
        if source in before and source in after
    ]
    return paired_gain(*zip(*rows, strict=True)) if rows else None
