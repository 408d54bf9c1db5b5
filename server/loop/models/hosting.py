"""Where a hosted model's text goes, what it can do, and a check of its server before any work is ordered."""

from ....training.models.spec import HOSTED_PREFIX, hosted_name
from ....training.prompting.signals import lacking
from ...environment import read_environment
from ...errors import RiffleError
from ...jobs.prompted import Probe
from ...settings import ProjectSettings
from ...store import checkpoints, events
from ...store.projects import Project
from ...text import fingerprint
from ...workspace import Workspace
from ..context import Loop
from ..prompting import account_of

SENT = "each sentence and those beside it, its glossary terms, the instructions, and people's translations as examples"

_NEED_PROBABILITIES = ("token-probability", "least-confidence", "margin")
_NEVER_GIVEN = {
    **dict.fromkeys(("token-entropy", "total-entropy", "te-delfy"), "the probability of every token"),
    **dict.fromkeys(("bald", "lexical-similarity"), "dropout"),
    **dict.fromkeys(("core-set", "facility-location", "hybrid"), "embeddings"),
}


def hosted_among(*locations: str | None) -> list[str]:
    return list(dict.fromkeys(name for each in locations if each and (name := hosted_name(each))))


def model_in_use(workspace: Workspace, project: Project) -> str:
    """The champion's folder once there is one, as an exported folder that the project began from may be gone."""
    if project.champion_id is None:
        return project.model
    return str(workspace.checkpoint_path(checkpoints.by_id(workspace.db, project.id, project.champion_id).folder))


def where_text_goes(models: list[str]) -> str:
    if not models:
        return "No text goes to a hosted model any more."
    names, host = " and ".join(models), read_environment().hosted_host
    if host is None:
        return f"{names} cannot be reached until OPENAI_BASE_URL is set on this machine. It will be sent {SENT}."
    return f"Text goes to {names} at {host}. That server is sent {SENT}."


def check_settings(model: str, settings: ProjectSettings) -> None:
    """Refuse what no API can do for this base model. It sends nothing."""
    name = hosted_name(model)
    if name and settings.strategy in _NEVER_GIVEN:
        raise lacking(name, _NEVER_GIVEN[settings.strategy], settings.strategy)
    if settings.back_translation != "off" and (name or hosted_name(settings.reverse_model or "")):
        raise RiffleError("A hosted model is not trained, so it cannot back-translate. Set back_translation to off.")


def check_server(loop: Loop, project: Project) -> None:
    """Once for each server, model and need, so that no translator is paid for a project that cannot go on."""
    if not (name := hosted_name(model_in_use(loop.workspace, project))):
        return
    environment, strategy = read_environment(), project.settings.strategy
    needs_probabilities = strategy in _NEED_PROBABILITIES
    once = f"hosted {fingerprint(environment.hosted_url(), name, needs_probabilities)}"
    if events.was_recorded(loop.db, project.id, once):
        return
    has_probabilities = loop.run(project, Probe(HOSTED_PREFIX + name, account_of(loop.workspace, project)))
    if needs_probabilities and not has_probabilities:
        raise lacking(name, "log probabilities", strategy)
    given = "with" if has_probabilities else "without"
    message = f"{name} at {environment.hosted_host} answers, {given} log probabilities."
    events.record(loop.db, project.id, "notice", message, once=once)
