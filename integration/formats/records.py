"""What goes into and comes out of files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field


@dataclass(slots=True)
class Unit:
    """One occurrence of a source text, as it stood in its file. `source` is never blank, and a blank target is None."""

    source: str
    target: str | None = None
    unit_id: str | None = None
    context: str | None = None
    note: str | None = None
    row: int = 0
    # The plural form of the PO entry before it: a text to translate, but not a unit more in the file's count.
    plural: bool = False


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


@dataclass(slots=True)
class DeliveryReport:
    """How many units people and the model translated, and the (row, reason) of each that needs a look."""

    human: int = 0
    machine: int = 0
    problems: list[tuple[int, str]] = field(default_factory=list)
    # Plain text has no way to mark the model's work, so this is the only record of it there.
    machine_rows: list[int] = field(default_factory=list)


Cells = Sequence[str | int | float | None]
Render = Callable[[Unit], Rendering]
# Told the row and the reason for each piece of text that a reader passes over.
LeftOut = Callable[[int, str], None]


def ignore(row: int, reason: str) -> None:
    """The `LeftOut` of a caller who doesn't ask."""
