"""Corpus scores by sacreBLEU or a plugin, and their bootstrap intervals. This does not import torch."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from .errors import ModelError
from .metric_names import Metric, SentenceMetric, load_metric
from .results import Evaluation

RESAMPLES = 1000

_METRICS: dict[str, Callable[[], Any]] = {
    "chrf++": lambda: CHRF(word_order=2),
    "chrf+": lambda: CHRF(word_order=1),
    "chrf": lambda: CHRF(word_order=0),
    "bleu": lambda: BLEU(force=True),
}


class Statistics:
    """One system's counts or scores by sentence, from which any resample of the sentences is scored.

    sacreBLEU's own intervals are per system, so a difference needs the counts that its significance tests use.
    """

    def __init__(
        self, outputs: Sequence[str], references: Sequence[str], metric: Metric = "chrf++", sources: Sequence[str] = ()
    ) -> None:
        """Only a plugin's metric needs the sources."""
        if not references or len(outputs) != len(references):
            raise ValueError(f"Cannot score {len(outputs)} outputs against {len(references)} references.")
        self._metric = _METRICS[metric]() if metric in _METRICS else None
        if self._metric:
            self._counts = np.array(self._metric._extract_corpus_statistics(list(outputs), [list(references)]))
        else:
            self._counts = sentence_scores(load_metric(metric), tuple(sources), tuple(outputs), tuple(references))
        self.signature: str = self._metric.get_signature().format() if self._metric else metric

    def score(self, sentences: NDArray[np.intp] | None = None) -> float:
        counts = self._counts if sentences is None else self._counts[sentences]
        if self._metric is None:
            return float(counts.mean())
        return float(self._metric._compute_score_from_stats(counts.sum(axis=0).tolist()).score)

    def resampled(self) -> NDArray[np.float64]:
        """Every system on the same references gets the same resamples, so that differences are paired."""
        chance, size = np.random.default_rng(0), len(self._counts)
        return np.array([self.score(chance.integers(size, size=size)) for _ in range(RESAMPLES)])


@lru_cache(maxsize=16)
def sentence_scores(metric: SentenceMetric, *columns: tuple[str, ...]) -> NDArray[np.float64]:
    """Of the sources, outputs and references. A learned metric is slow, and a round asks about a model twice."""
    returned = metric(*map(list, columns))
    try:
        scores = np.fromiter(map(float, returned), np.float64)
    except (TypeError, ValueError):
        scores = np.empty(0)
    if len(scores) != len(columns[1]) or not np.isfinite(scores).all():
        name = getattr(metric, "__name__", metric)
        raise ModelError(f"The metric {name} must return one finite number for each of the translations.")
    return scores


def score_outputs(
    outputs: Sequence[str], references: Sequence[str], metric: Metric = "chrf++", sources: Sequence[str] = ()
) -> Evaluation:
    chrf = Statistics(outputs, references)
    chosen = chrf if metric == "chrf++" else Statistics(outputs, references, metric, sources)
    return Evaluation(
        chrf=chrf.score(),
        interval=_middle_95(chrf.resampled()),
        signature=chrf.signature,
        metric=metric,
        score=chosen.score(),
        outputs=list(outputs),
    )


def sentence_chrf(output: str, reference: str) -> float:
    return _METRICS["chrf++"]().sentence_score(output, [reference]).score


def gain_interval(outputs: Sequence[str], old_outputs: Sequence[str], references: Sequence[str]) -> tuple[float, float]:
    """The 95% paired-bootstrap interval (Koehn 2004) of the chrF++ of `outputs` minus that of `old_outputs`."""
    return _middle_95(Statistics(outputs, references).resampled() - Statistics(old_outputs, references).resampled())


def paired_gain(
    outputs: Sequence[str], old_outputs: Sequence[str], references: Sequence[str]
) -> tuple[float, float, float]:
    """That difference itself, and the two ends of its interval."""
    gain = Statistics(outputs, references).score() - Statistics(old_outputs, references).score()
    return gain, *gain_interval(outputs, old_outputs, references)


def _middle_95(values: NDArray[np.float64]) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)
