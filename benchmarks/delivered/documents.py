"""The documents of the comparison, and its sizes."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks.saving.plain import Pair, first_words, read_part

NAMES = ("ui-de", "ntrex-de", "everyday-af")
DOCUMENT_WORDS, SEEDS = 5000, range(3)
BUDGET_SHARE = 0.2
MULTIPLES = (1.0, 1.5)
"""The baseline's budgets, as multiples of Riffle's."""


@dataclass(frozen=True)
class Document:
    name: str
    pairs: list[Pair]
    """Each line, with the translation that a person gives when paid for it."""

    @property
    def language(self) -> str:
        return self.name.rsplit("-", 1)[1]

    @property
    def words(self) -> int:
        return sum(len(source.split()) for source, _ in self.pairs)

    @property
    def budget(self) -> int:
        return round(BUDGET_SHARE * self.words)


def read_document(corpora: Path, name: str, skip: int = 0) -> Document:
    """A corpus's first words are the reported document. Those that follow, with `skip`, are for tuning."""
    if name.startswith("ntrex"):
        sides = [corpora / "ntrex" / f"all.{language}" for language in ("en", name.rsplit("-", 1)[1])]
        sources, targets = (path.read_text(encoding="utf-8").splitlines() for path in sides)
        pairs = list(zip(sources, targets, strict=True))
    else:
        pairs = read_part(corpora / "tracks" / name, "pool")
    for _ in range(skip):
        pairs = pairs[len(first_words(pairs, DOCUMENT_WORDS)) :]
    return Document(name, first_words(pairs, DOCUMENT_WORDS))
