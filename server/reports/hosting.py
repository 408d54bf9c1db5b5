"""Where a project's text goes, and the tokens that it has used there."""

from pydantic import BaseModel, Field

from ..environment import read_environment
from ..loop.models import refining
from ..loop.models.hosting import hosted_among, model_in_use, where_text_goes
from ..store import checkpoints, token_use
from ..store.projects import Project
from ..workspace import Workspace


class Hosting(BaseModel):
    models: list[str] = Field(description="The hosted models that the project sends text to.")
    host: str | None = Field(description="The host in this machine's OPENAI_BASE_URL. None if that is not set.")
    notice: str = Field(description="A sentence on what goes where.")
    requests: int
    prompt_tokens: int
    reply_tokens: int
    held_tokens: int = Field(
        description="The most that requests can have used which are under way, or which the server gave no count for."
    )
    tokens: int = Field(description="The sum of the three, which is what `budget_tokens` caps.")
    budget_tokens: int | None


def hosting(workspace: Workspace, project: Project) -> Hosting | None:
    """None for a project that sends no text out, and never has."""
    db, settings = workspace.db, project.settings
    models = hosted_among(model_in_use(workspace, project), project.next_model, settings.refine_model)
    used = token_use.of_project(db, project.id)
    if not models and not used.requests:
        return None
    return Hosting(
        models=models,
        host=read_environment().hosted_host,
        notice=where_text_goes(models),
        tokens=used.total,
        budget_tokens=settings.budget_tokens,
        **used._asdict(),
    )


def refining_state(workspace: Workspace, project: Project) -> str | None:
    """A sentence on whether refining is on. None without a `refine_model`."""
    if not project.settings.refine_model:
        return None
    for champion in checkpoints.lineage(workspace.db, project.champion_id)[:1]:
        if trial := refining.trial_of(workspace.db, project, champion):
            return refining.verdict(project, champion, trial)
    return f"Refining is off until {project.settings.refine_model} has been scored on held-out text."
