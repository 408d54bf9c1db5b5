"""What more words should buy, from the learning curve so far, and when they have stopped buying anything.

A few noisy rounds cannot tell a curve that is levelling off from one that is still rising. So the forecast weighs many
power-law curves and noise levels by how well each explains the rounds, and its interval spans them all.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

MIN_POINTS = 4
"""The base model and three rounds."""
LEVEL = 0.9

_MOST_POINTS = 24
# The curves rise as (1 + words / knee) ** -exponent falls, with the knee as a share of the words so far.
_EXPONENTS = np.array([-0.4, 0.01, 0.4, 1.0, 2.0])[:, None, None]
_KNEES = np.geomspace(0.01, 4, 12)[None, :, None]
# A round's noise in chrF++, and how much of it lasts: a champion's luck carries over to later rounds.
_NOISES = np.geomspace(0.1, 8, 14)
_USUAL_NOISE = 0.5
_DRIFTS = (0.3, 3.0)
# Real curves are only roughly power laws, so even a perfect fit leaves this share of the gain in doubt.
_SHAPE_DOUBT = 0.2
_DRAWS = 4000


@dataclass(frozen=True, slots=True)
class Point:
    """A score after so many paid words, with its 95% interval if known."""

    words: int
    chrf: float
    interval: tuple[float, float] | None = None


@dataclass(frozen=True, slots=True)
class Forecast:
    """The score expected at `words` in all, its 90% interval, and its gain over the latest score."""

    words: int
    chrf: float
    low: float
    high: float
    gain: float


def forecast(points: Iterable[Point], more_words: int, may_fall: bool = True) -> Forecast | None:
    """The score on the same set after `more_words`. None when there are too few rounds to tell.

    A dev score cannot fall where only a better model replaces the champion.
    """
    if more_words < 0:
        raise ValueError(f"A forecast needs a number of words that is not negative, not {more_words}.")
    curve = _curve(points)
    learning = _since_take_off(curve)
    if len(learning) < MIN_POINTS:
        return None
    last = curve[-1]
    if more_words == 0:
        return Forecast(last.words, last.chrf, last.chrf, last.chrf, 0.0)
    kept = np.unique(np.linspace(0, len(learning) - 1, _MOST_POINTS).round().astype(int))
    gains = _draw_gains([learning[index] for index in kept], more_words)
    low, middle, high = np.clip(
        last.chrf + np.quantile(gains, [(1 - LEVEL) / 2, 0.5, (1 + LEVEL) / 2]), 0, 100
    ).tolist()
    expected = max(middle, last.chrf)  # More words are never expected to do harm.
    if not may_fall:
        low = max(low, last.chrf)
    return Forecast(last.words + more_words, expected, low, max(high, expected), expected - last.chrf)


def has_plateaued(points: Iterable[Point], rounds: int, min_gain: float) -> bool:
    """Whether none of the last `rounds` paid rounds has scored `min_gain` above the score before them."""
    curve = _curve(points)
    if rounds < 1 or len(curve) <= rounds:
        return False
    gain = max(point.chrf for point in curve[-rounds:]) - curve[-rounds - 1].chrf
    return gain <= 0 or round(gain, 9) < min_gain


def _curve(points: Iterable[Point]) -> list[Point]:
    """Training again on the same words is not a further point: the later score stands."""
    latest = {point.words: point for point in points if math.isfinite(point.chrf)}
    return [latest[words] for words in sorted(latest)]


def _since_take_off(curve: list[Point]) -> list[Point]:
    """In a language that is new to the model, the first rounds can gain nothing, and say nothing of the later ones."""
    flat = list(takewhile(lambda point: point.chrf == curve[0].chrf, curve))
    if len(flat) < 2:
        return curve
    return [replace(point, words=point.words - flat[-1].words) for point in curve[len(flat) - 1 :]]


def _draw_gains(curve: list[Point], more_words: int) -> np.ndarray:
    """Posterior draws of the change from the last score. Scores are taken relative to it, so no intercept is fitted."""
    last = curve[-1]
    words = np.array([*(point.words for point in curve[:-1]), last.words + more_words]) / last.words
    scores = np.array([point.chrf for point in curve[:-1]]) - last.chrf
    shapes = ((1 + 1 / _KNEES) ** -_EXPONENTS - (1 + words / _KNEES) ** -_EXPONENTS).reshape(-1, len(words))
    shapes /= -shapes[:, :1]  # The amplitude is then the rise from the first point to the last.
    amplitude = 2 + float(np.abs(scores).max())
    # Scores on one dev set move together, so their noise is only a part of each one's own interval.
    usual = max(_USUAL_NOISE, (last.interval[1] - last.interval[0]) / 10) if last.interval else _USUAL_NOISE
    fits = [_fit(shapes, scores, _covariance(words, drift), amplitude) for drift in _DRIFTS]
    evidence, means, variances = (np.stack(part) for part in zip(*fits, strict=True))
    evidence -= 0.5 * (np.log(_NOISES / usual) / 0.8) ** 2
    weights = np.exp(evidence - evidence.max()).ravel()
    random = np.random.default_rng(0)
    chosen = random.choice(len(weights), _DRAWS, p=weights / weights.sum())
    spreads = np.sqrt(variances + (_SHAPE_DOUBT * means) ** 2)
    return means.ravel()[chosen] + spreads.ravel()[chosen] * random.standard_normal(_DRAWS)


def _covariance(words: np.ndarray, drift: float) -> np.ndarray:
    """Of the noise in each difference from the last score: each round's own, and a random walk in log words."""
    time = np.log((words + 0.1) / 1.1)
    walk = np.minimum.outer(np.abs(time), np.abs(time)) * (np.outer(time, time) > 0)
    # The first fine-tune is a jump that says little about later rounds.
    return np.diag(np.where(words == 0, 9.0, 1.0)) + 1 + drift * walk


def _fit(
    shapes: np.ndarray, scores: np.ndarray, covariance: np.ndarray, amplitude: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Bayesian regression on each shape at each noise: log evidence, and the mean and variance of the last column."""
    past, future = shapes[:, :-1], shapes[:, -1:]
    inverse = np.linalg.inv(covariance[:-1, :-1])
    carried = inverse @ covariance[:-1, -1]
    noise = _NOISES**2
    precision = np.sum(past @ inverse * past, axis=1, keepdims=True) / noise + amplitude**-2
    rise = (past @ inverse @ scores)[:, None] / noise / precision
    misfit = scores @ inverse @ scores / noise - rise**2 * precision
    spread = len(scores) * np.log(noise) - np.linalg.slogdet(inverse)[1] + np.log(precision)
    reach = future - (past @ carried)[:, None]
    variance = noise * (covariance[-1, -1] - covariance[:-1, -1] @ carried) + reach**2 / precision
    return -0.5 * (misfit + spread), carried @ scores + rise * reach, variance
