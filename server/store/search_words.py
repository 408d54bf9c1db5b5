"""Turns texts and searches into the words of the full-text index, in any script.

Case, accents and vowel points make no difference. A script without spaces is indexed by its overlapping pairs of
characters, so that any part of a sentence can be found, wherever a dictionary would have drawn the word boundaries.
A change to these rules needs a new format that builds the index again.
"""

from functools import lru_cache
from typing import NamedTuple

import regex

from ...selection.words import UNSPACED_LETTER
from ...training.unicode import normal_form

SHORTEST_PREFIX = 3
"""A shorter word starts too many others to be looked up quickly, so it must match whole."""
MOST_PHRASES = 20

# Latin, Greek and Cyrillic accents, Hebrew and Arabic points, the Arabic tatweel, and invisible characters.
_IGNORED = regex.compile(
    r"[\u0300-\u036f\u0640[\p{Mn}&&[\p{scx=Hebrew}\p{scx=Arabic}]]\p{Default_Ignorable_Code_Point}]+", regex.V1
)
# A sign such as ® or an emoji is a word of its own. Han radicals stand for ordinary characters.
_SIGN = regex.compile(r"[\p{So}--\p{scx=Han}]", regex.V1)
_WORD = regex.compile(
    rf"(?P<unspaced>{UNSPACED_LETTER}[{UNSPACED_LETTER}\p{{M}}]*)|[[\p{{L}}\p{{M}}\p{{N}}\p{{So}}]--{UNSPACED_LETTER}]+",
    regex.V1,
)
_CHARACTER = regex.compile(r"\X")
_PHRASE = regex.compile(r'["“„«](?P<quoted>[^"“”«»]*)["“”»]|\S+')


class Phrase(NamedTuple):
    """Words that must stand side by side."""

    words: list[regex.Match[str]]
    is_prefix: bool
    """Whether the last word may go on."""


def fold(text: str) -> str:
    text = _SIGN.sub(r" \g<0> ", text)
    plain = _IGNORED.sub("", normal_form("NFKD", normal_form("NFKD", text).casefold()))
    return normal_form("NFC", plain).replace("ı", "i")


def indexed(text: str) -> str:
    """What FTS5's `ascii` tokenizer is given. It splits and folds ASCII text by itself."""
    if text.isascii():
        return text
    return " ".join(token for word in _WORD.finditer(fold(text)) for token in _tokens(word))


def match_expression(search: str) -> str | None:
    """The search in FTS5's syntax, in which nothing that the user typed is an operator. None if it has no word."""
    parts = []
    for words, is_prefix in _phrases(search):
        tokens = [token for word in words for token in _tokens(word)]
        if last := words[-1]["unspaced"]:
            # In a text, the run may go on, and then its last character is the start of a pair.
            tokens, is_prefix = (tokens, True) if len(last) == 1 else (tokens[:-1], False)
        parts.append(f'"{" ".join(tokens)}"{"*" * is_prefix}')
    return " AND ".join(parts) or None


def found_spans(text: str, search: str) -> list[tuple[int, int]]:
    """Where the words of a search stand in a text, in order. It is empty unless the text has all of them."""
    characters = [(match.span(), _folded_character(match[0])) for match in _CHARACTER.finditer(text)]
    places = [span for span, folded in characters for _ in folded]
    whole, spans = "".join(folded for _, folded in characters), []
    for pattern in _patterns(search):
        if not (found := [match.span() for match in pattern.finditer(whole)]):
            return []
        spans += [(places[start][0], places[end - 1][1]) for start, end in found]
    return sorted(spans)


_folded_character = lru_cache(maxsize=4096)(fold)


@lru_cache(maxsize=32)
def _patterns(search: str) -> list[regex.Pattern[str]]:
    return [regex.compile(_pattern(phrase), regex.V1) for phrase in _phrases(search)]


def _tokens(word: regex.Match[str]) -> list[str]:
    run = word["unspaced"]
    return [run[at : at + 2] for at in range(len(run))] if run else [word[0]]


def _phrases(search: str) -> list[Phrase]:
    """Each word or quotation of a search. The last word may be the start of a longer one, unless it is quoted."""
    typed, phrases = list(_PHRASE.finditer(search))[:MOST_PHRASES], []
    for part in typed:
        if words := list(_WORD.finditer(fold(part[0]))):
            is_long = len(normal_form("NFD", words[-1][0])) >= SHORTEST_PREFIX
            phrases.append(Phrase(words, part is typed[-1] and part["quoted"] is None and is_long))
    return phrases


def _pattern(phrase: Phrase) -> str:
    first, last = phrase.words[0], phrase.words[-1]
    letter = rf"[[\p{{L}}\p{{N}}]--{UNSPACED_LETTER}]"
    start = "" if first["unspaced"] else f"(?<!{letter})"
    end = "" if last["unspaced"] else f"{letter}*" if phrase.is_prefix else f"(?!{letter})"
    return start + r"[^\p{L}\p{N}]*".join(regex.escape(word[0]) for word in phrase.words) + end
