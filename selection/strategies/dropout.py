"""Strategies that compare several decodes made with dropout on."""

from collections import Counter
from collections.abc import Sequence
from math import fsum
from typing import Any

from ..pool import Pool
from ..ranking import Ranking
from ..words import split_words


def bald(pool: Pool) -> Ranking:
    """Highest mean entropy of the plain decode, less its average over the decodes with dropout."""
    plain = pool.signals.statistic("mean_entropy", pool.texts)
    dropped = pool.signals.dropout_entropy(pool.texts, pool.settings.dropout_passes, pool.seed)
    return Ranking(plain - dropped.mean(axis=1, dtype=float))


def lexical_similarity(pool: Pool) -> Ranking:
    """Lowest mean METEOR between the decodes with dropout."""
    decodes = pool.signals.dropout_drafts(pool.texts, pool.settings.dropout_passes, pool.seed)
    return Ranking([mean_meteor(drafts) for drafts in decodes], lowest_first=True)


class _ExactMatches:
    """Stands in for METEOR's stemmer and its WordNet, which know only English."""

    def stem(self, word: str) -> str:
        return word

    def synsets(self, word: str) -> list[Any]:
        return []


def mean_meteor(drafts: Sequence[str]) -> float:
    """The mean over ordered pairs of different decodes. Decodes that came out the same are scored once."""
    from nltk.translate.meteor_score import single_meteor_score

    exact: Any = _ExactMatches()
    distinct = [(split_words(draft), count) for draft, count in Counter(drafts).items()]
    total = fsum(
        pairs * single_meteor_score(reference, hypothesis, stemmer=exact, wordnet=exact)
        for i, (reference, references) in enumerate(distinct)
        for j, (hypothesis, hypotheses) in enumerate(distinct)
        if (pairs := references * (hypotheses - (i == j)))
    )
    return total / (len(drafts) * (len(drafts) - 1))
