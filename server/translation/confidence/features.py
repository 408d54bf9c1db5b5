"""The numbers that say how good a machine text is likely to be. None needs its reference."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ....selection.words import plain_words
from ....training.codes.output import Output
from ....training.results import Pair
from ..checks import check_translation
from ..folding import length
from ..matches import Match, similarity

_NGRAM = 4
_OF_CERTAINTY = ("surprise", "least_probability", "margin", "entropy")
OF_SOURCE = ("length", "has_translations", "unknown_source", "match")
"""The features that are known before a model has written anything."""


@dataclass(frozen=True)
class Vocabulary:
    """Of people's translations."""

    source_words: frozenset[str] = frozenset()
    target_ngrams: frozenset[str] = frozenset()
    """Of characters, which carry over to other inflections and compounds."""

    @staticmethod
    def of(pairs: Sequence[Pair]) -> "Vocabulary":
        return Vocabulary(
            frozenset(word for source, _ in pairs for word in plain_words(source)),
            frozenset(ngram for _, target in pairs for ngram in _ngrams(target)),
        )


def features_of(
    source: str, output: Output, languages: tuple[str, str], vocabulary: Vocabulary, match: Match | None
) -> dict[str, float]:
    """What a project lacks, such as translations or a match, gives 0. One that is unknown is left out."""
    text, certainty = output.text, output.certainty
    ngrams, words, size = _ngrams(text), plain_words(text), length(text)
    findings = check_translation(source, text, source_lang=languages[0], target_lang=languages[1])
    near = Vocabulary.of([(match.source, match.target)] if match else [])
    has_translations = bool(vocabulary.source_words)
    features = {
        # By the letter, as chrF++ counts, and so that it depends less on the model's tokenizer.
        "surprise": math.log(0.002 + min(10, -certainty.tokens * certainty.mean_log_probability / max(1, size))),
        "least_probability": math.exp(certainty.least_log_probability),
        "margin": certainty.mean_margin,
        "entropy": math.log(0.02 + certainty.mean_entropy),
        "support": certainty.mean_support,
        "length": math.log(5 + min(size, 300)),
        "length_gap": min(1.5, abs(math.log((size + 5) / (length(source) + 5)))),
        "copied": 1 - _unknown(ngrams, set(_ngrams(source))),
        "repeated": 1 - len(set(words)) / len(words) if words else 0,
        "problem": float(bool(findings or output.placed)),
        "has_translations": float(has_translations),
        "unknown_source": has_translations * _unknown(plain_words(source), vocabulary.source_words, near.source_words),
        "unknown_target": has_translations * _unknown(ngrams, vocabulary.target_ngrams, near.target_ngrams),
        "match": match.score if match else 0,
        "like_match": match.score * similarity(text, match.target) if match else 0,
    }
    return {name: value for name, value in features.items() if certainty.is_known or name not in _OF_CERTAINTY}


def _ngrams(text: str) -> list[str]:
    padded = f" {' '.join(text.lower().split())} "
    return [padded[start : start + _NGRAM] for start in range(max(1, len(padded) - _NGRAM + 1))]


def _unknown(items: Sequence[str], known: Collection[str], also_known: Collection[str] = ()) -> float:
    return sum(item not in known and item not in also_known for item in items) / max(1, len(items))
