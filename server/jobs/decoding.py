"""Jobs that translate with a model."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...training.codes.comparing import placeholder_problem
from ...training.codes.output import Output
from ...training.decoding.hints import Hints
from ...training.decoding.settings import DecodeSettings
from ...training.metric_names import Metric
from ...training.models.spec import ModelSpec
from ...training.results import Evaluation, Pair
from .job import Job, JobContext

if TYPE_CHECKING:
    from ...training.backends.protocol import Backend
    from ...training.models.translator import Translator


@dataclass(frozen=True)
class Translate(Job[list[Output]]):
    spec: ModelSpec
    sources: list[str]
    decoding: DecodeSettings
    keep_loaded: bool = False
    """Run in this process, and keep the model in memory for the next such job."""
    hints: Sequence[Hints] = ()
    """Empty, or one for each source."""
    keys: Path | None = None
    """The checkpoint's folder for the keys of the examples."""

    def run(self, context: JobContext) -> list[Output]:
        from ...training.decoding.translate import translate_outputs

        work = partial(translate_outputs, sources=self.sources, settings=self.decoding, hints=self.hints)
        if self.keep_loaded:
            translator = _last_loaded(self.spec, context)
            backend = _last_opened(translator, self.decoding.model_dump_json(), self.keys)
            return work(translator, progress=context.progress, backend=backend)
        return context.with_model(self.spec, partial(work, keys=None if context.cluster else self.keys))


@dataclass(frozen=True)
class Evaluate(Job[Evaluation]):
    spec: ModelSpec
    pairs: list[Pair]
    decoding: DecodeSettings
    metric: Metric

    def run(self, context: JobContext) -> Evaluation:
        from ...training.evaluation import evaluate

        return context.with_model(
            self.spec, partial(evaluate, pairs=self.pairs, decoding=self.decoding, metric=self.metric)
        )


@dataclass(frozen=True)
class TimedEvaluate(Job[tuple[Evaluation, float]]):
    """With the seconds that the translating took on this machine, once the model was loaded and had warmed up."""

    spec: ModelSpec
    pairs: list[Pair]
    decoding: DecodeSettings
    metric: Metric

    def run(self, context: JobContext) -> tuple[Evaluation, float]:
        from ...training.evaluation import evaluate

        translator = context.load(self.spec)
        evaluate(translator, self.pairs[:1], self.decoding, self.metric)
        started = time.perf_counter()
        result = evaluate(translator, self.pairs, self.decoding, self.metric, context.progress)
        return result, time.perf_counter() - started


@dataclass(frozen=True)
class TranslateSurest(Job[list[Pair]]):
    """Translate greedily that share of the texts which has the lowest mean token entropy."""

    spec: ModelSpec
    texts: list[str]
    share: float
    decoding: DecodeSettings
    cache: Path

    def run(self, context: JobContext) -> list[Pair]:
        signals = context.signals(self.spec, self.decoding, self.cache)
        order = signals.statistic("mean_entropy", self.texts).argsort(kind="stable")
        surest = [self.texts[index] for index in order[: math.ceil(self.share * len(self.texts))]]
        drafts = dict(zip(surest, signals.drafts(surest), strict=True))
        # Scoring has decoded them all already, but without protecting their codes.
        if damaged := [text for text in drafts if placeholder_problem(text, drafts[text])]:
            outputs = Translate(self.spec, damaged, self.decoding.model_copy(update={"beam": 1})).run(context)
            drafts.update(zip(damaged, (output.text for output in outputs), strict=True))
        return list(drafts.items())


_loaded: dict[tuple[ModelSpec, str], "Translator"] = {}


def _last_loaded(spec: ModelSpec, context: JobContext) -> "Translator":
    key = spec, context.devices[0]
    if (translator := _loaded.get(key)) is None:
        _last_opened.cache_clear()
        _loaded.clear()
        translator = _loaded[key] = context.load(spec)
    return translator


@lru_cache(maxsize=1)
def _last_opened(translator: "Translator", decoding: str, keys: Path | None) -> "Backend":
    """Laying out the weights takes longer than translating a sentence. The settings are JSON, to be hashable."""
    from ...training.backends.choice import open_backend

    return open_backend(translator, DecodeSettings.model_validate_json(decoding), keys)
