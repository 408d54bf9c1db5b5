"""Write XLIFF: version 1.2, which every tool opens, or version 2 under the extension .xlf2."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from ..languages import standard_tag
from ..records import BatchRow, Unit
from ..xml_files import XML, Element, etree, storable
from . import states
from .inline_writing import with_text
from .remarks import SIZES
from .states import State

NAMESPACE = "urn:oasis:names:tc:xliff:document:"
PRESERVE = {XML + "space": "preserve"}
# XLIFF 2 allows only an NMTOKEN as an id.
TOKEN = re.compile(r"[\w.:-]+", re.ASCII)


def write(path: Path, units: Iterable[Unit], source_lang: str, target_lang: str) -> None:
    second = path.suffix.lower() == ".xlf2"
    build = _unit if second else _trans_unit
    _write(path, (build(unit, key) for unit, key in _with_keys(units, second)), source_lang, target_lang, second)


def _with_keys(units: Iterable[Unit], second: bool) -> Iterator[tuple[Unit, str]]:
    """Each unit with a valid and unique `id`: its own if it can be. Its own is always its name too."""
    taken: set[str] = set()
    for number, unit in enumerate(units, 1):
        key = storable(unit.unit_id or "")
        if not key or (second and not TOKEN.fullmatch(key)):
            key = str(number)
        while key in taken:
            key = f"{key}-{number}"
        taken.add(key)
        yield unit, key


def write_batch(path: Path, rows: Iterable[BatchRow], source_lang: str, target_lang: str) -> None:
    _write(path, map(_task, rows), source_lang, target_lang, second=False)


def _write(path: Path, elements: Iterable[Element], source_lang: str, target_lang: str, second: bool) -> None:
    source_lang, target_lang = standard_tag(source_lang), standard_tag(target_lang)
    if second:
        root = {"xmlns": NAMESPACE + "2.0", "version": "2.0", "srcLang": source_lang, "trgLang": target_lang}
        wrappers = {"xliff": root, "file": {"id": "f1"}, "group": {"id": "g1"}}
    else:
        about = {"original": "riffle", "datatype": "plaintext"}
        about |= {"source-language": source_lang, "target-language": target_lang}
        wrappers = {"xliff": {"xmlns": NAMESPACE + "1.2", "version": "1.2"}, "file": about, "body": {}}
    with path.open("wb") as file, etree.xmlfile(file, encoding="UTF-8") as xml, ExitStack() as stack:
        xml.write_declaration()
        for tag, attributes in wrappers.items():
            stack.enter_context(xml.element(tag, attributes))
            xml.write("\n")
            if second and tag == "file":
                profile = {"generalProfile": "xliff:codepoints"}
                xml.write(etree.Element(SIZES + "profiles", profile, nsmap={"slr": SIZES[1:-1]}), "\n")
        for element in elements:
            xml.write(element, "\n")


def _trans_unit(unit: Unit, key: str) -> Element:
    element = etree.Element("trans-unit", {"id": key} | PRESERVE)
    if unit.unit_id:
        element.set("resname", storable(unit.unit_id))
    with_text(element, "source", unit.source, "x")
    if unit.max_length:
        element.attrib.update({"maxwidth": str(unit.max_length), "size-unit": "char"})
    if text := unit.target or unit.unfinished:
        marks = states.for_target(_state(unit))
        with_text(element, "target", text, "x").attrib.update({name: mark for name, mark in marks.items() if mark})
    if unit.context:
        group = etree.SubElement(element, "context-group", purpose="information")
        etree.SubElement(group, "context", {"context-type": "x-context"}).text = storable(unit.context)
    if unit.note:
        etree.SubElement(element, "note").text = storable(unit.note)
    return element


def _unit(unit: Unit, key: str) -> Element:
    element = etree.Element("unit", {"id": key} | PRESERVE, nsmap={"slr": SIZES[1:-1]} if unit.max_length else None)
    if unit.max_length:
        element.set(SIZES + "sizeRestriction", str(unit.max_length))
    if unit.unit_id:
        element.set("name", storable(unit.unit_id))
    if unit.context or unit.note:
        notes = etree.SubElement(element, "notes")
        for text, attributes in ((unit.context, {"category": "context"}), (unit.note, {})):
            if text:
                etree.SubElement(notes, "note", attributes).text = storable(text)
    segment = etree.SubElement(element, "segment", state="translated" if unit.target else "initial")
    with_text(segment, "source", unit.source, "cp")
    if unit.unfinished:
        segment.attrib.update(states.for_segment(_state(unit)))
    if text := unit.target or unit.unfinished:
        with_text(segment, "target", text, "cp")
    return element


def _state(unit: Unit) -> State:
    return State.FINISHED if unit.target else State.MACHINE if unit.machine else State.DRAFT


def _task(row: BatchRow) -> Element:
    """The draft is only a suggestion, so that a unit which comes back untouched is not paid for."""
    element = _trans_unit(Unit(row.source, note=row.context), row.id)
    element.insert(1, with_text(element, "target", row.translation, "x"))
    if row.draft:
        with_text(etree.SubElement(element, "alt-trans", origin="MT"), "target", row.draft, "x")
    return element
