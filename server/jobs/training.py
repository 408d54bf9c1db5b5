"""Jobs that write a model."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from ...training.model_card import ModelCard
from ...training.models.spec import ModelSpec
from ...training.results import OrderedResult, OrderedRun, TrainRequest, TrainResult
from .job import Job, JobContext

ModelFormat = Literal["transformers", "ctranslate2"]


@dataclass(frozen=True)
class Prepare(Job[list[str]]):
    """Save the model with the language and the characters that it lacks. The result is those characters."""

    spec: ModelSpec
    texts: list[str]
    out: Path

    def run(self, context: JobContext) -> list[str]:
        translator = context.load(self.spec)
        added = translator.add_missing_characters(self.texts)
        translator.save(self.out)
        return added


@dataclass(frozen=True)
class Train(Job[TrainResult]):
    uses_every_device = True

    request: TrainRequest

    def run(self, context: JobContext) -> TrainResult:
        from ...training.trainer import train

        context.progress("loading the model", 0, 0)
        return train(self.request, context.devices, context.progress, context.start_workers)


@dataclass(frozen=True)
class SoupStep:
    """Write to `out` the mean of `count` runs: this one, and those whose mean is `so_far`."""

    so_far: ModelSpec
    count: int
    out: Path


@dataclass(frozen=True)
class TrainInOrder(Job[OrderedResult]):
    spec: ModelSpec
    order: OrderedRun
    soup: SoupStep | None = None

    def run(self, context: JobContext) -> OrderedResult:
        from ...training.orders import save_mean, train_in_order

        result, weights = context.with_model(self.spec, partial(train_in_order, self.order, self.soup is not None))
        if soup := self.soup:
            save_mean(context.load(soup.so_far), self.order, weights, soup.count, soup.out)
        return result


@dataclass(frozen=True)
class Export(Job[list[str]]):
    """Write the model and its card. The result is notices for the user."""

    spec: ModelSpec
    out: Path
    card: ModelCard
    format: ModelFormat
    samples: list[str]

    def run(self, context: JobContext) -> list[str]:
        from ...training.export import export_model

        context.progress("exporting", 0, 0)
        return export_model(self.spec, self.out, self.card, self.format, self.samples)
