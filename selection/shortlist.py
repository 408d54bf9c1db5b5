"""Narrows a pool to what a strategy will rank: the part like the aim, or as much as the model has time for."""

from collections.abc import Callable
from functools import partial
from time import monotonic

import numpy as np
from numpy.typing import NDArray

from .aiming import likeness_to_aim
from .budget import Budget
from .duplicates import NearDuplicates
from .pool import Pool
from .registry import Strategy
from .spending import reason_to_pass

_SPARE_BUDGETS = 4
"""A default shortlist grows to this many budgets' worth, so that a large round still has a choice."""
_FIRST_CHUNK = 16
_LARGEST_CHUNK = 256

Scorer = Callable[[NDArray[np.intp]], object]


def shortlist(
    pool: Pool, strategy: Strategy, budget: Budget, duplicates: NearDuplicates | None, score: Scorer
) -> NDArray[np.intp]:
    """The positions to rank, ascending, and never too few to spend the budget.

    Under a time limit, `score` is called on one chunk of them after another.
    """
    settings = pool.settings
    seconds = settings.shortlist_seconds if strategy.needs_model else None
    order = pool.rng("shortlist").permutation(len(pool))
    if pool.aim:
        order = order[np.argsort(-likeness_to_aim(pool)[order], kind="stable")]
    enough_for = partial(_enough_for, pool, order, budget, duplicates)

    size = min(enough_for(settings.aim_breadth), len(pool) // 2) if pool.aim else len(pool)
    if strategy.needs_model and settings.shortlist_size:
        size = min(size, settings.shortlist_size)
    elif settings.shortlist_size is None and seconds is None and strategy.shortlist and strategy.shortlist < size:
        size = min(size, max(strategy.shortlist, enough_for(_SPARE_BUDGETS)))
    if seconds is not None:
        size = _scored_within(seconds, order[:size], score)
    if size < len(pool):
        size = max(size, enough_for(1))
    return np.sort(order[:size])


def _enough_for(
    pool: Pool, order: NDArray[np.intp], budget: Budget, duplicates: NearDuplicates | None, times: float
) -> int:
    """How many of the first segments it takes to spend the budget so many times over, on those that can be picked."""
    duplicates = duplicates and duplicates.without_picks()
    wanted_sentences = np.inf if budget.sentences is None else budget.sentences * times
    wanted_words = np.inf if budget.words is None else budget.words * times
    if wanted_sentences >= len(pool) and wanted_words >= pool.words.sum():
        return len(pool)
    sentences = words = 0
    for count, position in enumerate(order):
        if sentences >= wanted_sentences or words >= wanted_words:
            return count
        text, cost = pool.texts[int(position)], int(pool.words[position])
        if not reason_to_pass(text, cost, budget, duplicates):
            sentences, words = sentences + 1, words + cost
            if duplicates:
                duplicates.add_pick(text)
    return len(pool)


def _scored_within(seconds: float, order: NDArray[np.intp], score: Scorer) -> int:
    deadline = monotonic() + seconds
    done, size = 0, _FIRST_CHUNK
    while done < len(order) and (started := monotonic()) < deadline:
        chunk = order[done : done + size]
        score(chunk)
        done += len(chunk)
        now = monotonic()
        time_for = len(chunk) * (deadline - now) / max(now - started, 1e-9)
        size = int(max(_FIRST_CHUNK, min(2 * size, _LARGEST_CHUNK, time_for)))
    return done
