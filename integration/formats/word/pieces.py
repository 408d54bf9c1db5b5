"""A paragraph as a flat list of pieces, which can be cut, put in another order and written back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from ..records import Rendering
from ..xml_files import Element


class Kind(Enum):
    TEXT = auto()
    OBJECT = auto()
    """Part of a sentence that text cannot show, such as an equation. A tag stands for it."""
    NOTE_MARK = auto()
    """The number of a footnote or endnote, which needs a tag only inside a passage."""
    MARKER = auto()
    """Takes no room in the line, such as a bookmark or the anchor of a floating picture."""
    BREAK = auto()
    EDGE = auto()
    """The tag at the start or end of a content control. Nothing is written for it."""


@dataclass(eq=False, slots=True)
class Piece:
    kind: Kind
    text: str = ""
    """What stands for it in the source."""
    node: Element | None = None
    """The element to write back, for anything but text."""
    in_run: bool = True
    properties: Element | None = None
    """Those of its run."""
    containers: tuple["Container", ...] = ()
    """From the outermost in."""
    parts: Sequence["Piece"] = ()
    """The pieces of a field that moves as one object."""
    description: str = ""
    """What an object is, in words for the translator."""
    is_symbol: bool = False
    problem: str | None = None
    rendering: Rendering | None = None
    """The translated sentence that it belongs to."""
    script: str = ""
    """For text about to be written: "rtl", "cs" for another complex script, or "plain"."""


@dataclass(eq=False, slots=True)
class Container:
    """A link, content control or field around words. A field may be pieces before and after them, with no element."""

    element: Element | None
    opening: list[Piece] = field(default_factory=list)
    closing: list[Piece] = field(default_factory=list)


def text_of(pieces: Iterable[Piece]) -> str:
    return "".join(piece.text for piece in pieces)


def has_words(pieces: Iterable[Piece]) -> bool:
    return any(
        piece.kind is Kind.TEXT and not piece.is_symbol and any(map(str.isalpha, piece.text)) for piece in pieces
    )


def shared(first: tuple[Container, ...], second: tuple[Container, ...]) -> tuple[Container, ...]:
    """The containers that two pieces are both in."""
    return tuple(one for one, other in zip(first, second, strict=False) if one is other)


def cut(pieces: Iterable[Piece], spans: Sequence[tuple[int, int]]) -> list[list[Piece]]:
    """The pieces before the first span of their text, in it, between it and the next, and so on.

    A piece with no text that stands at the edge of a span is outside it.
    """
    edges = [edge for span in spans for edge in span]
    groups: list[list[Piece]] = [[] for _ in range(len(edges) + 1)]
    position = passed = 0
    for piece in pieces:
        start, end = position, position + len(piece.text)
        if start == end:
            passed += passed % 2 == 1 and edges[passed] <= position
            groups[passed].append(piece)
        while position < end:
            while passed < len(edges) and edges[passed] <= position:
                passed += 1
            stop = min(end, edges[passed]) if passed < len(edges) and piece.kind is Kind.TEXT else end
            groups[passed].append(replace(piece, text=piece.text[position - start : stop - start]))
            position = stop
    return groups
