"""The sentences in which the status says what a project is doing or waiting for."""

from ..errors import READ_ONLY
from ..loop import readiness, stopping
from ..store import tasks
from ..store.projects import JobProgress, Project
from ..store.rounds import Round
from ..wording import counted
from ..workspace import Workspace

FULL_BYTES = 10**7


def job_progress(workspace: Workspace, project: Project, served: bool) -> JobProgress | None:
    """What a killed command left behind does not count."""
    return project.progress if project.progress and (served or workspace.is_locked(f"project-{project.id}")) else None


def activity(workspace: Workspace, project: Project, round: Round | None, served: bool) -> str:
    if problem := workspace.damage or _disk_problem(workspace):
        return problem
    if progress := job_progress(workspace, project, served):
        count = f": {progress['done']:,} of {progress['total']:,}" if progress["total"] else ""
        return f"{progress['stage'][:1].upper()}{progress['stage'][1:]}{count}."
    if not project.requested:
        return _own_course(workspace, project, round, served)
    wait = (readiness.rebuild_wait if project.requested == "rebuild" else readiness.training_wait)(workspace, project)
    return f"{project.reason} {wait}" if project.state == "failed" else wait


def _disk_problem(workspace: Workspace) -> str:
    is_full = not workspace.is_read_only and workspace.free_bytes() < FULL_BYTES
    return workspace.unwritable or ("The workspace's disk is full. Free some disk space." if is_full else "")


def _own_course(workspace: Workspace, project: Project, round: Round | None, served: bool) -> str:
    if project.state == "failed" and not project.archived_at:
        return project.reason
    if project.state != "running":
        return f"{_why_idle(workspace, project)}{_work_out(workspace, project, served)}"
    if not served:
        return READ_ONLY if workspace.is_read_only else "Waiting for the server: run `riffle serve`."
    if project.studio_problem and project.settings.use_studio:
        return f"Waiting for Label Studio. {project.studio_problem}"
    return project.reason or (f"Round {round.number}: {round.step}." if round else "Starting.")


def _why_idle(workspace: Workspace, project: Project) -> str:
    if project.archived_at:
        return f"Archived on {project.archived_at[:10]}."
    if project.state != "finished":
        return "Not started." if project.state == "new" else "Paused."
    return stopping.why_finished(workspace.db, project) or (
        "Its text, budget, settings or model have changed since it stopped. Resume it to go on."
    )


def _work_out(workspace: Workspace, project: Project, served: bool) -> str:
    sent = tasks.count_open(workspace.db, project.id)
    if not sent:
        return ""
    is_unread = not served and "studio" in sent
    fate = "Answers in Label Studio wait there for `riffle serve`." if is_unread else "Answers are still stored."
    return f" It has {counted(sum(sent.values()), 'task')} out. {fate}"
