"""Translating with a model that belongs to no project."""

from collections.abc import Callable

from ...training.decoding.settings import DecodeSettings
from ...training.models.spec import ModelSpec
from ...training.progress import Progress
from ..environment import read_environment
from ..jobs.decoding import Translate
from ..jobs.metering import Account
from ..jobs.prompted import Prompted
from ..jobs.runner import InlineRunner
from ..store import token_use
from ..store.token_use import NO_PROJECT
from ..translation import confidence
from ..translation.pipeline import Suggestion, checked, suggest
from ..wording import counted
from ..workspace import Workspace
from .setup import Setup


def translate_with(
    spec: ModelSpec, decoding: DecodeSettings, sources: list[str], progress: Progress, account: Account | None = None
) -> list[Suggestion]:
    """The model stays in memory for the next call. A hosted one needs an account."""
    languages = spec.source_lang, spec.target_lang

    def model(left: list[str]) -> list[Suggestion]:
        job = Translate(spec, left, decoding, keep_loaded=True)
        outputs = InlineRunner().run(Prompted(job, account) if account else job, progress)
        sure = confidence.of_bare_model(left, outputs, *languages)
        return [checked(*each, languages) for each in zip(left, outputs, sure, strict=True)]

    return suggest(sources, model)


def hosted_translator(workspace: Workspace, setup: Setup) -> Callable[[list[str], Progress], list[Suggestion]]:
    """The workspace keeps the replies and counts the tokens. `budget_tokens` caps those of this run."""
    spec, settings, before = setup.checked_spec(), setup.settings, token_use.of_project(workspace.db, NO_PROJECT).total
    budget = None if settings.budget_tokens is None else before + settings.budget_tokens
    account = Account(workspace.home, NO_PROJECT, budget)

    def translate(sources: list[str], progress: Progress) -> list[Suggestion]:
        try:
            return translate_with(spec, settings.only(DecodeSettings), sources, progress, account)
        finally:
            used = counted(token_use.of_project(workspace.db, NO_PROJECT).total - before, "token")
            setup.tell(f"Used {used} at {read_environment().hosted_host}.")

    read_environment().hosted_url()
    return translate
