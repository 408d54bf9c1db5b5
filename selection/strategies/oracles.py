"""The only strategies that see reference translations, and so exist only in simulations."""

from collections.abc import Sequence

from sacrebleu.metrics.chrf import CHRF

from ..pool import Pool
from ..ranking import Ranking


def oracle_worst(pool: Pool, references: Sequence[str]) -> Ranking:
    return Ranking(_sentence_chrf(pool, references), lowest_first=True)


def oracle_best(pool: Pool, references: Sequence[str]) -> Ranking:
    return Ranking(_sentence_chrf(pool, references))


def _sentence_chrf(pool: Pool, references: Sequence[str]) -> list[float]:
    chrf = CHRF(word_order=2)
    pairs = zip(pool.signals.drafts(pool.texts), references, strict=True)
    return [chrf.sentence_score(draft, [reference]).score for draft, reference in pairs]
