"""What a segment is worth to a project whose goal is its own documents.

A segment is worth the error that it removes from its own occurrences, plus the error that it teaches the model to
avoid in the rest, for each word paid. Error is counted in characters, as corpus chrF++ counts them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Weights:
    teaching_at_first: float = 2.0
    teaching_at_last: float = 0.6
    """What error removed from the rest counts for, beside a segment's own. It falls as the budget is spent."""
    last_round_at: float = 0.75
    """The share of the budget from which `teaching_at_last` holds."""
    decay: float = 0.4
    """The share of a term's error that is left after each translation of it."""
    pair_worth: float = 0.15
    """For each character of a word pair, beside a word's 1."""
    unteachable: float = 0.4
    """Error that only translating the segment itself removes, beside 1 for terms that were never translated."""
    short_words: float = 2.0
    """A segment of this many words teaches half as well, since it shows its terms with little context."""

    def teaching(self, spent: float) -> float:
        return float(np.interp(spent, [0, self.last_round_at], [self.teaching_at_first, self.teaching_at_last]))


WEIGHTS = Weights()


@dataclass(frozen=True)
class Needs:
    """What the documents need of each segment of a pool."""

    errors: Sequence[float]
    """The characters that the delivered text is expected to have wrong, over all occurrences, times their priority."""
    costs: Sequence[float]
    """In any unit."""
    spent: float
    """The share of the budget that was spent before this batch."""
    weights: Weights = WEIGHTS
