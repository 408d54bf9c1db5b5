"""Highlight the model's work, and put a comment on whatever needs a look."""

from collections.abc import Iterable
from itertools import groupby

from ..office import Package
from ..records import Rendering
from ..rendering import MACHINE_NOTE, PROBLEM_NOTE
from ..xml_files import Element
from .comments import Comments
from .properties import W, set_property


class Marks:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._comments: Comments | None = None

    def add(self, paragraph: Element, runs: list[tuple[Rendering | None, Element]]) -> None:
        """Mark each sentence of a paragraph, given its runs of text with the sentence that each belongs to."""
        # Word allows no comment in a header, a footer or a text box.
        takes_comments = next(paragraph.iterancestors(W + "body", W + "txbxContent"), paragraph).tag == W + "body"
        for _, group in groupby(runs, lambda pair: id(pair[0])):
            (rendering, *_), elements = zip(*group, strict=True)
            if rendering is None:
                continue
            color = "magenta" if rendering.problem and not takes_comments else "" if rendering.human else "yellow"
            for run in elements if color else ():
                set_property(run.get_or_add_rPr(), "highlight", val=color)
            if rendering.problem and takes_comments:
                note = PROBLEM_NOTE + rendering.problem + ("" if rendering.human else f" ({MACHINE_NOTE})")
                self._comments = self._comments or Comments(self._package)
                self._comments.add(elements[0], elements[-1], note)

    def changed_parts(self) -> dict[str, Iterable[bytes]]:
        return self._comments.changed_parts() if self._comments else {}
