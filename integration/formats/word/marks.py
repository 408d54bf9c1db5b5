"""Highlight the model's work, and put a comment on whatever needs a look."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cached_property
from itertools import count, groupby

from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.text.run import Run

from ..records import Rendering
from ..rendering import MACHINE_NOTE, PROBLEM_NOTE
from ..xml_files import Element, storable
from .properties import W, set_property


class Marks:
    def __init__(self, document: Document) -> None:
        self._document = document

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
                self._comment(elements[0], elements[-1], note)

    def _comment(self, first: Element, last: Element, note: str) -> None:
        # python-docx's own `add_comment` reads every earlier comment to number the next.
        root, numbers = self._comments
        number, date = next(numbers), datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        attributes = {"id": str(number), "author": "Riffle", "initials": "R", "date": date}
        comment: Element = OxmlElement("w:comment", {W + name: value for name, value in attributes.items()})
        root.append(comment)
        comment.add_p().add_r().text = storable(note)
        Run(first, self._document).mark_comment_range(Run(last, self._document), number)

    @cached_property
    def _comments(self) -> tuple[Element, Iterator[int]]:
        """The root of the comments, and the numbers that are free. Asking for the comments adds their part."""
        taken = {comment.comment_id for comment in self._document.comments}
        part: Element = self._document.part.part_related_by(RELATIONSHIP_TYPE.COMMENTS)
        return part.element, (number for number in count() if number not in taken)
