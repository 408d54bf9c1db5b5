"""The jobs. This is the server's only module that imports torch. Inputs and outputs are plain, picklable records."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from ...selection import select
from ...training import evaluation, trainer
from ...training.decoding.settings import DecodeSettings
from ...training.decoding.signals import ModelSignals
from ...training.decoding.translate import translate as translate_with
from ...training.devices import available_devices
from ...training.export import Format, export_model
from ...training.model_card import ModelCard
from ...training.models.spec import ModelSpec
from ...training.models.translator import Translator, load
from ...training.progress import Progress
from ...training.results import Evaluation, Pair, TrainRequest, TrainResult
from ...training.settings import Metric
from .records import Prepared, SelectRequest, SelectResult


class Bench:
    """What every job is lent."""

    def __init__(self, devices: Sequence[str] | None, progress: Progress) -> None:
        self.devices = devices or available_devices()
        self.progress = progress

    def load(self, spec: ModelSpec) -> Translator:
        self.progress("loading the model", 0, 0)
        return load(spec, self.devices[0])


def devices(bench: Bench) -> Sequence[str]:
    return bench.devices


def prepare(bench: Bench, spec: ModelSpec, texts: list[str], out: Path) -> Prepared:
    """Save the model with the language and the characters that it lacks."""
    translator = bench.load(spec)
    added = translator.add_missing_characters(texts)
    translator.save(out)
    return Prepared(added, list(translator.notices))


def pick(bench: Bench, request: SelectRequest) -> SelectResult:
    signals = ModelSignals(lambda: bench.load(request.spec), request.decoding, request.cache, bench.progress)
    bench.progress("selecting", 0, 0)
    selection = select(
        request.pool,
        request.budget,
        request.settings,
        signals,
        labeled=request.labeled,
        aim=request.aim,
        references=request.references,
        seed=request.seed,
    )
    sources = [request.pool[pick.index] for pick in selection.picks]
    drafts = signals.drafts(sources) if request.with_drafts and sources else None
    return SelectResult(selection, drafts, signals.too_long)


def translate(bench: Bench, spec: ModelSpec, sources: list[str], decoding: DecodeSettings) -> list[str]:
    return translate_with(bench.load(spec), sources, decoding, bench.progress)


_load_once = lru_cache(maxsize=1)(load)


def try_out(bench: Bench, spec: ModelSpec, sources: list[str], decoding: DecodeSettings) -> list[str]:
    """Translate, and keep the model in memory for the next call."""
    return translate_with(_load_once(spec, bench.devices[0]), sources, decoding, bench.progress)


def evaluate(bench: Bench, spec: ModelSpec, pairs: list[Pair], decoding: DecodeSettings, metric: Metric) -> Evaluation:
    return evaluation.evaluate(bench.load(spec), pairs, decoding, metric, bench.progress)


def train(bench: Bench, request: TrainRequest) -> TrainResult:
    bench.progress("loading the model", 0, 0)
    return trainer.train(request, bench.devices, bench.progress)


def export(bench: Bench, spec: ModelSpec, out: Path, card: ModelCard, format: Format, samples: list[str]) -> list[str]:
    bench.progress("exporting", 0, 0)
    return export_model(spec, out, card, format, samples)
