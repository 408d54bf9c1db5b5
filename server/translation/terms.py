"""A project's agreed terms: which ones a source has, and how its translation goes against them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...training.codes.comparing import listed
from ...training.codes.finding import prose
from ...training.decoding.hints import TermHint
from ...training.terms.places import is_part_of_name
from ...training.terms.usage import Usage
from ...training.unicode import normal_form
from ..store import terms
from ..store.database import Database
from ..store.projects import Project
from ..store.terms import Rule
from .folding import word_matches, words

_ALTERNATIVES = re.compile(r"[;|]|\s/\s")
_REMARK = re.compile(r"\([^()]*\)")


@dataclass(frozen=True, slots=True)
class Term:
    source: str
    target: str
    note: str | None = None
    rule: Rule = "use"

    def __str__(self) -> str:
        """As a translator sees it."""
        asked = {"use": f" → {self.target}", "keep": ": do not translate", "forbidden": f": do not use “{self.target}”"}
        return f"{self.source}{asked[self.rule]}{f' ({self.note})' if self.note else ''}"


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
            for word in words(normal_form("NFC", _REMARK.sub(" ", term.source))):
                node = node.following.setdefault(word.casefold(), _Node())
            node.terms.append(term)

    def matches(self, source: str) -> list[Term]:
        """The terms in the source, in its order. A longer term hides the shorter ones inside it."""
        return list(dict.fromkeys(term for _, entries in self._find(source) for term in entries))

    def hints(self, source: str) -> str:
        """The terms in a source, as its translator sees them."""
        return "\n".join(map(str, self.matches(source)))

    def term_hints(self, source: str) -> tuple[TermHint, ...]:
        """The terms in a source, as the model is told them."""
        return tuple(_hint(said, entries) for said, entries in dict(self._find(source)).items())

    def problem(self, source: str, translation: str) -> str | None:
        """What the translation misses or must not use, in words. Of several entries for a term, any one will do."""
        if not (found := dict(self._find(source))):
            return None
        hints, usage = [_hint(*each) for each in found.items()], Usage(prose(translation))
        missed = [term for hint in hints if usage.misses(hint) for term in found[hint.source]]
        asked = dict.fromkeys(f"“{t.target}” for “{t.source}”" for t in missed if t.rule == "use" and _forms(t.target))
        kept = dict.fromkeys(f"“{term.source}”" for term in missed if term.rule == "keep")
        forbidden = dict.fromkeys(
            f"“{used}” for “{found[hint.source][0].source}”" for hint in hints for used in usage.forbidden(hint, hints)
        )
        parts = {"asks for {}": asked, "says not to translate {}": kept, "forbids {}": forbidden}
        return " ".join(f"The glossary {says.format(listed(each))}." for says, each in parts.items() if each) or None

    def _find(self, source: str) -> Iterator[tuple[str, tuple[Term, ...]]]:
        """Each term as the source spells it, with its entries."""
        if not self._root.following:
            return
        text = normal_form("NFC", prose(source))
        said, start = word_matches(text), 0
        while start < len(said):
            start, spelled, entries = self._longest(text, said, start)
            if entries:
                yield spelled, entries

    def _longest(self, text: str, said: list[tuple[str, int, int]], start: int) -> tuple[int, str, tuple[Term, ...]]:
        """The index of the word after the longest term that starts here, its text, and its entries."""
        best: tuple[int, str, tuple[Term, ...]] = (start + 1, "", ())
        nodes, end, (first, offset, _) = [self._root], start, said[start]
        while nodes and end < len(said):
            forms, stop = _dictionary_forms(said[end][0].casefold()), said[end][2]
            nodes = [node.following[form] for node in nodes for form in forms if form in node.following]
            end += 1
            for node in nodes:
                spelled = {
                    term: _with_symbols(term, text, offset, stop) for term in node.terms if _fits_case(term, first)
                }
                if (longest := max(spelled.values(), key=len, default="")) and not is_part_of_name(
                    text, offset - longest.index(first), stop
                ):
                    best = (end, longest, tuple(term for term, each in spelled.items() if each == longest))
                    break
        return best


def glossary_of(db: Database, project: Project) -> Glossary:
    """With its targets in the project's spelling."""
    spell = project.spelling.apply
    return Glossary(Term(term.source, spell(term.target), term.note, term.rule) for term in terms.every(db, project.id))


def _hint(said: str, entries: tuple[Term, ...]) -> TermHint:
    def forms(*rules: Rule) -> tuple[str, ...]:
        texts = (term.source if term.rule == "keep" else term.target for term in entries if term.rule in rules)
        return tuple(dict.fromkeys(form for text in texts for form in _forms(text)))

    # With an entry that translates it and one that keeps it, either will do.
    return TermHint(said, forms("use", "keep"), forms("forbidden"), keep=bool(forms("keep")) and not forms("use"))


def _forms(target: str) -> list[str]:
    """The alternatives that an entry gives, without their remarks."""
    plain = _REMARK.sub(" ", target)
    return [" ".join(form.split()) for form in _ALTERNATIVES.split(plain if words(plain) else target) if words(form)]


def _with_symbols(term: Term, text: str, start: int, end: int) -> str:
    """The words with the symbols that belong to the term, as in C++ and .NET. Empty if the text lacks those."""
    before = term.source[: len(term.source) - len(term.source.lstrip(".#@"))]
    after = term.source[len(term.source.rstrip("+#")) :]
    return before + text[start:end] + after if text.endswith(before, 0, start) and text.startswith(after, end) else ""


def _fits_case(term: Term, first_word: str) -> bool:
    """The acronym "WHO" is not "who", and the name "Word" is not "word"."""
    if term.source.isupper() and term.source.isalpha() and 1 < len(term.source) <= 5:
        return first_word[:2].isupper()
    return not (term.rule == "keep" and term.source.istitle() and first_word.islower())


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
