"""A passage's translation, and how it stands to the passage's terms."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from ..codes.passage import Marked, Passage
from ..decoding.hints import TermHint
from .places import places
from .usage import Usage


@dataclass(frozen=True)
class Draft:
    passage: Passage
    marked: Marked

    @cached_property
    def text(self) -> str:
        """With stand-ins, as the model writes it."""
        return self.passage.write(self.marked)

    @cached_property
    def places(self) -> list[tuple[int, int, TermHint]]:
        return places(self.passage.masked, self.passage.hints.terms)

    @cached_property
    def faults(self) -> Counter[TermHint]:
        """For each term: how many of its places lack a translation, plus its forbidden translations in the text."""
        usage, faults = Usage(" ".join(piece for piece in self.marked if isinstance(piece, str))), Counter[TermHint]()
        # "File" and "files" are two hints that ask for the same word.
        asked = Counter(term.targets or term.source for _, _, term in self.places)
        for term in dict.fromkeys(term for _, _, term in self.places):
            lacking = asked[term.targets or term.source] - usage.count(term) if term.targets or term.keep else 0
            faults[term] = max(0, lacking) + len(usage.forbidden(term, self.passage.hints.terms))
        return +faults

    def source_without(self, term: TermHint) -> str:
        source, position, kept = self.passage.masked, 0, []
        for start, end, found in self.places:
            if found == term:
                kept.append(source[position:start])
                position = end
        return " ".join("".join([*kept, source[position:]]).split())
