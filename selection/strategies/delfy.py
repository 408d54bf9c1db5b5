"""Decay logarithm frequency (Zhao et al. 2020): common words that no labelled or higher-ranked segment has yet."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count, pairwise
from math import fsum

import numpy as np
from numpy.typing import NDArray

from ..pool import Pool
from ..ranking import Ranking
from ..words import split_words
from .uncertainty import token_entropy

_ROWS = 4096


def delfy(pool: Pool) -> Ranking:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    all_words = np.fromiter(map(numbers.__getitem__, chain.from_iterable(map(split_words, pool.texts))), np.int32)
    labeled = [numbers[word] for text in pool.labeled for word in split_words(text) if word in numbers]
    in_labeled = np.bincount(np.array(labeled, dtype=np.intp), minlength=len(numbers))
    log_counts = np.log1p(np.bincount(all_words))
    worth = log_counts / log_counts.sum() * np.exp(-pool.settings.delfy_labeled_decay * in_labeled)
    ends = np.cumsum(pool.words)

    def chunks(order: NDArray[np.intp]) -> Iterator[tuple[NDArray[np.intp], NDArray[np.int32], NDArray[np.intp]]]:
        """Some positions at a time, with their words end to end and their lengths."""
        for positions in np.split(order, range(_ROWS, len(order), _ROWS)):
            lengths = pool.words[positions]
            shifts = np.repeat(ends[positions] - np.cumsum(lengths), lengths)
            yield positions, all_words[shifts + np.arange(len(shifts))], lengths

    lf = np.concatenate([_means(worth[words], lengths) for _, words, lengths in chunks(np.arange(len(pool)))])
    ahead = np.zeros(len(numbers), dtype=np.intp)
    scores = np.zeros(len(pool))
    for positions, words, lengths in chunks(np.argsort(-lf, kind="stable")):
        repeats = ahead[words] + _counts_in_earlier_segments(words, lengths)
        scores[positions] = _means(worth[words] * np.exp(-pool.settings.delfy_ranked_decay * repeats), lengths)
        np.add.at(ahead, words, 1)
    return Ranking(scores)


def te_delfy(pool: Pool) -> Ranking:
    """Lowest sum of the token-entropy rank and the delfy rank."""
    return Ranking(_ranks(token_entropy(pool)) + _ranks(delfy(pool)), lowest_first=True)


def _means(values: NDArray[np.float64], lengths: NDArray[np.intp]) -> NDArray[np.float64]:
    """fsum doesn't depend on the order of the words, so segments that tie in the formula tie here too."""
    terms = values.tolist()
    sums = [fsum(terms[start:end]) for start, end in pairwise([0, *np.cumsum(lengths).tolist()])]
    return np.array(sums) / np.maximum(lengths, 1)


def _counts_in_earlier_segments(words: NDArray[np.int32], lengths: NDArray[np.intp]) -> NDArray[np.intp]:
    order = np.argsort(words, kind="stable")
    segments = np.repeat(np.arange(len(lengths)), lengths)
    # Sorted by word, the uses in earlier segments lie between the word's first use and its first in this segment.
    new_word = np.diff(words[order], prepend=-1) != 0
    new_segment = new_word | (np.diff(segments[order], prepend=-1) != 0)
    places = np.arange(len(words))
    counts = np.empty_like(places)
    counts[order] = np.maximum.accumulate(places * new_segment) - np.maximum.accumulate(places * new_word)
    return counts


def _ranks(ranking: Ranking) -> NDArray[np.float64]:
    """1 for the highest score. A score that is not a number stays one, so that it is reported."""
    ranks = np.argsort(np.argsort(-ranking.scores, kind="stable")) + 1.0
    return np.where(np.isfinite(ranking.scores), ranks, np.nan)
