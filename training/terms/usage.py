"""Whether a translation uses a term. The decoder and the checks share this rule, which knows no language's grammar."""

from collections.abc import Sequence

import regex

from ..decoding.hints import TermHint
from .folding import fold

VOWELS = frozenset("aeiouyаеиоуыэюяьαεηιουω")
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}\p{Tibetan}\p{Yi}ー]"
_WORD = regex.compile(rf"(?V1){UNSPACED}\p{{M}}*|[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED}]+")


class Usage:
    """The words of one translation, without its codes."""

    def __init__(self, translation: str) -> None:
        self._words = words_of(translation)
        self._distinct, self._text = set(self._words), _spaced(translation)

    def count(self, term: TermHint) -> int:
        """How often an agreed translation stands in the text, in any form. A term to keep may only gain affixes."""
        if term.keep:
            return max(self._text.count(_spaced(each)) for each in (term.source, *term.targets))
        return sum(self._count(words_of(target), words_of(term.source)) for target in term.targets)

    def misses(self, term: TermHint) -> bool:
        return bool(term.keep or term.targets) and not self.count(term)

    def forbidden(self, term: TermHint, beside: Sequence[TermHint]) -> list[str]:
        """The term's forbidden translations in the text, unless they are part of what the source's terms ask for."""
        if not term.forbidden:
            return []
        asked = [words_of(target) for each in beside for target in each.targets]
        agreed = {part for parts in asked if self._count(parts, []) for part in parts}
        return [each for each in term.forbidden if self._has_forbidden(words_of(each), agreed)]

    def _count(self, parts: list[str], untranslated: list[str]) -> int:
        if not parts:
            return 0
        if len(parts) > 1 and all(len(part) <= 2 for part in parts):  # A script without spaces.
            return "".join(self._words).count("".join(parts))
        # Beside longer words, short ones are articles and prepositions, which change with the sentence.
        content = [part for part in parts if len(part) > 3 or not part.isalpha()] or parts
        return min(sum(self._is_form(word, part, untranslated) for word in self._words) for part in content)

    def _is_form(self, word: str, part: str, untranslated: list[str]) -> bool:
        if len(part) <= 3 and part.isalpha():
            return word.startswith(part) or (len(part) == 3 and word.endswith(part))
        if part in word:
            return True
        if len(part) < 5 or word in untranslated:  # "Project" is not a form of "Projekt".
            return False
        stem = part[:-2]
        if part[:-1] in word or (word[:-1].endswith(stem) and word[-1] in VOWELS):
            return True
        if len(stem) > 3 and stem in word[-len(stem) - 4 :]:
            return True
        # A verb may part from its prefix: "auswählen" gives "ausgewählt" and "wählt aus".
        return any(
            (word.startswith(stem[cut:], cut + 2) and word.startswith(stem[:cut]))
            or (word.startswith(stem[cut:]) and stem[:cut] in self._distinct)
            for cut in range(2, min(7, len(stem) - 3))
        )

    def _has_forbidden(self, parts: list[str], agreed: set[str]) -> bool:
        for start in range(len(self._words) - len(parts) + 1 if parts else 0):
            pairs = list(zip(self._words[start : start + len(parts)], parts, strict=True))
            if all(_is_surely_form(word, part) for word, part in pairs) and not all(
                word in agreed or any(len(own) >= len(part) and _is_surely_form(word, own) for own in agreed)
                for word, part in pairs
            ):
                return True
        return False


def words_of(text: str) -> list[str]:
    """Without case or accents. In a script without spaces, each letter stands alone."""
    return _WORD.findall(fold(text))


def _spaced(text: str) -> str:
    return " ".join(fold(text).replace("-", " ").split())


def _is_surely_form(word: str, part: str) -> bool:
    """Stricter than for an agreed term, as a wrong match here would blame a good translation."""
    if len(part) < 5:
        return word.startswith(part) and len(word) <= len(part) + len(part) // 2
    return part in word or (part[-1] in VOWELS and word[:-1] == part[:-1] and word[-1] in VOWELS)
