"""Gives the picks the same mix of lengths as some other text, whatever the strategy favours."""

import numpy as np
from numpy.typing import NDArray

_BAND_RATIO = 1.25


def length_bands(words: NDArray[np.intp]) -> NDArray[np.intp]:
    """Group lengths that are within a quarter of each other: 1, 2, 3, 4, 5, 6-7, 8-9, 10-11, 12-14 and so on."""
    return (np.log(np.maximum(words, 1)) / np.log(_BAND_RATIO)).astype(np.intp)


def band_shares(bands: NDArray[np.intp], wanted_words: NDArray[np.intp]) -> NDArray[np.intp]:
    """How many of the wanted lengths fall in each of `bands`, or nearest to it."""
    wanted, counts = np.unique(length_bands(wanted_words), return_counts=True)
    shares = np.zeros(len(bands), dtype=np.intp)
    np.add.at(shares, np.abs(wanted[:, None] - bands).argmin(axis=1), counts)
    return shares


def next_band(shares: NDArray[np.intp], taken: NDArray[np.intp], has_more: list[bool]) -> int:
    """The band that is furthest behind its share, by the Sainte-Laguë rule, which favours neither large nor small."""
    return int(np.where(has_more, shares / (taken + 0.5), -1).argmax())
