"""Turns texts into what the model reads. A text past the model's limit is read in pieces, never cut."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ..models.translator import Translator
from ..neighbours.store import Neighbours
from .settings import DecodeSettings

Result = TypeVar("Result")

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
    neighbours: Neighbours | None = None
    start: tuple[int, ...] = ()
    """The tokens that a greedy decode must begin with."""


def pieces_of(translator: Translator, texts: Sequence[str], settings: DecodeSettings) -> list[Piece]:
    """In the order of the texts. A blank text has no piece."""
    framing = len(translator.encode_sources([""])[0])
    room = translator.max_tokens - len(translator.decoder_prefix)
    pieces, too_long = [], set()
    for index, (text, tokens) in enumerate(zip(texts, translator.encode_sources(texts), strict=True)):
        if len(tokens) > translator.max_tokens:
            too_long.add(text)
        for part in _fit(translator, text, tokens):
            pieces.append(Piece(index, part, min(room, settings.length_cap(max(0, len(part) - framing)))))
    if too_long:
        _log.warning(
            "Sources past the model's limit of %d tokens are read in pieces, with nothing cut: %d, such as %.40r.",
            translator.max_tokens,
            len(too_long),
            min(too_long),
        )
    return pieces


def by_text(
    count: int, pieces: Sequence[Piece], results: Iterable[tuple[int, Result]]
) -> Iterator[tuple[int, list[Piece], list[Result]]]:
    """Each of `count` texts with its pieces and their results, as soon as its last piece has one."""
    members: list[list[int]] = [[] for _ in range(count)]
    for index, piece in enumerate(pieces):
        members[piece.text].append(index)
    yield from ((text, [], []) for text in range(count) if not members[text])
    arrived: dict[int, dict[int, Result]] = {}
    for index, result in results:
        text = pieces[index].text
        arrived.setdefault(text, {})[index] = result
        if len(arrived[text]) == len(members[text]):
            own = arrived.pop(text)
            yield text, [pieces[member] for member in members[text]], [own[member] for member in members[text]]


def join_outputs(translator: Translator, outputs: list[list[int]]) -> str:
    """A text's translation, from the tokens that were generated for its pieces."""
    if any(len(translator.decoder_prefix) + len(output) >= translator.max_tokens for output in outputs):
        _log.warning(
            "A translation reached the model's limit of %d tokens, and may be incomplete. Split its source into "
            "sentences.",
            translator.max_tokens,
        )
    space = "" if translator.spec.target_lang.split("-")[0] in _WRITTEN_WITHOUT_SPACES else " "
    return space.join(filter(None, translator.texts_of(outputs)))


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
