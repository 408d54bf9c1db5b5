"""The jobs. Only a job's process imports this, and with it torch. Inputs and outputs are plain, picklable records."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from pathlib import Path

from ...selection import select
from ...selection.strategies.dropout import mean_meteor
from ...training import evaluation, orders, trainer
from ...training.decoding.settings import DecodeSettings
from ...training.decoding.signals import ModelSignals
from ...training.decoding.translate import translate as translate_with
from ...training.devices import available_devices
from ...training.export import Format, export_model
from ...training.model_card import ModelCard
from ...training.models.spec import ModelSpec
from ...training.models.translator import Translator, load
from ...training.progress import Progress
from ...training.results import Evaluation, OrderedResult, OrderedRun, Pair, TrainRequest, TrainResult
from ...training.settings import Metric
from ...training.workers import Result, StartWorkers
from .records import Cluster, Measures, SelectRequest, SelectResult, SoupStep


class Bench:
    """What every job is lent."""

    def __init__(self, devices: Sequence[str] | None, progress: Progress, cluster: Cluster | None = None) -> None:
        self.devices = devices or available_devices()
        self.progress = progress
        self.start_workers: StartWorkers | None = None
        if cluster:
            from .ray_workers import RayWorkers  # Ray is an extra.

            self.start_workers = partial(RayWorkers, cluster, progress)

    def load(self, spec: ModelSpec) -> Translator:
        self.progress("loading the model", 0, 0)
        return load(spec, self.devices[0])

    def apply(self, spec: ModelSpec, work: Callable[..., Result]) -> Result:
        """Give `work` the model, here or on the cluster."""
        if self.start_workers:
            return next(self.start_workers(self.load(spec)).each([work]))
        return work(self.load(spec), progress=self.progress)

    def signals(self, spec: ModelSpec, decoding: DecodeSettings, cache: Path | None) -> ModelSignals:
        return ModelSignals(lambda: self.load(spec), decoding, cache, self.progress, self.start_workers)


def devices(bench: Bench) -> Sequence[str]:
    return bench.devices


def prepare(bench: Bench, spec: ModelSpec, texts: list[str], out: Path) -> list[str]:
    """Save the model with the language and the characters that it lacks, and return those characters."""
    translator = bench.load(spec)
    added = translator.add_missing_characters(texts)
    translator.save(out)
    return added


def pick(bench: Bench, request: SelectRequest) -> SelectResult:
    signals = bench.signals(request.spec, request.decoding, request.cache)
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
    return bench.apply(spec, partial(translate_with, sources=sources, settings=decoding))


_load_once = lru_cache(maxsize=1)(load)


def try_out(bench: Bench, spec: ModelSpec, sources: list[str], decoding: DecodeSettings) -> list[str]:
    """Translate, and keep the model in memory for the next call."""
    return translate_with(_load_once(spec, bench.devices[0]), sources, decoding, bench.progress)


def evaluate(bench: Bench, spec: ModelSpec, pairs: list[Pair], decoding: DecodeSettings, metric: Metric) -> Evaluation:
    return bench.apply(spec, partial(evaluation.evaluate, pairs=pairs, decoding=decoding, metric=metric))


def train(bench: Bench, request: TrainRequest) -> TrainResult:
    bench.progress("loading the model", 0, 0)
    return trainer.train(request, bench.devices, bench.progress, bench.start_workers)


def train_in_order(bench: Bench, spec: ModelSpec, run: OrderedRun, soup: SoupStep | None = None) -> OrderedResult:
    result, weights = bench.apply(spec, partial(orders.train_in_order, run, soup is not None))
    if soup:
        orders.save_mean(bench.load(soup.so_far), run, weights, soup.count, soup.out)
    return result


def measure(
    bench: Bench, spec: ModelSpec, texts: list[str], decoding: DecodeSettings, passes: int, seed: int, cache: Path
) -> Measures:
    signals = bench.signals(spec, decoding, cache)
    entropy = signals.statistic("mean_entropy", texts)
    scores = {
        "token probability": signals.statistic("mean_p1", texts).tolist(),
        "token entropy": entropy.tolist(),
        "BALD": (entropy - signals.dropout_entropy(texts, passes, seed).mean(axis=1)).tolist(),
        "lexical similarity": [mean_meteor(drafts) for drafts in signals.dropout_drafts(texts, passes, seed)],
    }
    return Measures(scores, signals.drafts(texts), signals.embeddings(texts).tolist())


def draft_surest(
    bench: Bench, spec: ModelSpec, texts: list[str], share: float, decoding: DecodeSettings, cache: Path
) -> list[Pair]:
    """That share of the texts with the lowest mean token entropy, each with its greedy translation."""
    signals = bench.signals(spec, decoding, cache)
    order = signals.statistic("mean_entropy", texts).argsort(kind="stable")
    surest = [texts[index] for index in order[: math.ceil(share * len(texts))]]
    return list(zip(surest, signals.drafts(surest), strict=True))


def export(bench: Bench, spec: ModelSpec, out: Path, card: ModelCard, format: Format, samples: list[str]) -> list[str]:
    bench.progress("exporting", 0, 0)
    return export_model(spec, out, card, format, samples)
