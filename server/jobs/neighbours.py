"""The job that tunes nearest-neighbour decoding."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...training.decoding.hints import Hints
from ...training.decoding.settings import DecodeSettings
from ...training.models.spec import ModelSpec
from ...training.neighbours.tuning import Tuning, tune
from ...training.progress import Progress
from ...training.results import Pair
from .job import Job, JobContext

if TYPE_CHECKING:
    from ...training.models.translator import Translator


@dataclass(frozen=True)
class TuneNeighbours(Job[Tuning]):
    spec: ModelSpec
    held_out: list[Pair]
    examples: list[tuple[Pair, ...]]
    decoding: DecodeSettings
    keys: Path

    def run(self, context: JobContext) -> Tuning:
        return context.with_model(self.spec, partial(self._tune, keys=None if context.cluster else self.keys))

    def _tune(self, translator: "Translator", progress: Progress, keys: Path | None) -> Tuning:
        from ...training.decoding.translate import translate_outputs
        from ...training.evaluation import respelled

        def report(stage: str, done: int, total: int) -> None:
            progress("trying the memory", done, total)

        def translate(sources: list[str], hints: list[Hints]) -> list[str]:
            return [
                output.text for output in translate_outputs(translator, sources, self.decoding, report, hints, keys)
            ]

        return tune(translate, respelled(self.held_out, self.decoding), self.examples)
