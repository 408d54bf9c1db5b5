"""Write pieces back into their paragraph."""

import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import replace

from docx.oxml import OxmlElement

from ..xml_files import XML, Element, storable
from .paragraphs import CONTAINER_PROPERTIES
from .pieces import Container, Kind, Piece, shared
from .properties import W

BREAK = re.compile(r"(\r\n?|[\n\t])")


def write_paragraph(paragraph: Element, pieces: list[Piece]) -> list[tuple[Piece, Element]]:
    """Replace the paragraph's content, and return each piece that has a run, with that run."""
    for child in list(paragraph):
        if child.tag != W + "pPr":
            paragraph.remove(child)
    writer = _Writer()
    writer.write(paragraph, _fitted([piece for piece in pieces if piece.kind is not Kind.EDGE]), ())
    return writer.runs


def _fitted(pieces: list[Piece]) -> Iterator[Piece]:
    """A marker or object that moved joins the containers of the text around it, so as not to cut a link in two."""
    following, containers = [], ()
    for piece in reversed(pieces):
        containers = piece.containers if piece.kind in (Kind.TEXT, Kind.BREAK) else containers
        following.append(containers)
    before = ()
    for piece, after in zip(pieces, reversed(following), strict=True):
        own, around = piece.containers, shared(before, after)
        if piece.kind in (Kind.TEXT, Kind.BREAK):
            before = own
        elif shared(own, around) != around or own not in (shared(own, before), shared(own, after)):
            piece = replace(piece, containers=around)
        before = shared(before, piece.containers)
        yield piece


class _Writer:
    def __init__(self) -> None:
        self.runs: list[tuple[Piece, Element]] = []
        self._opened: set[Container] = set()
        self._written: set[Element] = set()

    def write(self, parent: Element, pieces: Iterable[Piece], outer: tuple[Container, ...]) -> None:
        """`outer` are the containers that `parent` stands for."""
        stack: list[tuple[Container, Element]] = []
        for piece in pieces:
            inner = piece.containers[len(outer) :]
            self._close(stack, len(shared(inner, tuple(container for container, _ in stack))))
            for container in inner[len(stack) :]:
                stack.append((container, self._open(stack[-1][1] if stack else parent, container)))
            self._piece(stack[-1][1] if stack else parent, piece)
        self._close(stack, 0)

    def _open(self, parent: Element, container: Container) -> Element:
        """Start the container, and return the element that takes its content."""
        if (old := container.element) is None:
            self.write(parent, container.opening, container.opening[0].containers)
            return parent
        new = parent.makeelement(old.tag, old.attrib)
        parent.append(new)
        new.extend(deepcopy(child) for child in old if child.tag in CONTAINER_PROPERTIES)
        # A control that the translation cut in two may have its id only once.
        for repeated in new.findall(f"{W}sdtPr/{W}id") if container in self._opened else ():
            repeated.getparent().remove(repeated)
        self._opened.add(container)
        if old.tag != W + "sdt":
            return new
        new.append(OxmlElement("w:sdtContent"))
        return new[-1]

    def _close(self, stack: list[tuple[Container, Element]], depth: int) -> None:
        while len(stack) > depth:
            container, parent = stack.pop()
            for piece in container.closing:
                self._piece(parent, piece)

    def _piece(self, parent: Element, piece: Piece) -> None:
        if piece.parts:
            self.write(parent, piece.parts, piece.parts[0].containers)
            return
        if piece.in_run:
            run = OxmlElement("w:r")
            parent.append(run)
            run.extend([] if piece.properties is None else [deepcopy(piece.properties)])
            self.runs.append((piece, run))
            parent = run
        if piece.node is None:
            parent.extend(_text_elements(piece.text))
        else:
            # The element itself is moved, since the paragraphs of a text box in it are translated in place.
            parent.append(deepcopy(piece.node) if piece.node in self._written else piece.node)
            self._written.add(piece.node)


def _text_elements(text: str) -> Iterator[Element]:
    for part in filter(None, BREAK.split(text)):
        if BREAK.match(part):
            yield OxmlElement("w:tab" if part == "\t" else "w:br")
        else:
            element = OxmlElement("w:t", {XML + "space": "preserve"})
            element.text = storable(part)
            yield element
