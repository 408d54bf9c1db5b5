"""Measures how much each segment resembles the text that the user really wants translated."""

from collections import Counter
from itertools import chain
from math import fsum, log1p

import numpy as np
from numpy.typing import NDArray

from .pool import Pool
from .words import plain_words

_DOUBT = 5
"""Words of no likeness added to each segment, or the top would be one-word segments that the aim happens to hold."""


def likeness_to_aim(pool: Pool) -> NDArray[np.float64]:
    """The mean, over a segment's words, of log(1 + the word's frequency in the aim / its frequency in the pool)."""
    in_aim = Counter(chain.from_iterable(map(plain_words, pool.aim)))
    in_pool = Counter(chain.from_iterable(map(plain_words, pool.texts)))
    scale = in_pool.total() / max(in_aim.total(), 1)
    likeness = {word: log1p(scale * in_aim[word] / count) for word, count in in_pool.items()}
    means = (fsum(map(likeness.__getitem__, words)) / (len(words) + _DOUBT) for words in map(plain_words, pool.texts))
    return np.fromiter(means, dtype=np.float64, count=len(pool))
