"""Corpus scores by sacreBLEU, and bootstrap intervals from their sentence statistics. This does not import torch."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from .results import Evaluation
from .settings import Metric

RESAMPLES = 1000

_METRICS: dict[str, Callable[[], Any]] = {
    "chrf++": lambda: CHRF(word_order=2),
    "chrf+": lambda: CHRF(word_order=1),
    "chrf": lambda: CHRF(word_order=0),
    "bleu": lambda: BLEU(force=True),
}


class Statistics:
    """One system's n-gram counts by sentence, from which any resample of the sentences is scored.

    sacreBLEU's own intervals are per system, so a difference needs the counts that its significance tests use.
    """

    def __init__(self, outputs: Sequence[str], references: Sequence[str], metric: Metric = "chrf++") -> None:
        if not references or len(outputs) != len(references):
            raise ValueError(f"Cannot score {len(outputs)} outputs against {len(references)} references.")
        self._metric = _METRICS[metric]()
        self._counts = np.array(self._metric._extract_corpus_statistics(list(outputs), [list(references)]))
        self.signature: str = self._metric.get_signature().format()

    def score(self, sentences: NDArray[np.intp] | None = None) -> float:
        counts = self._counts if sentences is None else self._counts[sentences]
        return float(self._metric._compute_score_from_stats(counts.sum(axis=0).tolist()).score)

    def resampled(self) -> NDArray[np.float64]:
        """Every system on the same references gets the same resamples, so that differences are paired."""
        chance, size = np.random.default_rng(0), len(self._counts)
        return np.array([self.score(chance.integers(size, size=size)) for _ in range(RESAMPLES)])


def score_outputs(outputs: Sequence[str], references: Sequence[str], metric: Metric = "chrf++") -> Evaluation:
    chrf = Statistics(outputs, references)
    chosen = chrf if metric == "chrf++" else Statistics(outputs, references, metric)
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
