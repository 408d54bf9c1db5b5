"""How far apart two translations are."""

from rapidfuzz.distance import Levenshtein

from ..folding import tidy


def edit_share(draft: str, text: str) -> float:
    """The character edits from draft to text, over the longer one's length: 0 is untouched, 1 is rewritten."""
    return Levenshtein.normalized_distance(tidy(draft), tidy(text))


def agreement(a: str, b: str) -> float:
    """Sentence chrF++ from 0 to 100, averaged over both directions because neither is the reference."""
    from sacrebleu import CHRF  # Slow to import, and rarely needed.

    a, b = tidy(a), tidy(b)
    if a == b:
        return 100.0
    chrf = CHRF(word_order=2)
    return (chrf.sentence_score(a, [b]).score + chrf.sentence_score(b, [a]).score) / 2
