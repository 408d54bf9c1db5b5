"""The jobs that prepare nearest-neighbour decoding."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import thread_time
from typing import TYPE_CHECKING

from ...training.decoding.hints import Hints
from ...training.decoding.settings import DecodeSettings
from ...training.models.spec import ModelSpec
from ...training.neighbours.tuning import MOST_SECONDS, Tuning, tune
from ...training.progress import Progress
from ...training.results import Pair
from .job import Job, JobContext

if TYPE_CHECKING:
    from ...training.models.translator import Translator

_READ_AT_ONCE = 256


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
        from ...training.backends.choice import open_backend
        from ...training.decoding.translate import translate_outputs
        from ...training.evaluation import respelled

        backend = open_backend(translator, self.decoding, keys)

        def report(stage: str, done: int, total: int) -> None:
            progress("trying the memory", done, total)

        def translate(sources: list[str], hints: list[Hints]) -> list[str]:
            outputs = translate_outputs(translator, sources, self.decoding, report, hints, backend=backend)
            return [output.text for output in outputs]

        return tune(translate, respelled(self.held_out, self.decoding), self.examples)


@dataclass(frozen=True)
class ReadExamples(Job[None]):
    """Fill the checkpoint's cache with the keys of these pairs, for as long as tuning may take."""

    spec: ModelSpec
    pairs: list[Pair]
    decoding: DecodeSettings
    keys: Path

    def run(self, context: JobContext) -> None:
        from ...training.backends.choice import open_backend

        if context.cluster:  # Its workers do not see this folder.
            return
        backend, deadline = (
            open_backend(context.load(self.spec), self.decoding, self.keys),
            thread_time() + MOST_SECONDS,
        )
        pairs = sorted(self.pairs, key=lambda pair: len(pair[1]))
        for start in range(0, len(pairs), _READ_AT_ONCE):
            context.progress("reading the memory", start, len(pairs))
            backend.read_examples(pairs[start : start + _READ_AT_ONCE])
            if thread_time() > deadline:
                return
