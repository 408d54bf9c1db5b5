"""Finds what a tokenizer would turn into its unknown token."""

import unicodedata
from collections.abc import Container, Iterable
from typing import Any

_WORDS_AT_ONCE = 2000
_LIKENESS = 0.9


def missing_pieces(tokenizer: Any, vocabulary: Container[str], texts: Iterable[str]) -> list[str]:
    """Single characters, as the tokenizer sees them after normalising.

    M2M100 and Marian can also split off a longer piece that their vocabulary leaves out.
    """
    words = sorted({word for text in texts for word in text.split()})
    missing: set[str] = set()
    for start in range(0, len(words), _WORDS_AT_ONCE):
        text = " ".join(words[start : start + _WORDS_AT_ONCE])
        if tokenizer.is_fast:
            normalizer = tokenizer.backend_tokenizer.normalizer
            characters = set(normalizer.normalize_str(text) if normalizer else text)
            missing.update(each for each in characters if each not in vocabulary and not each.isspace())
            continue
        for splitter in _splitters(tokenizer):
            for piece in set(splitter.encode(text, out_type=str)):
                if splitter.is_unknown(splitter.piece_to_id(piece)):
                    missing.update(piece)
                elif piece not in vocabulary:
                    missing.add(piece)
    return sorted(missing)


def starting_mix(character: str, vocabulary: Container[str], unknown: str) -> dict[str, float]:
    """The tokens that a new character starts near: ò near o, and all near the unknown token that stood in for them.

    The weights sum to less than 1, so that the new token cannot outscore, or tie with, those it is made from.
    """
    plain = unicodedata.normalize("NFD", character)[0]
    alike = [token for token in dict.fromkeys([character.swapcase(), plain, unknown]) if token in vocabulary]
    return dict.fromkeys(alike, _LIKENESS / len(alike))


def _splitters(tokenizer: Any) -> list[Any]:
    return [tokenizer.sp_model] if hasattr(tokenizer, "sp_model") else [tokenizer.spm_source, tokenizer.spm_target]
