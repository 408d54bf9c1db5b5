"""The chrF++ that the delivered files should reach after more paid words.

Paid words remove error in two ways: people's text replaces the model's, and the model learns and errs less in the rest.
How much of each is not known beforehand, so the forecast draws many cases, and its interval spans them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .forecast import LEVEL, Point

KNEE = 100
"""The model's error falls as (KNEE + the words that it has learned) to the power of minus some exponent."""
_EXPONENTS = np.linspace(0, 0.25, 101)
_USUAL_EXPONENT = 0.14
"""With no curve to go by, exponents up to this are equally likely. The dev curves of t5-small gave 0.02 to 0.16."""
_SHAPE_DOUBT = 0.25
_LEAST_NOISE = 1.0
_MENDING = (0.2, 1.0)
"""Picks for documents also teach, so they remove error somewhere between random picks (0) and the least sure (1)."""
_DRAWS = 4000

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Rest:
    """The segments that are for sale, and what lies around them. Errors are counted in characters."""

    words: Array
    """What each costs."""
    machine_words: Array
    """Those that a person's text would replace. This, `characters` and `errors` count every occurrence."""
    characters: Array
    errors: Array
    priorities: Array
    """Infinite for a segment that is bought first, and left untranslated until then."""
    other_characters: float
    """Of all other text in the files."""
    other_error: float
    scale: float = 1.0
    """The share of the pool that all this is a sample of."""


@dataclass(frozen=True)
class Learning:
    learned_words: int
    unlearned_words: int
    """Translated or ordered, and not learned yet."""
    curve: Sequence[Point] = ()
    """Held-out scores, by the words learned."""


@dataclass(frozen=True)
class Expected:
    chrf: float
    low: float
    high: float
    bought_segments: float
    replaced_words: float
    """Of the sample's `machine_words`."""


def forecast(rest: Rest, learning: Learning, level_doubt: float, more_words: float, *, mends: bool) -> Expected:
    """`level_doubt` is the standard deviation of the confidences' shared error. `mends` if the picks go by error."""
    random = np.random.default_rng(0)
    budget, is_first = more_words * rest.scale, np.isinf(rest.priorities)
    first = is_first * min(1.0, budget / max(rest.words @ is_first, 1e-9))
    left = max(0.0, budget - float(rest.words @ first))
    at_random = ~is_first * min(1.0, left / max(rest.words @ ~is_first, 1e-9))
    value = np.where(is_first, 0, rest.priorities) * rest.errors / np.maximum(rest.words, 1)
    by_value = _bought_in_order(np.flatnonzero(~is_first), value, rest.words, left)
    mending = random.uniform(*_MENDING, _DRAWS) if mends else np.zeros(_DRAWS)

    def bought(amounts: Array) -> Array:
        return amounts @ first + mending * (amounts @ by_value) + (1 - mending) * (amounts @ at_random)

    def not_bought(amounts: Array) -> Array:
        return np.maximum(amounts.sum() - bought(amounts), 0)

    machine = not_bought(rest.characters * ~is_first)
    error = not_bought(rest.errors * ~is_first) + machine * random.normal(0, level_doubt, _DRAWS)
    growth = 1 + (learning.unlearned_words + more_words) / (KNEE + learning.learned_words)
    error = np.clip(error, 0, machine) * growth ** -_draw_exponents(learning.curve, random)
    error += not_bought(rest.errors * is_first) + rest.other_error
    scores = 100 * (1 - error / max(rest.characters.sum() + rest.other_characters, 1e-9))
    low, middle, high = np.quantile(scores, [(1 - LEVEL) / 2, 0.5, (1 + LEVEL) / 2]).tolist()
    segments, words = bought(np.ones(len(value))).mean() / rest.scale, bought(rest.machine_words).mean()
    return Expected(middle, low, high, float(segments), float(words))


def _bought_in_order(members: NDArray[np.intp], value: Array, words: Array, budget: float) -> Array:
    """For each segment, the share of it that the budget covers if the most valuable members go first."""
    order, shares = members[np.argsort(-value[members], kind="stable")], np.zeros(len(words))
    before = np.cumsum(words[order]) - words[order]
    shares[order] = np.clip((budget - before) / np.maximum(words[order], 1e-9), 0, 1)
    return shares


def _draw_exponents(curve: Sequence[Point], random: np.random.Generator) -> Array:
    """Each is as likely as it explains the curve."""
    evidence = -0.5 * (np.maximum(_EXPONENTS - _USUAL_EXPONENT, 0) / 0.02) ** 2
    if len({point.words for point in curve}) > 1:
        errors = np.array([100 - point.chrf for point in curve])
        noise = np.array([max(_LEAST_NOISE, np.ptp(point.interval or (0, 0)) / 5) for point in curve])
        shapes = (KNEE + np.array([point.words for point in curve])) ** -_EXPONENTS[:, None] / noise
        sizes = shapes @ (errors / noise) / (shapes**2).sum(axis=1)
        evidence -= 0.5 * ((errors / noise - sizes[:, None] * shapes) ** 2).sum(axis=1)
    weights = np.exp(evidence - evidence.max())
    return random.choice(_EXPONENTS, _DRAWS, p=weights / weights.sum()) * random.lognormal(0, _SHAPE_DOUBT, _DRAWS)
