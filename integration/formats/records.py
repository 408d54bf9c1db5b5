"""What goes into and comes out of files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple


@dataclass(slots=True)
class Unit:
    """One place in a file that holds a text to translate. A blank text is None, and `source` is never blank."""

    source: str
    """With the line breaks and indents that matter to the file, and no others."""
    target: str | None = None
    """The file's own finished translation."""
    unit_id: str | None = None
    context: str | None = None
    """What tells this unit from others with the same source. Units with different contexts are paid for apart."""
    note: str | None = None
    """Anything else that helps the translator."""
    row: int = 0
    plural: bool = False
    """A further plural form of the entry before it: a text to translate, but not one more in the file's count."""
    form: str | None = None
    """Which plural form it is, in words that tell the translator the numbers that it serves."""
    also_source: str | None = None
    """Another source text whose placeholders its translation may have, as Russian's form for 1 also serves 21."""
    unfinished: str | None = None
    """The file's own translation, if the file marks it as not finished. `target` is then None."""
    machine: bool = False
    """Whether `unfinished` has the mark that a delivery puts on the model's text."""
    max_length: int | None = None
    """The most characters that the file allows its translation."""
    problem: str | None = None
    """What the reader could not show in `source`, so that a person must check the translation."""
    previous_source: str | None = None
    """The source that `unfinished` was written for, if the file says so."""


TermRule = Literal["use", "keep", "forbidden"]


class GlossaryEntry(NamedTuple):
    source: str
    target: str
    note: str
    rule: TermRule
    """The target is to be used; the source is not to be translated; or the target must not be used."""
    row: int


@dataclass(frozen=True, slots=True)
class BatchRow:
    """One task of an offline batch."""

    id: str
    source: str
    draft: str = ""
    translation: str = ""
    context: str = ""
    row: int = 0


@dataclass(frozen=True, slots=True)
class Rendering:
    """The translation to deliver for one source, and what is wrong with it, if anything."""

    text: str
    human: bool
    problem: str | None = None
    kept: bool = False
    """The text is the file's own, finished or not. Its bytes and its marks are left as they are."""
    confidence: float | None = None
    """From 0 to 1, for a model's text."""

    @staticmethod
    def none_for(unit: Unit) -> "Rendering":
        """The unit gets no text, and stays as it is."""
        return Rendering(unit.source.strip(), human=False, kept=True)

    @property
    def written_confidence(self) -> str:
        """As files carry it. It is empty for people's text."""
        return "" if self.confidence is None else f"{self.confidence:.2f}"

    @property
    def is_none(self) -> bool:
        return self.kept and not self.human


@dataclass(slots=True)
class DeliveryReport:
    """How many units people and the model translated, and the (row, reason) of each that needs a look."""

    human: int = 0
    machine: int = 0
    untranslated: int = 0
    problems: list[tuple[int, str]] = field(default_factory=list)
    # Plain text has no way to mark the model's work, so this is the only record of it there.
    machine_rows: list[int] = field(default_factory=list)


Cells = Sequence[str | int | float | None]
# Told the row and the reason for each piece of text that a reader passes over.
LeftOut = Callable[[int, str], None]


def ignore(row: int, reason: str) -> None:
    """The `LeftOut` of a caller who doesn't ask."""
