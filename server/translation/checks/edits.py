"""How far apart two translations are."""

from rapidfuzz.distance import Levenshtein

from ...text import normalize


def edit_share(draft: str, text: str) -> float:
    """The character edits from draft to text, over the longer one's length: 0 is untouched, 1 is rewritten."""
    return Levenshtein.normalized_distance(normalize(draft), normalize(text))


def agreement(a: str, b: str) -> float:
    """Sentence chrF++ from 0 to 100, averaged over both directions because neither is the reference."""
    from ....training.metrics import sentence_chrf  # sacreBLEU is slow to import.

    a, b = normalize(a), normalize(b)
    return 100.0 if a == b else (sentence_chrf(a, b) + sentence_chrf(b, a)) / 2
