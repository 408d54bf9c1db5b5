"""Deliver XLIFF: fill in each target, and mark it with the format's own states."""

from copy import deepcopy
from functools import partial
from itertools import groupby
from pathlib import Path

from ..errors import FormatError
from ..files import check_document_size
from ..languages import closeness
from ..records import Rendering, Unit
from ..rendering import PROBLEM_NOTE, Renderer
from ..xml_files import XML, Element, etree, parse, storable
from .inline import fill
from .segments import MEMOQ_STATUS, Segment, marks
from .xliff import AUTHOR, Reader

BROKEN_CODES = "the inline codes differ from the source's"


def deliver(original: Path, out: Path, renderer: Renderer) -> None:
    check_document_size(original.stat().st_size)
    with original.open("rb") as file:
        root = parse(file)
    reader = Reader(root, renderer.options)
    language = reader.wanted[1]
    found = []
    for pair in reader.units(root.findall(f".//{reader.unit_tag}")):
        if reader.reversed:
            raise FormatError("its source is in the target language already, so there is nothing to deliver.")
        found.append(pair)
    for holder, pairs in groupby(found, lambda pair: pair[1].holder):
        _translate(holder, list(pairs), reader, renderer)
    # Only now, since the reader goes by the language that the file had.
    files = {next(segment.holder.iterancestors(reader.prefix + "file"), root) for _, segment in found}
    attribute = "trgLang" if reader.second else "target-language"
    for element in [root] if reader.second else files:
        if language and not closeness(element.get(attribute, ""), language):
            element.set(attribute, language)
    with out.open("wb") as file:
        root.getroottree().write(file, encoding="UTF-8", xml_declaration=True)


def _translate(holder: Element, pairs: list[tuple[Unit, Segment]], reader: Reader, renderer: Renderer) -> None:
    """A holder has one state, so its least finished segment decides it."""
    target = _target_of(holder, reader.prefix)
    places = _target_marks(target, reader.prefix) if pairs[0][1].marked else {}
    changed = []
    for unit, segment in pairs:
        rendering = renderer.whole(unit, partial(_code_problem, unit, segment))
        if rendering.text != unit.target or not rendering.human or rendering.problem:
            place = places[segment.name or ""] if segment.marked else target
            _empty(place)
            fill(place, rendering.text, segment.source)
            _mark_for_trados(segment.trados, rendering)
            changed.append(rendering)
    if not changed:
        stated = holder if reader.second else target
        stated.set("state", stated.get("state") or "translated")
        return
    etree.strip_attributes(target, XML + "lang", "state-qualifier")
    problem = next((each.problem for each in changed if each.problem), None)
    overall = Rendering("", all(each.human for each in changed), problem)
    if reader.second:
        _mark_segment(holder, overall, reader.prefix)
    else:
        _mark_target(target, overall, reader.prefix)


def _code_problem(unit: Unit, segment: Segment, text: str) -> str | None:
    return None if text == unit.target or fill(etree.Element("trial"), text, segment.source) else BROKEN_CODES


def _target_of(holder: Element, prefix: str) -> Element:
    if (target := holder.find(prefix + "target")) is None:
        before = next(holder.iterchildren(prefix + "seg-source"), holder.find(prefix + "source"))
        target = etree.SubElement(holder, prefix + "target")
        holder.insert(holder.index(before) + 1, target)
        target.tail, before.tail = before.tail, holder.text
    return target


def _target_marks(target: Element, prefix: str) -> dict[str, Element]:
    """A mark for each of the source's. A target that lacks any takes on the source's frame around those it has."""
    segmented, old = target.getparent().find(prefix + "seg-source"), marks(target)
    if marks(segmented).keys() - old.keys():
        frame = deepcopy(segmented)
        target.text, target[:] = frame.text, list(frame)
        for name, mark in marks(target).items():
            _empty(mark)
            if name in old:
                mark.text, mark[:] = old[name].text, list(old[name])
    return marks(target)


def _empty(element: Element) -> None:
    element.text, element[:] = None, []


def _mark_for_trados(state: Element | None, rendering: Rendering) -> None:
    if state is not None:
        etree.strip_attributes(state, "percent", "origin-system", "text-match", "struct-match")
        state.set("conf", "Translated" if rendering.human and not rendering.problem else "Draft")
        state.set("origin", "interactive" if rendering.human else "mt")


def _mark_target(target: Element, rendering: Rendering, prefix: str) -> None:
    holder = target.getparent()
    holder.attrib.pop("approved", None)
    finished = rendering.human and not rendering.problem
    target.set("state", "translated" if finished else "needs-review-translation")
    if holder.get(MEMOQ_STATUS):
        unconfirmed = "PartiallyEdited" if rendering.human else "MachineTranslated"
        holder.set(MEMOQ_STATUS, "ManuallyConfirmed" if finished else unconfirmed)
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
