"""Recognises a segment that says nearly the same as one already paid for, without comparing pairs."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from copy import copy
from itertools import chain
from typing import Self

import numpy as np
import regex

from .words import plain_words

LIKE_LABELED = "nearly the same as a translated segment"
LIKE_PICK = "nearly the same as a pick"

_ONE_WORD_APART = range(10, 201)
"""Lengths at which one changed word still makes a near-duplicate. Fingerprints cost the square of the length."""
_FEWEST_CHARACTERS = 30
"""In a script without spaces, ten words are ten letters, and one of those can change the whole meaning."""
_NUMBER = re.compile(r"\d+")
# Normalising a run of marks takes quadratic time, and no language has over 30 on a letter (UAX #15).
_SURPLUS_MARKS = regex.compile(r"[\p{M}\uff9e\uff9f]{30}\K[\p{M}\uff9e\uff9f]+")


class NearDuplicates:
    def __init__(self, labeled: Iterable[str]) -> None:
        self._labeled = np.sort(np.fromiter(chain.from_iterable(map(_fingerprints, labeled)), dtype=np.int64))
        self._picked: set[int] = set()

    def reason(self, text: str) -> str | None:
        prints = _fingerprints(text)
        if len(self._labeled) and (self._labeled.take(self._labeled.searchsorted(prints), mode="clip") == prints).any():
            return LIKE_LABELED
        return None if self._picked.isdisjoint(prints) else LIKE_PICK

    def add_pick(self, text: str) -> None:
        self._picked.update(_fingerprints(text))

    def without_picks(self) -> Self:
        other = copy(self)
        other._picked = set()
        return other


def group_numbers(texts: Sequence[str], also_alike: Iterable[tuple[int, int]] = ()) -> list[int]:
    """For each text, a number that it shares with its near-duplicates, and with theirs."""
    from scipy.cluster.hierarchy import DisjointSet  # SciPy is slow to import.

    groups, first_with = DisjointSet(range(len(texts))), dict[int, int]()
    alike = ((at, first_with.setdefault(each, at)) for at, text in enumerate(texts) for each in _fingerprints(text))
    for one, other in chain(alike, also_alike):
        groups.merge(one, other)
    return [groups[at] for at in range(len(texts))]


def _fingerprints(text: str) -> list[int]:
    """Hashes of the words, whole and with each left out in turn. Two segments one word apart share a hash."""
    plain = text if text.isascii() else unicodedata.normalize("NFKC", _SURPLUS_MARKS.sub("", text))
    words = tuple(plain_words(_NUMBER.sub("0", plain)))
    prints = [hash(words)]
    if len(words) in _ONE_WORD_APART and len(text) >= _FEWEST_CHARACTERS:
        prints += [hash(words[:i] + words[i + 1 :]) for i in range(len(words))]
    return prints
