"""Open a DOCX file, and save it so that the parts that did not change keep their bytes."""

import shutil
import zipfile
from pathlib import Path

import docx
from docx.document import Document
from docx.opc.constants import CONTENT_TYPE
from docx.opc.exceptions import OpcError
from docx.opc.part import PartFactory, XmlPart

from ..files import check_document_size, damaged, opening_archive
from ..xml_files import Element, etree, parse, prefix_of, root_of
from .styles import Styles

# python-docx otherwise keeps these two as bytes.
PartFactory.part_type_for.setdefault(CONTENT_TYPE.WML_FOOTNOTES, XmlPart)
PartFactory.part_type_for.setdefault(CONTENT_TYPE.WML_ENDNOTES, XmlPart)

SIDE_PARTS = {
    CONTENT_TYPE.WML_HEADER: "header",
    CONTENT_TYPE.WML_FOOTER: "footer",
    CONTENT_TYPE.WML_FOOTNOTES: "footnote",
    CONTENT_TYPE.WML_ENDNOTES: "endnote",
}
CONTENT_TYPES = "[Content_Types].xml"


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


def text_parts(document: Document) -> list[tuple[Element, str | None]]:
    """The root of the body, then those of the headers, footers and notes, each with the name of its kind."""
    parts = sorted(_xml_parts(document), key=lambda part: part.partname)
    sides = [(part.element, name) for kind, name in SIDE_PARTS.items() for part in parts if part.content_type == kind]
    return [(document.element, None), *sides]


def styles_of(document: Document) -> Styles:
    roots = (part.element for part in _xml_parts(document) if part.content_type == CONTENT_TYPE.WML_STYLES)
    return Styles(next(roots, None))


def serialized(document: Document) -> dict[str, bytes | str]:
    """Whatever a delivery can change, by its name in the archive."""
    entries = {part.partname.membername: part.blob for part in _xml_parts(document)}
    return entries | {document.part.partname.rels_uri.membername: document.part.rels.xml}


def save(document: Document, before: dict[str, bytes | str], original: Path, out: Path) -> None:
    """Copy the original, with the entries that differ from `before`, which is `serialized` at opening."""
    changed = {name: content for name, content in serialized(document).items() if content != before.get(name)}
    with opening_archive(original) as source, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        if added := [part for part in _xml_parts(document) if part.partname.membername not in before]:
            with source.open(CONTENT_TYPES) as file:
                types = parse(file)
            for part in added:
                etree.SubElement(
                    types, prefix_of(types) + "Override", PartName=part.partname, ContentType=part.content_type
                )
            changed[CONTENT_TYPES] = etree.tostring(types, encoding="UTF-8", standalone=True)
        for entry in source.infolist():
            copy = zipfile.ZipInfo(entry.filename, entry.date_time)
            copy.compress_type = entry.compress_type
            if entry.filename in changed:
                archive.writestr(copy, changed.pop(entry.filename))
            else:
                with source.open(entry) as old, archive.open(copy, "w") as new:
                    shutil.copyfileobj(old, new)
        for name, content in changed.items():
            archive.writestr(name, content)


def _xml_parts(document: Document) -> list[XmlPart]:
    package = document.part.package
    return [part for part in (package.iter_parts() if package else ()) if isinstance(part, XmlPart)]
