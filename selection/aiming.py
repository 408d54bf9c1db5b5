"""Measures how much each segment resembles the text that the user really wants translated."""

from collections import Counter
from itertools import chain
from math import fsum, log

import numpy as np
from numpy.typing import NDArray

from .pool import Pool
from .words import plain_words


def likeness_to_aim(pool: Pool) -> NDArray[np.float64]:
    """The mean log ratio of each word's frequency in the aim to that in the pool.

    The aim is a small sample, so its frequencies are mixed half and half with the pool's.
    """
    in_aim = Counter(chain.from_iterable(map(plain_words, pool.aim)))
    in_pool = Counter(chain.from_iterable(map(plain_words, pool.texts)))
    scale = in_pool.total() / max(in_aim.total(), 1)
    ratio = {word: log(0.5 + 0.5 * scale * in_aim[word] / count) for word, count in in_pool.items()}
    means = (
        fsum(map(ratio.__getitem__, words)) / len(words) if words else log(0.5)
        for words in map(plain_words, pool.texts)
    )
    return np.fromiter(means, dtype=np.float64, count=len(pool))
