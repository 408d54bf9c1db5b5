"""Narrows a pool to what a strategy will rank: the part like the aim, or as much as the model has time for."""

from collections.abc import Callable
from time import monotonic

import numpy as np
from numpy.typing import NDArray

from .aiming import likeness_to_aim
from .budget import Budget
from .pool import Pool
from .registry import Strategy

_SPARE_BUDGETS = 4
"""A default shortlist grows to this many budgets' worth, so that a large round still has a choice."""
_FIRST_CHUNK = 16
_LARGEST_CHUNK = 256


def shortlist(
    pool: Pool, strategy: Strategy, budget: Budget, score: Callable[[NDArray[np.intp]], object]
) -> NDArray[np.intp]:
    """The positions to rank, ascending. Under a time limit, `score` is called on one chunk of them after another."""
    settings = pool.settings
    order = pool.rng("shortlist").permutation(len(pool))
    if pool.aim:
        order = order[np.argsort(-likeness_to_aim(pool)[order], kind="stable")]
    costs = pool.words[order]
    needed = _enough_for(budget, costs, 1)

    size = len(pool)
    if pool.aim:
        size = min(_enough_for(budget, costs, settings.aim_breadth), size // 2)
    if strategy.needs_model:
        if settings.shortlist_size:
            size = min(size, settings.shortlist_size)
        elif strategy.shortlist and settings.shortlist_size is None and settings.shortlist_seconds is None:
            size = min(size, max(strategy.shortlist, _enough_for(budget, costs, _SPARE_BUDGETS)))
    order = order[: max(size, needed)]
    if strategy.needs_model and settings.shortlist_seconds is not None:
        order = order[: max(_scored_within(settings.shortlist_seconds, order, score), needed)]
    return np.sort(order)


def _enough_for(budget: Budget, costs: NDArray[np.intp], times: float) -> int:
    """How many of the first segments it takes to spend the budget so many times over."""
    count = len(costs)
    if budget.words is not None:
        spent = np.cumsum(np.where(costs > budget.words, 0, costs))
        count = min(count, int(np.searchsorted(spent, budget.words * times)) + 1)
    if budget.sentences is not None:
        count = min(count, int(budget.sentences * times))
    return count


def _scored_within(seconds: float, order: NDArray[np.intp], score: Callable[[NDArray[np.intp]], object]) -> int:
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
