"""Chooses a prompt's examples so that between them they cover the source's words (Frontull and Ströhle 2025)."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice, pairwise
from math import log1p
from random import Random

import numpy as np
import regex

from ..results import Pair

DECAY = 0.3
"""What a word is still worth after each example that has it."""
KEPT_FOR_A_TERM = 64
LONGEST = 1000
"""In characters. A longer source costs many tokens for the few words that it shares."""

# In a script without spaces, each letter counts as a word.
_WORD = regex.compile(r"(?V1)[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}]|[\w--[\p{Han}\p{Line_Break=SA}]]+")


class ExampleIndex:
    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._pairs = sorted((pair for pair in pairs if len(pair[0]) <= LONGEST), key=lambda pair: len(pair[0]))
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        for index, (source, _) in enumerate(self._pairs):
            for term in _terms(source):
                self._holders[term].append(index)
        self._spare = Random(0).sample(range(len(self._pairs)), min(len(self._pairs), KEPT_FOR_A_TERM))

    def covering(self, text: str, count: int) -> list[Pair]:
        """The most useful first. If too few share a word, others fill up, as they still show the language."""
        chosen = self._best([term for term in _terms(text) if term in self._holders], count)
        chosen += islice((index for index in self._spare if index not in chosen), count - len(chosen))
        return [self._pairs[index] for index in chosen]

    def _best(self, terms: list[str], count: int) -> list[int]:
        """Each is chosen for the words and pairs of words that the earlier ones had least of, and a new word first."""
        candidates = sorted({index for term in terms for index in self._holders[term][:KEPT_FOR_A_TERM]})
        if not candidates:
            return []
        columns = {term: column for column, term in enumerate(terms)}
        shares = np.zeros((len(candidates), len(terms)), np.float32)
        for row, index in enumerate(candidates):
            source = self._pairs[index][0]
            shares[row, [columns[term] for term in _terms(source) if term in columns]] = (len(source) + 12) ** -0.3
        rarity = [log1p(len(self._pairs) / len(self._holders[term])) / len(term.split()) for term in terms]
        worth, is_new_word, chosen = np.array(rarity), np.array([" " not in term for term in terms]), []
        for _ in range(min(count, len(candidates))):
            gains = shares @ worth
            best = int((gains + gains.max() * (shares[:, is_new_word] > 0).any(axis=1)).argmax())
            chosen.append(candidates[best])
            worth[shares[best] > 0] *= DECAY
            is_new_word &= shares[best] == 0
            shares[best] = -1
        return chosen


def _terms(text: str) -> list[str]:
    words = _WORD.findall(text.casefold())
    return list(dict.fromkeys([*words, *map(" ".join, pairwise(words))]))
