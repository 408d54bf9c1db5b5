"""Finds what a tokenizer would turn into its unknown token."""

import logging
import unicodedata
from collections.abc import Container, Iterable
from typing import Any

_log = logging.getLogger(__name__)
_RARE_CHARACTER = "\N{EGYPTIAN HIEROGLYPH A001}"
_WORDS_AT_ONCE = 2000
_LIKENESS = 0.9


def missing_pieces(tokenizer: Any, vocabulary: Container[str], texts: Iterable[str]) -> list[str]:
    """Single characters, as the tokenizer sees them after normalising."""
    if _RARE_CHARACTER not in vocabulary and _can_write(tokenizer, _RARE_CHARACTER):
        return []  # It falls back to bytes, so it lacks nothing.
    words = sorted({word for text in texts for word in text.split()})
    if not tokenizer.is_fast and not _splitters(tokenizer):
        _report_unknown(tokenizer, set("".join(words)))
        return []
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


def uses_unlisted_pieces(tokenizer: Any, vocabulary: Container[str]) -> bool:
    """Whether it splits off pieces that its vocabulary lacks, as M2M100's does with ▁perhaps (transformers#11336)."""
    return any(
        len(piece) > 1 and piece not in vocabulary and _is_in_use(splitter, index)
        for splitter in _splitters(tokenizer)
        for index, piece in enumerate(splitter.id_to_piece(list(range(len(splitter)))))
    )


def _is_in_use(splitter: Any, index: int) -> bool:
    kinds = splitter.is_unused, splitter.is_control, splitter.is_unknown, splitter.is_byte
    return not any(is_of_kind(index) for is_of_kind in kinds)


def starting_mix(character: str, vocabulary: Container[str], unknown: str) -> dict[str, float]:
    """The tokens that a new character starts near: ò near o, and all near the unknown token that stood in for them.

    The weights sum to less than 1, so that the new token cannot outscore, or tie with, those it is made from.
    """
    plain = unicodedata.normalize("NFD", character)[0]
    alike = [token for token in dict.fromkeys([character.swapcase(), plain, unknown]) if token in vocabulary]
    return dict.fromkeys(alike, _LIKENESS / len(alike))


def _can_write(tokenizer: Any, character: str) -> bool:
    tokens = tokenizer(character, add_special_tokens=False)["input_ids"]
    return character in tokenizer.decode(tokens)


def _report_unknown(tokenizer: Any, characters: set[str]) -> None:
    encoded = {each: tokenizer(each, add_special_tokens=False)["input_ids"] for each in sorted(characters)}
    if unknown := [each for each, tokens in encoded.items() if tokenizer.unk_token_id in tokens]:
        _log.warning(
            "Riffle cannot add characters to a %s, so the model cannot read or write these: %s. Use another model.",
            type(tokenizer).__name__,
            " ".join(unknown),
        )


def _splitters(tokenizer: Any) -> list[Any]:
    """The SentencePiece models of M2M100's or Marian's tokenizer, which are the Python ones that Riffle can extend."""
    if "vocab.json" not in tokenizer.vocab_files_names.values():
        return []
    return [getattr(tokenizer, name) for name in ("sp_model", "spm_source", "spm_target") if hasattr(tokenizer, name)]
