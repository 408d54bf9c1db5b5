"""Translations for a document's units, and the tally of who made them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from .errors import FormatError
from .options import ReadOptions
from .records import DeliveryReport, Rendering, Unit
from .scripts import RIGHT_TO_LEFT_SCRIPTS, RTL_LETTER, script_of
from .sentences import pieces, space_between

MACHINE_NOTE = "Machine translation"
PROBLEM_NOTE = "Check: "
CONFIDENCE_NOTE = "Confidence: "
NO_TRANSLATION = "there is no translation, so the source stands in"
PARTLY_TRANSLATED = "some of its sentences are left untranslated"
WRONG_TAGS = "its tags differ from the source's, so what they stand for may be in the wrong place"
MISMATCH = "it has {} units than there are texts for it, so they could land in the wrong places. Add the file again."


class Renderer:
    """Hands out the texts in the order in which the file gave its units, and counts them."""

    def __init__(self, texts: Iterable[Rendering], options: ReadOptions) -> None:
        self._texts = iter(texts)
        self.options = options
        self.report = DeliveryReport()

    def sentences(self, unit: Unit) -> Iterator[tuple[int, int, Rendering]]:
        """Each piece's place in `unit.source`, and what replaces it.

        Where the target language spaces its sentences in another way, a piece takes in the space after it.
        """
        parts = [(start, end, self._next(piece)) for start, end, piece in pieces(unit, self.options)]
        for (start, end, rendering), (following, _, after) in pairwise(parts):
            gap = unit.source[end:following]
            space = space_between(rendering.text, gap, after.text, self.options.target_lang)
            if space == gap or rendering.kept:
                yield start, end, rendering
            else:
                yield start, following, replace(rendering, text=rendering.text + space)
        yield from parts[-1:]

    def whole(self, unit: Unit, check: Callable[[str], str | None] | None = None) -> Rendering:
        """One translation, with the source's outer spaces. `check` finds problems that only the format knows of.

        Its confidence is the mean of its machine sentences', by their length.
        """
        texts, problem, human, position = [], None, True, 0
        sentences = list(self.sentences(unit))
        if all(rendering.kept for _, _, rendering in sentences):
            return sentences[0][2]
        if any(rendering.is_none for _, _, rendering in sentences):
            self.flag(unit.row, problem := PARTLY_TRANSLATED)
        for start, end, rendering in sentences:
            texts += [unit.source[position:start], rendering.text]
            problem, human, position = problem or rendering.problem, human and rendering.human, end
        text = "".join(texts) + unit.source[position:]
        if check and not problem and (problem := check(text)):
            self.flag(unit.row, problem)
        estimated = [
            (each.confidence, max(1, end - start)) for start, end, each in sentences if each.confidence is not None
        ]
        return Rendering(text, human, problem, confidence=fmean(*zip(*estimated, strict=True)) if estimated else None)

    def is_right_to_left(self) -> bool:
        """The texts decide only if the target language's script is not known."""
        if script := script_of(self.options.target_lang):
            return script in RIGHT_TO_LEFT_SCRIPTS
        self._texts = iter(texts := list(self._texts))
        return sum(2 * len(RTL_LETTER.findall(each.text)) - sum(map(str.isalpha, each.text)) for each in texts) > 0

    def flag(self, row: int, problem: str) -> None:
        self.report.problems.append((row, problem))

    def finish(self) -> None:
        """Check that every text was used, once the whole file is written."""
        if next(self._texts, None) is not None:
            raise FormatError(MISMATCH.format("fewer"))

    def _next(self, unit: Unit) -> Rendering:
        rendering = next(self._texts, None)
        if rendering is None:
            raise FormatError(MISMATCH.format("more"))
        if not rendering.kept:
            text = rendering.text.strip()
            cause = f". {rendering.problem}" if rendering.problem else ""
            problem = (rendering.problem or unit.problem) if text else NO_TRANSLATION + cause
            confidence = rendering.confidence if text else None
            rendering = Rendering(text or unit.source.strip(), rendering.human, problem, confidence=confidence)
        self._count(unit, rendering)
        return rendering

    def _count(self, unit: Unit, rendering: Rendering) -> None:
        if rendering.is_none:
            self.report.untranslated += not unit.plural
            return
        if rendering.problem:
            self.flag(unit.row, rendering.problem)
        if not rendering.human and self.report.machine_rows[-1:] != [unit.row]:
            self.report.machine_rows.append(unit.row)
        if not unit.plural:
            self.report.human += rendering.human
            self.report.machine += not rendering.human
