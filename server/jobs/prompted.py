"""Jobs for a language model that is prompted. They hold no weights, so they never run on a cluster."""

import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from ...integration.hosted.errors import HostedError
from ...training.backends.prompted import PromptedBackend
from ...training.codes.output import Output
from ...training.decoding.settings import DecodeSettings
from ...training.errors import ModelError
from ...training.models.folders import writing
from ...training.models.spec import HOSTED_PREFIX, ModelSpec, hosted_name
from ...training.prompting.chat import Chat, Prompt
from ...training.prompting.model import PromptedModel, Recipe, read_model
from ...training.prompting.prompts import PromptHints
from ..errors import OutOfTokens
from ..wording import counted
from .chats import open_chat
from .decoding import Evaluate, Translate
from .job import Job, JobContext, Result
from .metering import Account
from .training import Export, Prepare, Train

_log = logging.getLogger("riffle.training.backends.prompted")
"""Its warnings become a project's events."""


def spec_of(job: Job[Any]) -> ModelSpec | None:
    return job.request.start if isinstance(job, Train) else getattr(job, "spec", None)


def sources_of(job: Job[Any]) -> list[str]:
    """Those that the job translates."""
    if isinstance(job, Train):
        return [source for source, _ in (*job.request.dev, *job.request.test)]
    if isinstance(job, Evaluate):
        return [source for source, _ in job.pairs]
    return job.sources if isinstance(job, Translate) else []


@dataclass(frozen=True)
class Prompted(Job[Result]):
    """Does another job's work with a hosted model."""

    job: Job[Result]
    account: Account
    hints: dict[str, PromptHints] = field(default_factory=dict)
    instructions: str = ""
    """For an export."""

    @property
    def name(self) -> str:
        return self.job.name

    def run(self, context: JobContext) -> Result:
        model = read_model(cast(ModelSpec, spec_of(self.job)))
        with open_chat(HOSTED_PREFIX + model.name, self.account, context) as chat:
            backends = _Backends(chat)
            result = self._run(model, backends, context)
        backends.report_faults(model.name)
        return result

    def _run(self, model: PromptedModel, backends: "_Backends", context: JobContext) -> Any:
        from ...training.prompting import choosing, export, translating  # sacreBLEU is slow to import.

        job, hints, progress = self.job, self.hints, context.progress
        if isinstance(job, Translate):
            return translating.translate(backends.open(model, job.decoding), job.sources, hints, progress)
        if isinstance(job, Evaluate):
            return translating.evaluate(backends.open(model, job.decoding), job.pairs, hints, job.metric, progress)
        if isinstance(job, Train):
            return choosing.choose(job.request, partial(backends.open, settings=job.request.decoding), hints, progress)
        if isinstance(job, Export):
            instructed = replace(model, instructions=self.instructions or model.instructions)
            return export.export_prompt(instructed, job.out, job.card, job.format)
        if isinstance(job, Prepare):
            with writing(job.out) as folder:
                model.write(folder)
            return []
        return job.run(_Context(progress, open_signals=partial(backends.signals, model, context)))


@dataclass(frozen=True)
class Probe(Job[bool]):
    """One small request, which shows that the server knows the key and the model. True if it gives probabilities."""

    model: str
    account: Account

    def run(self, context: JobContext) -> bool:
        with open_chat(self.model, self.account, context) as chat:
            return chat.send(Prompt((("user", "Say yes."),), 16)).certainty.is_known


@dataclass(frozen=True)
class Refined:
    outputs: dict[str, Output]
    failure: str | None = None
    """Why it stopped before the last source."""


@dataclass(frozen=True)
class Refine(Job[Refined]):
    """Have a language model, hosted or on this machine, correct the draft of each source."""

    refiner: ModelSpec
    drafts: dict[str, str]
    hints: dict[str, PromptHints]
    decoding: DecodeSettings
    examples: int
    account: Account
    keep_loaded: bool = False

    def run(self, context: JobContext) -> Refined:
        from ...training.prompting.translating import refine

        spec, outputs = self.refiner, dict[str, Output]()
        model = PromptedModel(spec.location, spec.source_lang, spec.target_lang, Recipe(examples=self.examples))
        with open_chat(spec.location, self.account, context, keep_loaded=self.keep_loaded) as chat:
            backends = _Backends(chat)
            try:
                backend = backends.open(model, self.decoding, refines=True)
                for source, output in refine(backend, self.drafts, self.hints, context.progress):
                    outputs[source] = output
            except (HostedError, OutOfTokens, ModelError) as error:
                _log.warning("Refining stopped, so some drafts stay as the champion wrote them. %s", error)
                return Refined(outputs, str(error))
        backends.report_faults(hosted_name(spec.location) or spec.location)
        return Refined(outputs)


class _Backends:
    """Opens a job's back ends, and says at its end what went wrong in all of them."""

    def __init__(self, chat: Chat) -> None:
        self._chat, self._opened = chat, list[PromptedBackend]()

    def open(self, model: PromptedModel, settings: DecodeSettings, *, refines: bool = False) -> PromptedBackend:
        self._opened.append(PromptedBackend(model, self._chat, settings, refines=refines))
        return self._opened[-1]

    def signals(self, model: PromptedModel, context: JobContext, settings: DecodeSettings) -> Any:
        from ...training.prompting.signals import PromptedSignals

        return PromptedSignals(model.name, self.open(model, settings), self._chat, context.progress)

    def report_faults(self, name: str) -> None:
        found = {text: fault for each in self._opened for (text, _), fault in each.faults.items() if fault}
        if found:
            kinds = ", ".join(f"{count:,} {fault}" for fault, count in Counter(found.values()).most_common())
            texts = counted(len(found), "text")
            _log.warning(
                "%s gave no clean translation of %s in two tries (%s), such as %.60r.", name, texts, kinds, min(found)
            )


@dataclass
class _Context(JobContext):
    """For a job that asks a model only for signals."""

    open_signals: Callable[[DecodeSettings], Any] = field(kw_only=True)

    def signals(self, spec: ModelSpec, decoding: DecodeSettings, cache: Path | None) -> Any:
        return self.open_signals(decoding)
