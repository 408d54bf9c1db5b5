"""The ways in which a translation can begin, up to and including a term that takes the place of the model's word."""

from typing import NamedTuple

from ..codes.passage import is_word_letter
from .folding import fold
from .locating import Rendering
from .usage import VOWELS

_KEEP_REWARD = 1.0
"""In nats, for each of: the word before as the model wrote it, and the term as the glossary has it."""
_MOST_TARGETS, _MOST_ARTICLES, _LONGEST_ARTICLE, _LONGEST_ENDING = 2, 2, 5, 2


class Opening(NamedTuple):
    text: str
    reward: float


def openings(text: str, own: Rendering) -> list[Opening]:
    """The model chooses among these, so that an article and a last vowel can agree with the term and the sentence."""
    befores, forms = _befores(text, own), _forms(text, own)
    return [Opening(before + form, first + second) for before, first in befores for form, second in forms]


def _befores(text: str, own: Rendering) -> list[Opening]:
    before, token = text[: own.start], own.previous
    found = [Opening(before, _KEEP_REWARD)]
    if token and token.text.isalpha() and before[token.start :] == f"{token.text} " and own.term.targets:
        head = before[: token.start]
        is_ending = head[-1:].isalpha()
        others = [other.strip() for other in token.likeliest if _is_variant(other, token.text, is_ending)]
        found += [Opening(f"{head}{other} ", 0) for other in others[:_MOST_ARTICLES]]
    return found


def _is_variant(other: str, token: str, is_ending: bool) -> bool:
    """Another form of a short word, as "la" is of "le", or another ending of a longer one."""
    if other.strip() == token or not other.strip().isalpha() or other.startswith(" ") == is_ending:
        return False
    if is_ending:
        return max(len(other), len(token)) <= _LONGEST_ENDING
    return max(len(other.strip()), len(token)) <= _LONGEST_ARTICLE and other.strip()[0] == token[0]


def _forms(text: str, own: Rendering) -> list[Opening]:
    term, word = own.term, text[own.start : own.end]
    if term.keep:
        return [Opening(term.source, 0)]
    if not term.targets:
        others = [other.strip() for other in own.first.likeliest if other.strip().isalpha()]
        return [Opening(other, 0) for other in others if not fold(word).startswith(fold(other)[:3])][:1]
    forms = []
    for rank, target in enumerate(term.targets[:_MOST_TARGETS]):
        if own.start and is_word_letter(text[own.start - 1]) and target.istitle():
            target = target.lower()  # The last part of a compound.
        elif word[0].isupper() and target.islower():
            target = target[0].upper() + target[1:]
        forms.append(Opening(target, _KEEP_REWARD * (1 - rank)))
        # The model can add an ending by itself. One that changes the last vowel is borrowed from its own word.
        if len(target) > 4 and target[-1] != word[-1] and {fold(target[-1]), fold(word[-1])} <= VOWELS:
            forms.append(Opening(target[:-1] + word[-1], -_KEEP_REWARD * rank))
    return forms
