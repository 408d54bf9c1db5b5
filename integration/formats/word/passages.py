"""The text of a Word document, as passages that remember which runs they came from."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import docx
from docx.document import Document
from docx.opc.constants import CONTENT_TYPE
from docx.opc.exceptions import OpcError
from docx.opc.part import PartFactory, XmlPart
from docx.oxml.ns import qn

from ..files import check_document_size, damaged, opening_archive
from ..records import Unit
from ..xml_files import Element, etree, root_of

# python-docx otherwise keeps these two as bytes.
PartFactory.part_type_for.setdefault(CONTENT_TYPE.WML_FOOTNOTES, XmlPart)
PartFactory.part_type_for.setdefault(CONTENT_TYPE.WML_ENDNOTES, XmlPart)

SIDE_PARTS = {
    CONTENT_TYPE.WML_HEADER: "header",
    CONTENT_TYPE.WML_FOOTER: "footer",
    CONTENT_TYPE.WML_FOOTNOTES: "footnote",
    CONTENT_TYPE.WML_ENDNOTES: "endnote",
}
PARAGRAPH, RUN, TEXT, HYPHEN, FIELD_MARK = (qn(f"w:{name}") for name in ("p", "r", "t", "noBreakHyphen", "fldChar"))
BREAKS = frozenset(qn(f"w:{name}") for name in ("tab", "ptab", "br", "cr"))
NOT_TEXT = frozenset(qn(f"w:{name}") for name in ("pPr", "del", "moveFrom"))
LINKS = frozenset((qn("w:hyperlink"), qn("w:fldSimple")))
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


@dataclass(slots=True)
class Slot:
    """One text element. `link` is the hyperlink or field that it shows, if any."""

    node: Element
    text: str
    link: Element | None


@dataclass
class Passage:
    """A paragraph, or its stretch between tabs and line breaks. A `spare` is a text box's copy for older programs."""

    unit: Unit
    slots: list[Slot]
    paragraph: Element
    spare: bool

    @property
    def has_words(self) -> bool:
        return any(character.isalpha() for character in self.unit.source)


def open_document(path: Path) -> Document:
    with opening_archive(path) as archive:
        check_document_size(sum(part.file_size for part in archive.infolist() if part.filename.endswith(".xml")))
        for name in archive.namelist():
            if name.endswith((".xml", ".rels")) and archive.getinfo(name).file_size:
                with archive.open(name) as part:
                    root_of(part)  # python-docx would drop an entity's text in silence
        try:
            return docx.Document(str(path))
        except (KeyError, ValueError, AttributeError, OpcError, etree.XMLSyntaxError) as error:
            raise damaged(path) from error


def passages(document: Document) -> Iterator[Passage]:
    """The body with its tables and text boxes, then headers, footers and notes. A unit's row is its paragraph's."""
    roots: list[tuple[Element, str | None]] = [(document.element, None)]
    package = document.part.package
    parts = sorted(package.iter_parts() if package else (), key=lambda part: part.partname)
    for kind, name in SIDE_PARTS.items():
        roots += [(part.element, name) for part in parts if part.content_type == kind and isinstance(part, XmlPart)]
    row = 0
    for root, context in roots:
        for paragraph in list(root.iter(PARAGRAPH)):
            spare = next(paragraph.iterancestors(FALLBACK), None) is not None
            row += not spare
            for slots in _stretches(paragraph):
                if (text := "".join(slot.text for slot in slots)).strip():
                    yield Passage(Unit(text, context=context, row=row), slots, paragraph, spare)


def _stretches(paragraph: Element) -> list[list[Slot]]:
    stretches: list[list[Slot]] = [[]]
    fields: list[Element] = []
    for run, link in _runs(paragraph, None):
        for node in run:
            if node.tag in (TEXT, HYPHEN):
                text = "\u2011" if node.tag == HYPHEN else node.text or ""
                stretches[-1].append(Slot(node, text, fields[-1] if fields and link is None else link))
            elif node.tag in BREAKS:
                stretches.append([])
            elif node.tag == FIELD_MARK and (kind := node.get(qn("w:fldCharType"))) != "separate":
                fields = [*fields, node] if kind == "begin" else fields[:-1]
    return stretches


def _runs(parent: Element, link: Element | None) -> Iterator[tuple[Element, Element | None]]:
    for child in parent:
        if child.tag == RUN:
            yield child, link
        elif child.tag not in NOT_TEXT and child.tag != PARAGRAPH:
            yield from _runs(child, child if child.tag in LINKS else link)
