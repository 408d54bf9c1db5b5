"""Read a paragraph into pieces, without changing it. An element that is not known is an object, and so is kept."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import groupby

from docx.oxml import OxmlElement

from ..symbol_fonts import is_symbol_font, shown_as
from ..xml_files import XML, Element, name_of
from .fields import as_object, is_computed, with_fields
from .pieces import Container, Kind, Piece, has_words, text_of
from .properties import W, remove_property, set_property, tags
from .styles import Styles

CONTAINERS = tags("hyperlink fldSimple sdt smartTag customXml dir bdo")
CONTAINER_PROPERTIES = tags("sdtPr sdtEndPr smartTagPr customXmlPr fldData")
# Spelling marks, cached page breaks and hyphenation points belong to the words that are being replaced.
SKIPPED = tags("pPr rPr proofErr lastRenderedPageBreak softHyphen") | CONTAINER_PROPERTIES
BREAKS = tags("tab ptab br cr")
NOTE_MARKS = tags("footnoteReference endnoteReference footnoteRef endnoteRef")
MARKERS = tags(
    "bookmarkStart bookmarkEnd commentRangeStart commentRangeEnd commentReference permStart permEnd fldChar instrText"
)
DRAWINGS = ("drawing", "pict", "object", "AlternateContent")
DESCRIPTIONS = {"oMath": "an equation", "oMathPara": "an equation", "sym": "a symbol", "drawing": "a picture"}
# Word shows these as spaces when they stand in a text element.
LINE_SPACE = re.compile(r"[\t\r\n]")
UNICODE_FONT = "Segoe UI Symbol"


def read_paragraph(paragraph: Element, styles: Styles) -> list[Piece]:
    return with_fields(_Reader(paragraph, styles).children(paragraph, ()))


class _Reader:
    def __init__(self, paragraph: Element, styles: Styles) -> None:
        self.paragraph, self.styles = paragraph, styles

    def children(self, parent: Element, containers: tuple[Container, ...]) -> Iterator[Piece]:
        for child in parent:
            if child.tag == W + "r":
                run = Piece(Kind.TEXT, properties=child.find(W + "rPr"), containers=containers)
                for node in child:
                    yield from self._run_content(node, run)
            elif child.tag == W + "sdtContent":
                yield from self.children(child, containers)
            elif child.tag in CONTAINERS:
                yield from self._container(child, containers)
            elif child.tag not in SKIPPED:
                yield _element(child, Piece(Kind.OBJECT, in_run=False, containers=containers))

    def _container(self, element: Element, containers: tuple[Container, ...]) -> list[Piece]:
        inside = list(self.children(element, (*containers, Container(element))))
        whole = Piece(Kind.OBJECT, node=element, in_run=False, containers=containers)
        if element.tag == W + "fldSimple":
            instruction = element.get(W + "instr", "")
            return [as_object(whole, instruction, inside)] if is_computed(instruction, inside) else inside
        if has_words(inside) or (text_of(inside) and element.tag != W + "sdt"):
            return inside
        if all(piece.kind is Kind.MARKER for piece in inside) and element.tag != W + "sdt":
            return [replace(whole, kind=Kind.MARKER)]
        shown = text_of(inside).strip() or next((each.description for each in inside if each.description), "empty")
        return [replace(whole, description=f"a {'form field' if element.tag == W + 'sdt' else 'link'} ({shown})")]

    def _run_content(self, node: Element, run: Piece) -> Iterator[Piece]:
        if node.tag == W + "t":
            yield from self._text(LINE_SPACE.sub(" ", node.text or ""), run)
        elif node.tag == W + "noBreakHyphen":
            yield replace(run, text="\u2011")
        elif node.tag == W + "sym" and (symbol := _symbol(node)):
            yield self._in_unicode(symbol, run)
        elif node.tag == W + "ruby" and (base := self._ruby(node, run)):
            yield from base
        elif node.tag not in SKIPPED:
            yield _element(node, run)

    def _text(self, text: str, run: Piece) -> Iterator[Piece]:
        font = self._font(run.properties)
        if text.isascii() and not is_symbol_font(font):
            yield from [replace(run, text=text)] if text else []
            return
        for known, group in groupby(text, lambda character: shown_as(character, font) is not None):
            characters = "".join(group)
            if not known:
                node = OxmlElement("w:t", {XML + "space": "preserve"})
                node.text = characters
                yield replace(run, kind=Kind.OBJECT, node=node, description="a symbol")
            elif is_symbol_font(font):
                yield self._in_unicode("".join(shown_as(each, font) or "" for each in characters), run)
            else:
                yield replace(run, text=characters)

    def _in_unicode(self, symbols: str, run: Piece) -> Piece:
        """Text in the place of a symbol font's codes, in a font that draws it as itself."""
        properties = run.properties
        if is_symbol_font(self._font(properties)):
            properties = OxmlElement("w:rPr") if properties is None else deepcopy(properties)
            remove_property(properties, "rFonts")
            if is_symbol_font(self._font(properties)):
                set_property(properties, "rFonts", ascii=UNICODE_FONT, hAnsi=UNICODE_FONT)
        return replace(run, text=symbols, properties=properties, is_symbol=True)

    def _ruby(self, ruby: Element, run: Piece) -> list[Piece]:
        """The words under a reading guide. They must be translated, so no tag can stand for them."""
        base = [piece for each in ruby.iterchildren(W + "rubyBase") for piece in self.children(each, run.containers)]
        guide = "".join(text.text or "" for text in ruby.iterfind(f"{W}rt//{W}t"))
        problem = f"the reading guide {guide} above {text_of(base)} has no place in the translation"
        return [replace(piece, problem=problem) for piece in base] if has_words(base) else []

    def _font(self, properties: Element | None) -> str | None:
        return self.styles.of_run(self.paragraph, properties).get("rFonts")


def _symbol(node: Element) -> str | None:
    code = node.get(W + "char", "")
    if not re.fullmatch(r"(?![dD][89a-fA-F])[0-9a-fA-F]{2,4}", code) or not 0x20 <= int(code, 16) < 0xFFFE:
        return None
    return shown_as(chr(int(code, 16)), node.get(W + "font"))


def _element(node: Element, place: Piece) -> Piece:
    if node.tag in BREAKS:
        return replace(place, kind=Kind.BREAK, node=node)
    if node.tag in NOTE_MARKS:
        return replace(place, kind=Kind.NOTE_MARK, node=node, description="the number of a note")
    if node.tag in MARKERS or not name_of(node) or _floats(node):
        return replace(place, kind=Kind.MARKER, node=node)
    # A text box's paragraphs are read by themselves, but other words in an object are not.
    own = (text for text in node.iter(W + "t") if next(text.iterancestors(W + "txbxContent"), None) is None)
    hidden = any(map(str.isalpha, "".join(text.text or "" for text in own))) and name_of(node) != "ruby"
    problem = "an object in it holds words that could not be read" if hidden else None
    description = DESCRIPTIONS.get(name_of(node), "an object")
    return replace(place, kind=Kind.OBJECT, node=node, description=description, problem=problem)


def _floats(node: Element) -> bool:
    if name_of(node) not in DRAWINGS:
        return False
    for each in node.iter():
        if name_of(each) in ("anchor", "inline"):
            return name_of(each) == "anchor"
        if name_of(each) == "txbxContent" or "position:absolute" in (each.get("style") or ""):
            return True
    return False
