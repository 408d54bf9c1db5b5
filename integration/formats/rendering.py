"""Translations for a document's units, and the tally of who made them."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from .options import ReadOptions
from .records import DeliveryReport, Rendering, Unit
from .sentences import pieces

MACHINE_NOTE = "Machine translation"
PROBLEM_NOTE = "Check: "


class Renderer:
    """Hands out the texts in the order in which the file gave its units, and counts them."""

    def __init__(self, texts: Iterable[Rendering], options: ReadOptions) -> None:
        self._texts = iter(texts)
        self.options = options
        self.report = DeliveryReport()

    def sentences(self, unit: Unit) -> Iterator[tuple[int, int, Rendering]]:
        """Each piece's place in `unit.source`, and what replaces it."""
        parts = list(pieces(unit, self.options))
        for index, (start, end, piece) in enumerate(parts, 1):
            rendering = next(self._texts)
            text = rendering.text.strip()
            if not text:
                text = piece.source.strip()
                rendering = replace(rendering, problem="there is no translation, so the source stands in")
            # Chinese and Japanese put no space between sentences, but their translations may need one.
            if index < len(parts) and parts[index][0] == end and _is_wide(piece.source[-1]) and not _is_wide(text[-1]):
                text += " "
            self._count(piece, rendering)
            yield start, end, rendering if rendering.kept else replace(rendering, text=text)

    def whole(self, unit: Unit, check: Callable[[str], str | None] | None = None) -> Rendering:
        """One translation, with the source's outer spaces. `check` finds problems that only the format knows of."""
        texts, problem, human, position = [], None, True, 0
        for start, end, rendering in self.sentences(unit):
            if rendering.kept:
                return rendering
            texts += [unit.source[position:start], rendering.text]
            problem, human, position = problem or rendering.problem, human and rendering.human, end
        text = "".join(texts) + unit.source[position:]
        if check and not problem and (problem := check(text)):
            self.flag(unit.row, problem)
        return Rendering(text, human, problem)

    def flag(self, row: int, problem: str) -> None:
        self.report.problems.append((row, problem))

    def _count(self, unit: Unit, rendering: Rendering) -> None:
        if rendering.problem:
            self.flag(unit.row, rendering.problem)
        if not rendering.human and self.report.machine_rows[-1:] != [unit.row]:
            self.report.machine_rows.append(unit.row)
        if not unit.plural:
            self.report.human += rendering.human
            self.report.machine += not rendering.human


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in ("W", "F")
