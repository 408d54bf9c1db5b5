"""Which n-grams each segment holds, and how much the pool wants each."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
from scipy.sparse import csr_array

from ..words import plain_words

MOST_COUNTED = 50_000


def ngrams(text: str, longest: int) -> list[str]:
    """Each distinct n-gram, in an order that is the same in every process."""
    runs = words = plain_words(text)
    found = dict.fromkeys(words)
    for size in range(1, longest):
        runs = [f"{run} {word}" for run, word in zip(runs, words[size:], strict=False)]
        found.update(dict.fromkeys(runs))
    return list(found)


def totals(texts: Iterable[str], weights: Iterable[float], longest: int) -> dict[str, float]:
    """For each n-gram, the summed weight of the texts that hold it."""
    found: defaultdict[str, float] = defaultdict(float)
    for text, weight in zip(texts, weights, strict=True):
        for ngram in ngrams(text, longest):
            found[ngram] += weight
    return found


def holdings(texts: Iterable[str], wanted: Mapping[str, float], longest: int) -> csr_array:
    """A row for each text, with a 1 in the column of each wanted n-gram that it holds."""
    numbers = {ngram: number for number, ngram in enumerate(wanted)}
    items, starts = array("i"), array("q", [0])
    for text in texts:
        items.extend([number for number in map(numbers.get, ngrams(text, longest)) if number is not None])
        starts.append(len(items))
    holds = (np.ones(len(items), dtype=np.int8), np.asarray(items), np.asarray(starts))
    return csr_array(holds, shape=(len(starts) - 1, len(numbers)))
