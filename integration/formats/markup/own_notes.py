"""The notes that a delivery leaves on an XLIFF unit: what to check, the confidence, and states that 1.2 cannot hold."""

import re
from collections.abc import Mapping

from ..xml_files import Element, name_of, storable
from .editing import Editor, new_element
from .states import State

AUTHOR = "Riffle"
# The segments of a 1.2 unit share one state. When theirs differ, a note gives each one's own.
STATE_NOTES = {State.FINISHED: "Finished.", State.MACHINE: "Machine translation."}
ABOUT_SEGMENT = re.compile(r"Segment (\S+): (.*)", re.DOTALL)


def is_own(note: Element) -> bool:
    return name_of(note) == "note" and AUTHOR in (note.get("from"), note.get("category"))


def own_notes(unit: Element) -> list[Element]:
    return list(filter(is_own, unit.iterfind("{*}notes/{*}note" if name_of(unit) == "unit" else "{*}note")))


def by_segment(unit: Element) -> dict[str | None, list[str]]:
    """The text of each note, under the name of the segment that it is about, or None in a unit of one segment."""
    found: dict[str | None, list[str]] = {}
    for text in (note.text or "" for note in own_notes(unit)):
        name, said = match.groups() if (match := ABOUT_SEGMENT.fullmatch(text)) else (None, text)
        found.setdefault(name, []).append(said)
    return found


def noted_states(unit: Element) -> dict[str | None, State]:
    notes = by_segment(unit)
    return {name: state for name in notes for state, text in STATE_NOTES.items() if text in notes[name]}


def rewrite(editor: Editor, unit: Element, notes: Mapping[str | None, list[str]], after: Element | None) -> None:
    """Put these in the place of the unit's earlier notes. In XLIFF 1.2 they come `after` the target."""
    texts = [storable(f"Segment {name}: {text}" if name else text) for name in notes for text in notes[name]]
    old = own_notes(unit)
    if texts == [note.text for note in old]:
        return
    signature = {"category" if after is None else "from": AUTHOR}
    new = [new_element("note", unit, signature, editor.escaped(text)) for text in texts]
    if after is None:
        others = [note for note in unit.iterfind("{*}notes/{*}note") if not is_own(note)]
        if others:
            after = others[-1]
        else:
            old = unit.findall("{*}notes")
            first = next(unit.iterchildren("{*}originalData", "{*}segment", "{*}ignorable"))
            if new:
                editor.insert_before(first, new_element("notes", unit, {}, "".join(new)) + editor.gap_before(first))
    if after is not None and new:
        editor.insert_after(after, "".join(editor.gap_before(after) + note for note in new))
    for element in old:
        editor.remove(element)
