"""The text of a Word document as passages: its paragraphs, or their stretches between tabs and line breaks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import count, groupby

from ..records import Unit
from ..xml_files import Element
from .paragraphs import read_paragraph
from .pieces import Container, Kind, Piece, cut, has_words, shared, text_of
from .properties import W
from .revisions import Revisions
from .styles import Styles

FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
TAG = re.compile(r"<x(\d+)/>|</?g(\d+)>", re.IGNORECASE)


@dataclass
class Passage:
    """Pieces of a paragraph. If they have words, their text is the source of `unit`."""

    pieces: list[Piece]
    unit: Unit | None = None
    spare: bool = False
    """It repeats an earlier passage, in a text box's copy for older programs."""


@dataclass
class Paragraph:
    element: Element
    row: int
    passages: list[Passage]
    """Together they hold all its pieces."""


class Reader:
    """Numbers a document's paragraphs through all its batches."""

    def __init__(self, styles: Styles) -> None:
        self._styles, self._revisions = styles, Revisions()
        self._row = 0
        self._sources: set[str] = set()

    def paragraphs(self, batch: Element, part_name: str | None) -> Iterator[Paragraph]:
        """Accept the tracked changes, then give the paragraphs, with those of tables and text boxes."""
        self._revisions.accept(batch)
        for element in list(batch.iter(W + "p")):
            in_fallback = next(element.iterancestors(FALLBACK), None) is not None
            self._row += not in_fallback
            passages = list(_passages(read_paragraph(element, self._styles), self._row, part_name))
            for passage in passages:
                if passage.unit:
                    passage.spare = in_fallback and passage.unit.source in self._sources
                    self._sources.add(passage.unit.source)
            yield Paragraph(element, self._row, passages)


def _passages(pieces: list[Piece], row: int, part_name: str | None) -> Iterator[Passage]:
    for _, group in groupby(pieces, lambda piece: piece.kind is Kind.BREAK):
        stretch = list(group)
        if not has_words(stretch):
            yield Passage(stretch)
            continue
        shown = [index for index, piece in enumerate(stretch) if piece.kind is Kind.OBJECT or piece.text.strip()]
        first, last = shown[0], shown[-1] + 1
        tagged = _with_tags(stretch[first:last])
        text = text_of(tagged)
        before, inside, after = cut(tagged, [(len(text) - len(text.lstrip()), len(text.rstrip()))])
        notes = [part_name, *(f"{piece.text} is {piece.description}" for piece in inside if piece.description)]
        problem = next((piece.problem for piece in inside if piece.problem), None)
        yield Passage(stretch[:first] + before)
        yield Passage(inside, Unit(text.strip(), note="; ".join(filter(None, notes)) or None, row=row, problem=problem))
        yield Passage(after + stretch[last:])


def _with_tags(pieces: list[Piece]) -> list[Piece]:
    """Give each object a tag, and a pair to each content control that holds a part of the passage."""
    typed = {int(tag[1] or tag[2]) for tag in TAG.finditer(text_of(pieces)) if len(tag[0]) < 12}
    numbers = (number for number in count(1) if number not in typed)
    depth = len(reduce(shared, (piece.containers for piece in pieces)))
    return list(_tagged(pieces, depth, numbers))


def _tagged(pieces: list[Piece], depth: int, numbers: Iterator[int]) -> Iterator[Piece]:
    for inner, each in groupby(pieces, lambda piece: piece.containers[depth : depth + 1]):
        group = list(each)
        if not inner:
            for piece in group:
                is_shown = piece.kind in (Kind.OBJECT, Kind.NOTE_MARK)
                yield replace(piece, text=f"<x{next(numbers)}/>") if is_shown else replace(piece, description="")
        elif _is_control(inner[0]):
            number, containers = next(numbers), group[0].containers[: depth + 1]
            yield Piece(Kind.EDGE, f"<g{number}>", containers=containers, description="the start of a form field")
            yield from _tagged(group, depth + 1, numbers)
            yield Piece(Kind.EDGE, f"</g{number}>", containers=containers)
        else:
            yield from _tagged(group, depth + 1, numbers)


def _is_control(container: Container) -> bool:
    return container.element is not None and container.element.tag == W + "sdt"
