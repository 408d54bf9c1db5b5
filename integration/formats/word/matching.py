"""Find the words of a source again in its translation."""

from bisect import bisect_left
from collections.abc import Iterator

import regex

Span = tuple[int, int]

# In a script without spaces, a neighbouring letter does not make a longer word.
LETTER = r"[[\p{L}\p{M}]--[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Line_Break=SA}]]"
NUMBER = r"\d|(?<=\d)[.,](?=\d)"
WORD = regex.compile(rf"(?:{LETTER}|{NUMBER})+", regex.V1)
LETTERS_OR_NUMBER = regex.compile(rf"{LETTER}+|(?:{NUMBER})+", regex.V1)


class Matcher:
    def __init__(self, source: str, target: str) -> None:
        self.source, self.target = _fold(source), _fold(target)
        self._inside = {
            pattern: (_inside_words(pattern, source), _inside_words(pattern, target))
            for pattern in (WORD, LETTERS_OR_NUMBER)
        }
        self._places: dict[tuple[regex.Pattern[str], str], tuple[list[int], list[int]]] = {}

    def find(self, start: int, end: int) -> tuple[Span | None, bool]:
        """Where this stretch of the source stands in the target, and whether that is its only possible place.

        It is sought with the rest of its word first, so that the 2 of m2 is told from any other 2.
        """
        for pattern, (in_source, in_target) in self._inside.items():
            first, last = in_source.rfind(0, 0, start + 1), in_source.find(0, end)
            words = self.source[first:last]
            if (pattern, words) not in self._places:
                found = list(_places(words, self.source, in_source)), list(_places(words, self.target, in_target))
                self._places[pattern, words] = found
            sources, targets = self._places[pattern, words]
            if targets:
                shift = targets[min(bisect_left(sources, first), len(targets) - 1)] - first
                is_sure = len(sources) == len(targets) == 1 or self.source == self.target
                return (start + shift, end + shift), is_sure
        return None, False


def _fold(text: str) -> str:
    return "".join(character.lower()[0] for character in text)


def _inside_words(pattern: regex.Pattern[str], text: str) -> bytearray:
    """1 for each position between two characters of one word."""
    inside = bytearray(len(text) + 1)
    for word in pattern.finditer(text):
        inside[word.start() + 1 : word.end()] = b"\1" * (len(word[0]) - 1)
    return inside


def _places(words: str, text: str, inside: bytearray) -> Iterator[int]:
    place = -1
    while (place := text.find(words, place + 1)) >= 0:
        if not inside[place] and not inside[place + len(words)]:
            yield place
