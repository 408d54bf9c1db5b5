"""Decay logarithm frequency (Zhao et al. 2020): common words that no labelled or higher-ranked segment has yet."""

from collections import Counter
from itertools import chain
from math import exp, fsum, log1p

import numpy as np
from numpy.typing import NDArray

from ..pool import Pool
from ..ranking import Ranking
from ..words import split_words
from .uncertainty import token_entropy


def delfy(pool: Pool) -> Ranking:
    # Each pass splits the texts again, as keeping their words would take far more memory than the pool does.
    # fsum doesn't depend on the order of the words, so segments that tie in the formula tie here too.
    worth = _word_worth(pool)
    lf = [fsum(map(worth.__getitem__, words)) / max(len(words), 1) for words in map(split_words, pool.texts)]

    decay = pool.settings.delfy_ranked_decay
    ahead: Counter[str] = Counter()
    scores = np.zeros(len(pool))
    for position in np.argsort(-np.array(lf), kind="stable").tolist():
        if words := split_words(pool.texts[position]):
            scores[position] = fsum([worth[word] * exp(-decay * ahead.get(word, 0)) for word in words]) / len(words)
            ahead.update(words)
    return Ranking(scores)


def te_delfy(pool: Pool) -> Ranking:
    """Lowest sum of the token-entropy rank and the delfy rank."""
    return Ranking(_ranks(token_entropy(pool)) + _ranks(delfy(pool)), lowest_first=True)


def _word_worth(pool: Pool) -> dict[str, float]:
    """F(w) exp(-λ1 C(w|L)) for each word of the pool."""
    in_pool = Counter(chain.from_iterable(map(split_words, pool.texts)))
    in_labeled = Counter(chain.from_iterable(map(split_words, pool.labeled)))
    total = fsum(map(log1p, in_pool.values()))
    decay = pool.settings.delfy_labeled_decay
    return {word: log1p(count) / total * exp(-decay * in_labeled.get(word, 0)) for word, count in in_pool.items()}


def _ranks(ranking: Ranking) -> NDArray[np.float64]:
    """1 for the highest score. A score that is not a number stays one, so that it is reported."""
    ranks = np.argsort(np.argsort(-ranking.scores, kind="stable")) + 1.0
    return np.where(np.isfinite(ranking.scores), ranks, np.nan)
