"""Turns texts into what the model reads. A text past the model's limit is read in pieces, never cut."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..models.translator import Translator
from .settings import DecodeSettings

_log = logging.getLogger(__name__)
_SENTENCE_END = re.compile(r"(?<=[.!?…؟।።])\s+|(?<=[。！？])|\n")
_WRITTEN_WITHOUT_SPACES = ("zh", "ja", "yue")


@dataclass(frozen=True)
class Piece:
    text: int
    """The index of the text that it is part of."""
    tokens: list[int]
    cap: int
    seed: int = 0


def pieces_of(translator: Translator, texts: Sequence[str], settings: DecodeSettings) -> list[Piece]:
    """In the order of the texts. A blank text has no piece."""
    framing = len(translator.encode_sources([""])[0])
    room = translator.max_tokens - len(translator.decoder_prefix)
    pieces, too_long = [], 0
    for index, (text, tokens) in enumerate(zip(texts, translator.encode_sources(texts), strict=True)):
        too_long += len(tokens) > translator.max_tokens
        for part in _fit(translator, text, tokens):
            pieces.append(Piece(index, part, min(room, settings.length_cap(max(0, len(part) - framing)))))
    if too_long:
        _log.warning("%d sources are past the model's %d tokens: read in pieces.", too_long, translator.max_tokens)
    return pieces


def join_outputs(translator: Translator, count: int, pieces: Sequence[Piece], outputs: list[list[int]]) -> list[str]:
    """The translation of each of `count` texts, from the tokens that were generated for their pieces."""
    parts: list[list[str]] = [[] for _ in range(count)]
    for piece, output in zip(pieces, translator.texts_of(outputs), strict=True):
        parts[piece.text].append(output)
    space = "" if translator.spec.target_lang.split("-")[0] in _WRITTEN_WITHOUT_SPACES else " "
    return [space.join(filter(None, part)) for part in parts]


def _fit(translator: Translator, text: str, tokens: list[int]) -> list[list[int]]:
    if not text.strip():
        return []
    if len(tokens) <= translator.max_tokens or len(text) == 1:
        return [tokens]
    parts = _split(text.strip())
    encoded = zip(parts, translator.encode_sources(parts), strict=True)
    return [piece for part, part_tokens in encoded for piece in _fit(translator, part, part_tokens)]


def _split(text: str) -> list[str]:
    """Into sentences, since models drop sentences from paragraphs; failing that, in half."""
    if len(sentences := [part for part in _SENTENCE_END.split(text) if part.strip()]) > 1:
        return sentences
    if len(words := text.split()) > 1:
        return [" ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])]
    return [text[: len(text) // 2], text[len(text) // 2 :]]
