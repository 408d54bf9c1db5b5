"""Finds the words with which a model translated a term: those that it no longer expects once the source lacks it."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from ..decoding.hints import TermHint
from ..decoding.rated import RatedToken
from .usage import UNSPACED, Usage

_LEAST_DROP = 4.0
"""In nats. Below it, the model has left the term out, and there is no place for it."""
_FIRST_OF_SHARE = 0.65
"""The words after a translation can depend on it too, so the first token with this share of the greatest drop wins."""
_SHORTEST_COMPOUND_PART = 4
_LETTERS = rf"[[\p{{L}}\p{{M}}]--{UNSPACED}]*"
_BEFORE, _AFTER = regex.compile(rf"(?V1r){_LETTERS}"), regex.compile(rf"(?V1){_LETTERS}")


@dataclass(frozen=True)
class Rendering:
    """The model's own translation of a term, from its first token to the end of that word."""

    term: TermHint
    start: int
    end: int
    drop: float
    """In nats: how much less likely the first token is without the term."""
    first: RatedToken
    previous: RatedToken | None


def locate(text: str, term: TermHint, rated: Sequence[RatedToken], without: Sequence[RatedToken]) -> Rendering | None:
    """`rated` and `without` are the text's tokens given the whole source, and the source without the term."""
    drops = {
        index: token.log_probability - other.log_probability
        for index, (token, other) in enumerate(zip(rated, without, strict=True))
        if _may_be_replaced(text, token, term)
    }
    if (greatest := max(drops.values(), default=0)) < _LEAST_DROP:
        return None
    index = next(index for index, drop in drops.items() if drop >= _FIRST_OF_SHARE * greatest)
    drop, (start, end) = drops[index], _word_around(text, rated[index])
    if rated[index].start - start < _SHORTEST_COMPOUND_PART:
        index = next(at for at, token in enumerate(rated) if token.start >= start and token.text)
    previous = next((token for token in reversed(rated[:index]) if token.text), None)
    return Rendering(term, rated[index].start, end, drop, rated[index], previous)


def _may_be_replaced(text: str, token: RatedToken, term: TermHint) -> bool:
    """Punctuation, numbers, stand-ins and the places where the term is right already stay."""
    start, end = _word_around(text, token)
    if not token.text[:1].isalpha() or text[end : end + 1].isdigit():
        return False
    usage = Usage(text[start:end])
    return not usage.count(term) or bool(usage.forbidden(term, [term]))


def _word_around(text: str, token: RatedToken) -> tuple[int, int]:
    before, after = _BEFORE.match(text, 0, token.start), _AFTER.match(text, token.start + len(token.text))
    return before.start() if before else token.start, after.end() if after else token.start
