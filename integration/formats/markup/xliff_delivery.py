"""Deliver XLIFF: fill in each target, and mark it with the format's own states."""

from pathlib import Path

from ..errors import FormatError
from ..files import check_document_size
from ..languages import closeness
from ..records import Rendering, Unit
from ..rendering import PROBLEM_NOTE, Renderer
from ..xml_files import XML, Element, etree, parse, storable
from .inline import fill
from .xliff import AUTHOR, Reader

BROKEN_CODES = "the inline codes differ from the source's"


def deliver(original: Path, out: Path, renderer: Renderer) -> None:
    check_document_size(original.stat().st_size)
    with original.open("rb") as file:
        root = parse(file)
    reader = Reader(root, renderer.options)
    language = reader.wanted[1]
    holders = []
    for unit, holder in reader.units(root.findall(f".//{reader.unit_tag}")):
        if reader.reversed:
            raise FormatError("its source is in the target language already, so there is nothing to deliver.")
        _translate(unit, holder, reader, renderer)
        holders.append(holder)
    # Only now, since the reader goes by the language that the file had.
    files = {next(holder.iterancestors(reader.prefix + "file"), root) for holder in holders}
    attribute = "trgLang" if reader.second else "target-language"
    for element in [root] if reader.second else files:
        if language and not closeness(element.get(attribute, ""), language):
            element.set(attribute, language)
    with out.open("wb") as file:
        root.getroottree().write(file, encoding="UTF-8", xml_declaration=True)


def _translate(unit: Unit, holder: Element, reader: Reader, renderer: Renderer) -> None:
    source, old = holder.find(reader.prefix + "source"), holder.find(reader.prefix + "target")

    def check(text: str) -> str | None:
        return None if text == unit.target or fill(etree.Element("trial"), text, source) else BROKEN_CODES

    rendering = renderer.whole(unit, check)
    if rendering.text == unit.target and rendering.human and not rendering.problem:
        if not (holder if reader.second else old).get("state"):
            (holder if reader.second else old).set("state", "translated")
        return
    target = etree.SubElement(holder, reader.prefix + "target")
    if old is None:
        before = next(holder.iterchildren(reader.prefix + "seg-source"), source)
        holder.insert(holder.index(before) + 1, target)
        target.tail, before.tail = before.tail, holder.text
    else:
        target.attrib.update({key: value for key, value in old.items() if key not in (XML + "lang", "state-qualifier")})
        target.tail = old.tail
        holder.replace(old, target)
    fill(target, rendering.text, source)
    if reader.second:
        _mark_segment(holder, rendering, reader.prefix)
    else:
        _mark_target(target, rendering, reader.prefix)


def _mark_target(target: Element, rendering: Rendering, prefix: str) -> None:
    holder = target.getparent()
    holder.attrib.pop("approved", None)
    target.set("state", "translated" if rendering.human and not rendering.problem else "needs-review-translation")
    if not rendering.human:
        target.set("state-qualifier", "mt-suggestion")
    if rendering.problem:
        note = etree.SubElement(holder, prefix + "note", {"from": AUTHOR})
        note.text = storable(PROBLEM_NOTE + rendering.problem)
        target.addnext(note)


def _mark_segment(segment: Element, rendering: Rendering, prefix: str) -> None:
    segment.set("state", "translated" if rendering.human and not rendering.problem else "initial")
    segment.set("subState", "riffle:human" if rendering.human else "riffle:machine")
    if rendering.problem:
        unit = segment.getparent()
        if (notes := unit.find(prefix + "notes")) is None:
            notes = etree.SubElement(unit, prefix + "notes")
            following = unit.iterchildren(prefix + "originalData", prefix + "segment", prefix + "ignorable")
            next(following).addprevious(notes)
        etree.SubElement(notes, prefix + "note", category=AUTHOR).text = storable(PROBLEM_NOTE + rendering.problem)
