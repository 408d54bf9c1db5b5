"""Hands the jobs of a hosted model what its prompts need from the project."""

from collections.abc import Iterable

from ...training.models.spec import hosted_name
from ...training.prompting.prompts import PromptHints
from ..jobs.job import Job, Result
from ..jobs.metering import Account
from ..jobs.prompted import Prompted, sources_of, spec_of
from ..store import surroundings
from ..store.database import Database
from ..store.projects import Project
from ..translation.terms import glossary_of
from ..workspace import Workspace


def routed(workspace: Workspace, project: Project, job: Job[Result]) -> Job[Result]:
    """The job itself, unless its model is hosted."""
    if (spec := spec_of(job)) and hosted_name(spec.location):
        hints = hints_for(workspace.db, project, sources_of(job))
        return Prompted(job, account_of(workspace, project), hints, project.settings.instructions)
    return job


def account_of(workspace: Workspace, project: Project) -> Account:
    return Account(workspace.home, project.id, project.settings.budget_tokens)


def hints_for(db: Database, project: Project, sources: Iterable[str]) -> dict[str, PromptHints]:
    """Each source's terms and neighbours. A neighbour's translation is never shown, as it may be held out."""
    glossary, hints = glossary_of(db, project), {}
    with db.read():
        for source in sources:
            before, after = surroundings.sources_beside(db, project.id, source)
            hints[source] = PromptHints(terms=glossary.term_hints(source), before=before, after=after)
    return hints
