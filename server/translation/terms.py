"""A project's agreed terms: which ones a source has, and which ones its translation misses."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...training.codes.finding import prose
from ..store import terms
from ..store.database import Database
from ..store.projects import Project
from .folding import fold, words

_ALTERNATIVES = re.compile(r"[;|]|\s/\s")
_REMARK = re.compile(r"\([^()]*\)")


@dataclass(frozen=True, slots=True)
class Term:
    source: str
    target: str
    note: str | None = None


@dataclass(slots=True)
class _Node:
    terms: list[Term] = field(default_factory=list)
    following: dict[str, "_Node"] = field(default_factory=dict)


class Glossary:
    """Terms in a trie of words, so that a lookup costs the same however many there are."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self._root = _Node()
        for term in dict.fromkeys(terms):
            node = self._root
            for word in _source_words(_REMARK.sub(" ", term.source)):
                node = node.following.setdefault(word.casefold(), _Node())
            node.terms.append(term)

    def matches(self, source: str) -> list[Term]:
        """The terms in the source, in its order. A longer term hides the shorter ones inside it."""
        return list(dict.fromkeys(term for entries in self._find(source) for term in entries))

    def hints(self, source: str) -> str:
        """The terms in a source, as its translator sees them."""
        return "\n".join(
            f"{term.source} → {term.target}{f' ({term.note})' if term.note else ''}" for term in self.matches(source)
        )

    def missed(self, source: str, translation: str) -> list[Term]:
        """The source's terms that the translation lacks. Of several entries for one term, any one will do."""
        written = " " + " ".join(words(fold(prose(translation)))) + " "
        missed: list[Term] = []
        for entries in dict.fromkeys(self._find(source)):
            asked = [term for term in entries if words(term.target)]
            if not any(_is_used(form, written) for term in asked for form in _ALTERNATIVES.split(term.target)):
                missed += asked
        return list(dict.fromkeys(missed))

    def _find(self, source: str) -> Iterator[tuple[Term, ...]]:
        said = _source_words(prose(source))
        start = 0
        while start < len(said):
            end, entries = self._longest(said, start)
            if entries:
                yield entries
            start = end

    def _longest(self, said: list[str], start: int) -> tuple[int, tuple[Term, ...]]:
        best: tuple[int, tuple[Term, ...]] = (start + 1, ())
        nodes, end = [self._root], start
        while nodes and end < len(said):
            forms = _dictionary_forms(said[end].casefold())
            nodes = [node.following[form] for node in nodes for form in forms if form in node.following]
            end += 1
            for node in nodes:
                # "WHO" is not "who".
                if entries := tuple(t for t in node.terms if not _is_acronym(t.source) or said[start][:2].isupper()):
                    best = (end, entries)
                    break
        return best


def glossary_of(db: Database, project: Project) -> Glossary:
    """With its targets in the project's spelling."""
    spell = project.spelling.apply
    return Glossary(Term(term.source, spell(term.target), term.note) for term in terms.every(db, project.id))


def _source_words(text: str) -> list[str]:
    return words(unicodedata.normalize("NFC", text))


def _is_acronym(text: str) -> bool:
    return text.isupper() and text.isalpha() and 1 < len(text) <= 5


def _dictionary_forms(word: str) -> list[str]:
    """The word, then what it may be the plural of."""
    forms = [word]
    if len(word) > 3 and word[-1] in "sx":
        forms.append(word[:-1])
    if len(word) > 4 and re.search(r"(?:[sxzo]|[cs]h)es$", word):
        forms.append(word[:-2])
    if len(word) > 4 and word.endswith("ies"):
        forms.append(word[:-3] + "y")
    return forms


def _is_used(target: str, written: str) -> bool:
    """Stems are looked for inside words, to allow for prefixes, endings and compounds in any language."""
    parts = words(fold(_REMARK.sub(" ", target))) or words(fold(target))
    if not parts:
        return False
    if f" {' '.join(parts)} " in written:
        return True
    if all(len(part) <= 2 for part in parts) and len(parts) > 1:  # A script without spaces.
        return "".join(parts) in written.replace(" ", "")
    # Beside longer words, short ones are articles and prepositions, which change with the sentence.
    content = [part for part in parts if len(part) > 3 or not part.isalpha()]
    if content:
        return all(part[: max(4, len(part) - 2)] in written for part in content)
    return all(f" {part}" in written or (len(part) == 3 and f"{part} " in written) for part in parts)
