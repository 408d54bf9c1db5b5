"""Where an XLIFF unit keeps its sources and targets, and the state of each."""

from dataclasses import dataclass

from ..xml_files import Element
from . import states
from .own_notes import noted_states
from .states import MEMOQ, TRADOS, State


@dataclass(slots=True)
class Segment:
    """One source and its target. If `seg-source` cuts up a `trans-unit`, they are `mrk` elements."""

    unit: Element
    holder: Element
    """The `trans-unit` (1.2) or `segment` (2) whose child the `target` element is."""
    source: Element | None
    target: Element | None
    state: State
    name: str | None = None
    """Its id or number, if its unit has several segments."""
    mid: str | None = None
    """The id of its marks, if it has any."""
    trados: Element | None = None
    """The element in which Trados keeps its state."""

    @property
    def locked(self) -> bool:
        in_trados = self.trados is not None and self.trados.get("locked") == "true"
        return in_trados or self.unit.get(MEMOQ + "locked") == "locked"


def second_version(unit: Element, prefix: str) -> list[Segment]:
    holders, segments = list(unit.iterchildren(prefix + "segment")), []
    for number, holder in enumerate(holders, 1):
        children = {child.tag: child for child in holder}
        name = (holder.get("id") or str(number)) if len(holders) > 1 else None
        source, target = children.get(prefix + "source"), children.get(prefix + "target")
        segments.append(Segment(unit, holder, source, target, states.of_segment(holder), name))
    return segments


def first_version(unit: Element, prefix: str, whole: bool) -> list[Segment]:
    """The segments that a translation tool marked in a `trans-unit`, unless it is wanted `whole`."""
    children = {child.tag: child for child in unit}
    source, target = children.get(prefix + "source"), children.get(prefix + "target")
    shared = states.of_target(unit, target)
    if (segmented := children.get(prefix + "seg-source")) is None:
        return [Segment(unit, unit, source, target, shared)]
    sources, targets = marks(segmented), marks(target)
    if whole or not sources or (not targets and _has_content(target)):
        has_gap = shared is State.FINISHED and not all(map(_has_content, targets.values()))
        return [Segment(unit, unit, source, target, State.DRAFT if has_gap else shared)]
    definitions = {each.get("id", "").replace(" ", "_x0020_"): each for each in unit.iter(TRADOS + "seg")}
    # The notes count only while the unit has the state that the delivery gave it along with them.
    noted = noted_states(unit) if shared is State.DRAFT else {}
    segments = []
    for number, (key, mark) in enumerate(sources.items(), 1):
        name, definition = ("_".join(key.split()) or str(number)) if len(sources) > 1 else None, definitions.get(key)
        state = noted.get(name, shared) if definition is None else states.of_trados(definition)
        segments.append(Segment(unit, unit, mark, targets.get(key), state, name, key, definition))
    return segments


def marks(element: Element | None) -> dict[str, Element]:
    """The segments' marks by id. There are none if an id repeats, since they could not be paired."""
    found = [] if element is None else [mark for mark in element.iter("{*}mrk") if mark.get("mtype") == "seg"]
    by_id = {mark.get("mid", ""): mark for mark in found}
    return by_id if len(by_id) == len(found) else {}


def _has_content(element: Element | None) -> bool:
    return element is not None and bool(len(element) or (element.text or "").strip())
