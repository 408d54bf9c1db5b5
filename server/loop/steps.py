"""The steps of the loop. Each is safe to repeat, and stores the next step only when its own work is stored.

Round 0 pays only for a dev or test set that the lead asked for. It scores the base model and learns what was imported.
"""

from ...selection import Budget
from .. import clock
from ..store import batches, checkpoints, events, held_out, pay, projects, rounds, segments, task_changes, tasks
from ..store.database import Database
from ..store.projects import Project
from ..store.rounds import Round
from ..store.tasks import Task
from ..wording import counted
from . import readiness, stopping
from .context import Loop, Waiting
from .models import back_translation, holding_out, last_run, learning, plans
from .models.scoring import put_on_curve, score, score_champion, score_start
from .work import picking, planning


def opening(loop: Loop, project: Project) -> None:
    rounds.open_next(loop.db, project.id, rounds.latest(loop.db, project.id))


def selecting(loop: Loop, project: Project) -> None:
    db, round = loop.db, _round(loop, project)
    picking.buy_references(loop, project, round.id)
    with db.write():
        _adopt(db, round, tasks.without_round(db, project.id, for_evaluation=round.number == 0))
    if round.number > 0:
        if loop.channel_for(project):
            picking.pick(loop, project, "train", _still_wanted(db, project, round), round.id)
        if not readiness.batch_progress(db, project, round).tasks:
            _nothing_to_send(loop, project)
            return
    rounds.update(db, round.id, step="publishing")


def publishing(loop: Loop, project: Project) -> None:
    db, round, channel = loop.db, _round(loop, project), loop.channel_for(project)
    if channel:
        channel.exchange(project)
    if any(task.round_id == round.id for task in tasks.unsent(db, project.id)):
        raise Waiting(_needs_sheet(project) if channel is None else "Waiting to publish the batch.")
    with db.write():
        rounds.update(db, round.id, step="translating", published_at=clock.now())
        if out := _still_out(db, project, round):
            size = f"{counted(len(out), 'task')}, {counted(sum(task.words for task in out), 'word')}"
            events.record(db, project.id, "batch_ready", f"The batch of round {round.number} is ready: {size}.")


def translating(loop: Loop, project: Project) -> None:
    db, round = loop.db, _round(loop, project)
    if round.number > 0:
        with db.write():
            _adopt(db, round, [task for task in tasks.without_round(db, project.id) if task.channel == "sheet"])
        if not readiness.batch_progress(db, project, round).tasks:
            rounds.update(db, round.id, step="selecting")  # every task was withdrawn
            return
    if not round.reserve_picked:
        _pick_reserve(loop, project, round)
    readiness.await_batch(loop, project, round)
    _await_dev_set(loop, project, round)
    batches.release(db, project.id)
    if round.number > 0 or any(plans.next_plan(db, project, kind) for kind in ("background", "imported")):
        readiness.await_window(project)
    rounds.update(db, round.id, step="training")


def closing_early(loop: Loop, project: Project) -> None:
    """Go on to training with the answers that are in, whatever the share, the wait and the window."""
    db, round = loop.db, _round(loop, project)
    with db.write():
        if round.number > 0:
            _adopt(db, round, [task for task in tasks.without_round(db, project.id) if task.state == "answered"])
        batches.release(db, project.id)
        rounds.update(db, round.id, step="training")


def training(loop: Loop, project: Project) -> None:
    db, round = loop.db, _round(loop, project)
    _await_dev_set(loop, project, round)
    holding_out.update(db, project)
    score_start(loop, project, round)
    if round.number == 0:
        for role in ("dev", "test"):
            score(loop, project, checkpoints.lineage(db, project.champion_id)[-1], role)
    with db.write():
        # Answers that come during the training belong to the next round.
        task_changes.move_to_round(db, _still_out(db, project, round), None)
        paid = pay.paid_for(db, project.id, evaluation=False) if round.number else segments.Size()
        rounds.update(db, round.id, sentences=paid.segments, words=paid.words)
        # Round 0 learns only what was imported, so a request goes on to the answers.
        met = projects.request_ids(db, project.id, "train") if round.number else []
    is_last = round.number > 0 and last_run.is_due(db, project, round.number)
    if not (is_last and last_run.run(loop, project, round.id, with_new=True)):
        learning.learn(loop, project, "round" if round.number else "imported", round.id)
        if round.number:
            back_translation.after_round(loop, project, round)
        if is_last:
            last_run.run(loop, project, round.id)
    put_on_curve(loop, project, round)
    with db.write():
        rounds.update(db, round.id, step="done", finished_at=clock.now())
        projects.close_requests(db, met)


def training_between_rounds(loop: Loop, project: Project) -> None:
    """A rebuild after a retraction or damage, or a lead's training when no answer waits for a round."""
    request = project.requested or "train"
    met = projects.request_ids(loop.db, project.id, request)
    learn = last_run.learn_to_the_end if last_run.is_due(loop.db, project) else learning.learn
    learn(loop, project, "rebuild" if request == "rebuild" else "extra")
    score_champion(loop, project)
    projects.close_requests(loop.db, met)


def ending(loop: Loop, project: Project) -> None:
    """After a round, stop if a stop rule is reached, or else open the next."""
    if reason := stopping.rule_reached(loop.db, project, _round(loop, project).number):
        _finish(loop, project, reason)
    else:
        opening(loop, project)


def has_answers(db: Database, project: Project, round: Round) -> bool:
    """Whether paid translations wait for a round's training."""
    own = [] if round.step == "done" else tasks.of_round(db, project.id, round.id)
    waiting = [*own, *tasks.without_round(db, project.id)]
    return any(task.state == "answered" and task.role == "labeled" for task in waiting)


def _round(loop: Loop, project: Project) -> Round:
    round = rounds.latest(loop.db, project.id)
    assert round, "only `opening` is taken before the first round"
    return round


def _finish(loop: Loop, project: Project, reason: str) -> None:
    if last := rounds.last_finished(loop.db, project.id):
        champion_id = loop.champion(project).id
        back_translation.at_the_end(loop, project, last)
        last_run.run(loop, project, last.id)
        if loop.champion(project).id != champion_id:
            put_on_curve(loop, project, last)
    stopping.finish(loop.db, project, reason)


def _adopt(db: Database, round: Round, adopted: list[Task]) -> None:
    if adopted:
        task_changes.move_to_round(db, adopted, round.id)
        batches.release_for_round(db, round.id)


def _still_out(db: Database, project: Project, round: Round) -> list[Task]:
    return [task for task in tasks.of_round(db, project.id, round.id) if task.is_out]


def _still_wanted(db: Database, project: Project, round: Round) -> Budget:
    held = [
        task
        for task in tasks.of_round(db, project.id, round.id)
        if task.role == "labeled" and task.state != "withdrawn" and task.channel != "sheet"
    ]
    return picking.left_of(planning.round_size(db, project, held=held), held)


def _needs_sheet(project: Project) -> str:
    other = ", or serve the project with Label Studio" if project.settings.use_studio else ""
    return f"Waiting for a batch to go out: run `riffle batch export {project.name}`{other}."


def _nothing_to_send(loop: Loop, project: Project) -> None:
    db = loop.db
    if loop.channel_for(project) is None and stopping.can_pick(loop, project):
        raise Waiting(_needs_sheet(project))
    last_run.learn_to_the_end(loop, project, "extra")  # corrections and verdicts that came after the last round
    score_champion(loop, project)
    _finish(loop, project, stopping.why_nothing_was_picked(db, project))


def _pick_reserve(loop: Loop, project: Project, round: Round) -> None:
    settings = project.settings
    is_last = settings.rounds is not None and round.number >= settings.rounds
    is_waiting = readiness.batch_progress(loop.db, project, round).tasks > 0
    if loop.channel_for(project) and is_waiting and not is_last and not tasks.in_reserve(loop.db, project.id):
        picking.pick(loop, project, "reserve", planning.round_size(loop.db, project, settings.reserve_share))
    rounds.update(loop.db, round.id, reserve_picked=True)


def _await_dev_set(loop: Loop, project: Project, round: Round) -> None:
    if not segments.has_dev(loop.db, project.id) and not held_out.is_used(loop.db, project):
        picking.buy_references(loop, project, round.id)
        raise Waiting(readiness.dev_set_wait(loop.db, project))
