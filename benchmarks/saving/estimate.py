"""Reading a saving off the baseline's curve."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from benchmarks.pages import NOT_RUN


def words_needed(words: Sequence[int], curve: NDArray[np.float64], score: float) -> float:
    """Where the curve first reaches the score, by straight lines in log words. Its mean slope extends it."""
    places = np.log2(words)
    slope = max((curve[-1] - curve[0]) / (places[-1] - places[0]), 1e-9)
    at = next((index for index, value in enumerate(curve) if value >= score), len(curve))
    if 0 < at < len(curve):
        return float(2 ** np.interp(score, curve[at - 1 : at + 1], places[at - 1 : at + 1]))
    end = 0 if at == 0 else -1
    return float(2 ** np.clip(places[end] + (score - curve[end]) / slope, 0, 40))


def words_for_mean(baseline: Mapping[int, Sequence[float]], scores: Sequence[float]) -> float:
    """The words that the baseline's means need for the mean score."""
    words = sorted(baseline)
    return words_needed(words, np.array([np.mean(baseline[size]) for size in words]), float(np.mean(scores)))


def with_interval(
    baseline: Mapping[int, Sequence[float]], scores: Sequence[float], draws: int = 20_000
) -> tuple[float, float, float]:
    """The words that the baseline needs for the mean score, and a 95% interval.

    Each mean is drawn from Student's distribution. The baseline's sizes share a variance, as its largest has one seed.
    """
    chance, words = np.random.default_rng(0), sorted(baseline)
    means, seeds = (np.array([measure(baseline[size]) for size in words]) for measure in (np.mean, len))
    freedom = int((seeds - 1).sum())
    variance = sum(np.var(baseline[size]) * len(baseline[size]) for size in words) / chance.chisquare(
        freedom, (draws, 1)
    )
    curves = means + chance.normal(size=(draws, len(words))) * np.sqrt(variance / seeds)
    drawn = np.mean(scores) + chance.standard_t(len(scores) - 1, draws) * np.std(scores, ddof=1) / len(scores) ** 0.5
    low, high = np.quantile([words_needed(words, *each) for each in zip(curves, drawn, strict=True)], [0.025, 0.975])
    return words_for_mean(baseline, scores), float(low), float(high)


def saving(baseline: Mapping[int, Sequence[float]], scores: Sequence[float], words: int) -> str:
    """The words that the baseline needs, as a multiple of `words`. Beyond its measured sizes, only a bound is given."""
    if not scores or len(baseline) < 2:
        return NOT_RUN

    def ratio(needed: float) -> str:
        within = min(max(needed, min(baseline)), max(baseline))
        side = "over " if needed > within else "under " if needed < within else ""
        return f"{side}{within / words:.2f}x"

    if len(scores) < 2 or all(len(seeds) < 2 for seeds in baseline.values()):
        return ratio(words_for_mean(baseline, scores))
    return "{} ({} to {})".format(*map(ratio, with_interval(baseline, scores)))
