"""The steps of a round. Each is safe to repeat, and stores the next step only when its own work is stored.

Round 0 pays for nothing but a missing dev and test set. It scores the base model and learns what was imported.
"""

from ...selection import Budget
from .. import clock
from ..store import checkpoints, events, segments, tasks
from ..store.database import Database
from ..store.projects import Project
from ..store.rounds import Round
from ..store.tasks import OUT
from ..wording import counted
from . import readiness, stopping
from .context import Loop, Waiting
from .models import back_translation, learning, plans
from .models.champions import ensure_champion
from .models.scoring import score, score_champion
from .work import picking

LOOSE = "round_id IS NULL AND kind = 'translate' AND role = 'labeled' AND state != 'withdrawn'"
"""SQL for the tasks that the next round takes on: the reserve, sheets, work sent back, and the last round's rest."""

NEEDS_SHEET = "Waiting for a batch to go out: run `riffle batch export`, or serve the project with Label Studio."


def selecting(loop: Loop, project: Project, round: Round) -> None:
    db = loop.db
    ensure_champion(loop, project)
    picking.buy_references(loop, project, round.id)
    if round.number == 0:
        adopt(db, project, round, "round_id IS NULL AND kind = 'translate' AND role != 'labeled'")
    else:
        adopt(db, project, round, LOOSE)
        if loop.channel_for(project):
            picking.pick(loop, project, "train", _still_wanted(db, project, round), round.id)
        if not readiness.batch_progress(db, project, round.id).tasks:
            _nothing_to_send(loop, project)
            return
    db.change("rounds", round.id, step="publishing")


def publishing(loop: Loop, project: Project, round: Round) -> None:
    db, channel = loop.db, loop.channel_for(project)
    if channel:
        channel.exchange(project)
    if tasks.where(db, project.id, "round_id = :round AND state = 'new'", round=round.id):
        raise Waiting(NEEDS_SHEET if channel is None else "Waiting to publish the batch.")
    with db.write():
        db.change("rounds", round.id, step="translating", published_at=clock.now())
        if out := tasks.where(db, project.id, f"round_id = :round AND {OUT}", round=round.id):
            size = f"{counted(len(out), 'task')}, {counted(sum(task['words'] for task in out), 'word')}"
            events.record(db, project.id, "batch_ready", f"The batch of round {round.number} is ready: {size}.")


def translating(loop: Loop, project: Project, round: Round) -> None:
    db = loop.db
    if round.number > 0:
        adopt(db, project, round, f"{LOOSE} AND channel = 'sheet'")
        if not readiness.batch_progress(db, project, round.id).tasks:
            db.change("rounds", round.id, step="selecting")  # every task was withdrawn
            return
    if not round.reserve_picked:
        _pick_reserve(loop, project, round)
    readiness.await_batch(db, project, round)
    _await_dev_set(loop, project, round)
    release_reserve(db, project)
    if round.number > 0 or any(plans.plan(db, project, kind) for kind in ("background", "imported")):
        readiness.await_window(project)
    db.change("rounds", round.id, step="training")


def training(loop: Loop, project: Project, round: Round) -> None:
    db = loop.db
    _await_dev_set(loop, project, round)
    if round.number == 0:
        for role in ("dev", "test"):
            score(loop, project, checkpoints.lineage(db, project.champion_id)[-1], role)
    with db.write():
        # Answers that come during the training belong to the next round.
        tasks.change(db, tasks.where(db, project.id, f"round_id = :round AND {OUT}", round=round.id), round_id=None)
        db.change("rounds", round.id, **_paid_from_pool(db, project) if round.number else {"sentences": 0, "words": 0})
    learning.learn(loop, project, "round" if round.number else "imported", round.id)
    if round.number:
        back_translation.after_round(loop, project, round.id)
    db.change("rounds", round.id, **_point(loop, project), step="done", finished_at=clock.now())


STEPS = {"selecting": selecting, "publishing": publishing, "translating": translating, "training": training}


def finish(loop: Loop, project: Project, reason: str) -> None:
    last = loop.db.value("SELECT max(id) FROM rounds WHERE project_id = :id AND step = 'done'", id=project.id)
    if last and project.settings.back_translation == "active++":
        back_translation.at_the_end(loop, project, last)
        loop.db.change("rounds", last, **_point(loop, project))
    stopping.finish(loop.db, project, reason)


def _point(loop: Loop, project: Project) -> dict[str, object]:
    champion, (dev, test) = loop.champion(project), score_champion(loop, project)
    return {"champion_id": champion.id, "dev_score_id": dev and dev["id"], "test_score_id": test and test["id"]}


def adopt(db: Database, project: Project, round: Round, condition: str) -> None:
    with db.write():
        if adopted := tasks.where(db, project.id, condition):
            tasks.change(db, adopted, round_id=round.id)
            db.run(
                "UPDATE batches SET held = 0 WHERE held AND id IN (SELECT batch_id FROM tasks WHERE round_id = :round)",
                round=round.id,
            )


def release_reserve(db: Database, project: Project) -> None:
    db.run("UPDATE batches SET held = 0 WHERE project_id = :project AND held", project=project.id)


def _still_wanted(db: Database, project: Project, round: Round) -> Budget:
    size = picking.round_size(project.settings)
    own = "round_id = :round AND role = 'labeled' AND state != 'withdrawn' AND channel IS NOT 'sheet'"
    held = tasks.where(db, project.id, own, round=round.id)
    return Budget(
        size.sentences and max(0, size.sentences - len(held)),
        size.words and max(0, size.words - sum(task["words"] for task in held)),
    )


def _nothing_to_send(loop: Loop, project: Project) -> None:
    db = loop.db
    if loop.channel_for(project) is None and segments.size(db, project.id, "pool", "free").segments:
        raise Waiting(NEEDS_SHEET)
    learning.learn(loop, project, "extra")  # corrections and verdicts that came after the last round
    score_champion(loop, project)
    finish(loop, project, stopping.why_nothing_was_picked(db, project))


def _pick_reserve(loop: Loop, project: Project, round: Round) -> None:
    settings = project.settings
    is_last = settings.rounds is not None and round.number >= settings.rounds
    has_reserve = tasks.where(loop.db, project.id, f"{OUT} AND batch_id IN (SELECT id FROM batches WHERE held)")
    is_waiting = readiness.batch_progress(loop.db, project, round.id).tasks > 0
    if loop.channel_for(project) and is_waiting and not is_last and not has_reserve:
        picking.pick(loop, project, "reserve", picking.round_size(settings, settings.reserve_share))
    loop.db.change("rounds", round.id, reserve_picked=True)


def _await_dev_set(loop: Loop, project: Project, round: Round) -> None:
    if not segments.has_dev(loop.db, project.id):
        picking.buy_references(loop, project, round.id)
        raise Waiting(plans.NO_DEV_SET)


def _paid_from_pool(db: Database, project: Project) -> dict[str, int]:
    return db.rows(
        """SELECT count(*) AS sentences, coalesce(sum(words), 0) AS words FROM tasks
        WHERE project_id = :project AND paid AND role = 'labeled' AND kind != 'review'""",
        project=project.id,
    )[0]
