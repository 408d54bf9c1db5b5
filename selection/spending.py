"""Walks down a ranking until the budget is spent."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .budget import Budget
from .duplicates import NearDuplicates
from .lengths import band_shares, length_bands, next_band
from .pool import Pool
from .queue import Queue
from .ranking import GreedyRanking, Ranking

OVER_BUDGET = "larger than the whole budget"


class Reached(NamedTuple):
    position: int
    score: float | None = None
    passed_over: str | None = None
    """Why it is not a pick."""


def reason_to_pass(text: str, cost: int, budget: Budget, duplicates: NearDuplicates | None) -> str | None:
    if not budget.allows(1, cost):
        return OVER_BUDGET
    return duplicates.reason(text) if duplicates else None


def spend(
    budget: Budget,
    pool: Pool,
    ranking: Ranking,
    duplicates: NearDuplicates | None,
    wanted_lengths: NDArray[np.intp] | None,
    fill: bool = False,
) -> Iterator[Reached]:
    """To match `wanted_lengths`, each pick is the best segment of the band of lengths that is furthest behind.

    With `fill`, a segment that no longer fits is skipped, and does not end the picks.
    """
    band_of = np.zeros(len(pool), dtype=np.intp) if wanted_lengths is None else length_bands(pool.words)
    bands = np.unique(band_of)
    queues = [Queue(ranking, np.flatnonzero(band_of == band)) for band in bands]
    shares = np.ones_like(bands) if wanted_lengths is None else band_shares(bands, wanted_lengths)
    taken = np.zeros_like(bands)
    sentences = words = 0
    shortest = int(pool.words.min()) if fill else 1

    while budget.allows(sentences + 1, words + shortest) and any(queues):
        band = next_band(shares, taken, [bool(queue) for queue in queues]) if len(queues) > 1 else 0
        position, score = queues[band].pop()
        text, cost = pool.texts[position], int(pool.words[position])
        if fill and budget.allows(1, cost) and not budget.allows(sentences + 1, words + cost):
            continue
        if reason := reason_to_pass(text, cost, budget, duplicates):
            yield Reached(position, passed_over=reason)
            continue
        sentences, words = sentences + 1, words + cost
        if not budget.allows(sentences, words):
            return
        yield Reached(position, score if ranking.reported else None)
        taken[band] += 1
        if duplicates:
            duplicates.add_pick(text)
        if isinstance(ranking, GreedyRanking):
            ranking.take(position)
            for queue in queues:
                queue.expire()
