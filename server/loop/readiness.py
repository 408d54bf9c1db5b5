"""Whether a round has enough of its batch in to train, and what to say while a training must wait."""

from datetime import datetime

from .. import clock
from ..settings.windows import next_opening
from ..store import events, held_out, segments, tasks
from ..store.database import Database
from ..store.projects import Project
from ..store.rounds import Round
from ..store.tasks import RoundProgress
from ..wording import counted
from ..workspace import Workspace
from .context import Loop, Waiting
from .models.holding_out import can_measure


def batch_progress(db: Database, project: Project, round: Round) -> RoundProgress:
    return tasks.round_progress(db, round.id, with_reviews=project.settings.reviewed_only)


def await_batch(loop: Loop, project: Project, round: Round) -> None:
    db = loop.db
    settings, batch = project.settings, batch_progress(db, project, round)
    published_at = round.published_at or clock.now()
    waited = published_at <= clock.from_now(hours=-settings.ready_wait_hours)
    if batch.done == batch.tasks or (waited and batch.done / batch.tasks >= settings.ready_share):
        return
    arrived = f"{batch.done} of {batch.tasks} tasks are in"
    last_sign = max(published_at, batch.last_answer_at or "")
    if last_sign <= clock.from_now(hours=-settings.stall_hours):
        message = f"Round {round.number} has had no answer for {settings.stall_hours:g} hours: {arrived}."
        events.record(db, project.id, "round_stalled", message, once=f"stalled {round.id} {last_sign}")
    people = "translators and reviewers" if settings.reviewed_only else "translators"
    raise Waiting(
        f"Waiting for {people}: {arrived}.{'' if loop.channel_for(project) else _out_of_reach(loop, project)}"
    )


def _out_of_reach(loop: Loop, project: Project) -> str:
    """What no answer will come for, in a project that is served without Label Studio."""
    out = tasks.out(loop.db, project.id)
    if loop.channel is None and any(task.channel == "studio" for task in out):
        return " Some are in Label Studio, which this server does not use."
    if project.settings.reviewed_only and any(task.kind == "review" and task.channel is None for task in out):
        return " Reviews need Label Studio: use it, or unset `reviewed_only`."
    if any(task.channel is None and task.kind != "review" and task.round_id for task in out):
        return f" Some have not gone out yet: riffle batch export {project.name}"
    return ""


def await_window(project: Project) -> None:
    window = project.settings.train_window
    if window and (opening := next_opening(window, datetime.now())):
        raise Waiting(f"Waiting for the training window, which opens at {opening:%Y-%m-%d %H:%M}.")


def dev_set_wait(db: Database, project: Project) -> str:
    add = f"riffle add {project.name} FILE --as dev"
    if held_out.is_used(db, project):
        return f"Waiting for two new translations or more, so that some can be held out. Or add a dev set: {add}"
    if ordered := [task for task in tasks.out(db, project.id) if task.role == "dev"]:
        return f"Waiting for a dev set. Have its {counted(len(ordered), 'task')} answered, or add one: {add}"
    if segments.size(db, project.id, "dev", "taken").segments:
        return f"Waiting for a dev set, whose translations are all suspect. See: riffle suspect list {project.name}"
    return f"Waiting for a dev set, and none is on order. Add one: {add}"


def training_wait(workspace: Workspace, project: Project) -> str:
    """What stands between a training that was asked for and its start."""
    if project.requested != "base" and not can_measure(workspace.db, project):
        return dev_set_wait(workspace.db, project)
    if workspace.is_served() and project.state != "failed":
        return project.reason if project.failures else "About to train."
    return f"A training is waiting. Run it: riffle project train {project.name}"


def rebuild_wait(workspace: Workspace, project: Project) -> str:
    """Why nothing is exported or delivered with the champion, and the ways out."""
    wait = training_wait(workspace, project)
    if not can_measure(workspace.db, project):
        wait += f". Or use that checkpoint as it is: riffle project rollback {project.name} {project.champion_id}"
    return f"The model has to be rebuilt first, and checkpoint {project.champion_id} only stands in for it. {wait}"
