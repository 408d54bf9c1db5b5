"""Picks that bring the most of the pool's unseen phrases for each paid word. It needs no model."""

from array import array
from collections import defaultdict
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from ..pool import Pool
from ..ranking import Ranking
from ..words import plain_words
from .coverage import Coverage, demand

MOST_COVERED = 50_000


def ngram_coverage(pool: Pool) -> Ranking:
    """The largest sum, per word, over new 1- to 3-grams, of the number of segments that hold each."""
    wanted = demand(pool, MOST_COVERED)
    weights: defaultdict[str, float] = defaultdict(float)
    for text, weight in zip(wanted.texts, wanted.weights.tolist(), strict=True):
        for ngram in _ngrams(text):
            weights[ngram] += weight
    for text in pool.labeled:
        for ngram in _ngrams(text):
            weights.pop(ngram, None)

    numbers = {ngram: number for number, ngram in enumerate(weights)}
    items, starts = array("i"), array("q", [0])
    for text in pool.texts:
        items.extend([number for number in map(numbers.get, _ngrams(text)) if number is not None])
        starts.append(len(items))
    holds = (np.ones(len(items), dtype=np.int8), np.asarray(items), np.asarray(starts))
    covers = csr_array(holds, shape=(len(pool), len(numbers)))
    return Coverage(covers, np.array(list(weights.values())), np.zeros(len(numbers)), costs=pool.words)


def _ngrams(text: str) -> list[str]:
    """Each distinct n-gram, in an order that is the same in every process."""
    words = plain_words(text)
    triples = zip(words, words[1:], words[2:], strict=False)
    return list(dict.fromkeys([*words, *map(" ".join, pairwise(words)), *map(" ".join, triples)]))
