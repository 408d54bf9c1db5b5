"""What an XLIFF unit and its groups say about a text: its context, notes for the translator and limits on its size."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..xml_files import Element, name_of
from .own_notes import is_own

# The kinds of context and of note that tell equal sources apart. Any other kind only helps the translator.
TELLING = frozenset({"context", "meaning", "msgctxt", "gettext-msgctxt", "po-msgctxt", "disambiguation"})
SIZES = "{urn:oasis:names:tc:xliff:sizerestriction:2.0}"
LIMITS = frozenset({"maxwidth", "size-unit", "maxbytes", SIZES + "sizeRestriction", SIZES + "storageRestriction"})
CONTENT = frozenset({"group", "unit", "trans-unit", "bin-unit"})


@dataclass(frozen=True, slots=True)
class Remarks:
    contexts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    limits: tuple[tuple[str, str], ...] = ()
    """The attributes that limit the size, the innermost last."""

    def adding(self, element: Element) -> "Remarks":
        """These, and then those of a group or a unit inside."""
        contexts, notes, has_place = [], [], False
        for remark in _remarks_of(element):
            kind = remark.get("context-type") or remark.get("category") or remark.get("from") or ""
            if kind.removeprefix("x-") in TELLING:
                contexts.append(remark.text)
            elif kind not in ("linenumber", "x-mmq-structural-context") and not (kind == "sourcefile" and has_place):
                notes.append(remark.text)
                has_place = has_place or kind == "sourcefile"
        limits = [(name, value) for name, value in element.items() if name in LIMITS]
        if not (contexts or notes or limits):
            return self
        return Remarks((*self.contexts, *contexts), (*self.notes, *notes), (*self.limits, *limits))

    def sizes(self, profile: str | None) -> tuple[int | None, list[str]]:
        """The most characters allowed, and a note for each limit in other units. `profile` is XLIFF 2's unit."""
        if not self.limits:
            return None, []
        stated = dict(self.limits)
        general = "char" if profile in (None, "", "xliff:codepoints") else profile
        units = {"maxwidth": stated.get("size-unit", "pixel"), SIZES + "sizeRestriction": general}
        characters, notes = None, []
        for name, unit in (units | {"maxbytes": "byte", SIZES + "storageRestriction": "byte"}).items():
            most = stated.get(name, "").rpartition(",")[2].strip()
            if unit == "char" and most.isdecimal() and len(most) < 10:
                characters = int(most) or None
            elif most not in ("", "*"):
                notes.append(f"Size limit: {most} ({unit})")
        return characters, notes


def size_profile(file: Element) -> str | None:
    """What an XLIFF 2 file measures sizes in. It is stated before the first unit."""
    return next((each.get("generalProfile") for each in _leading(file) if each.tag == SIZES + "profiles"), None)


def _leading(element: Element) -> Iterator[Element]:
    for child in element:
        if name_of(child) in CONTENT:
            return
        yield child


def _remarks_of(element: Element) -> Iterator[Element]:
    for child in _leading(element):
        if name_of(child) in ("note", "notes", "context-group"):
            for remark in child.iter("{*}note", "{*}context"):
                if (remark.text or "").strip() and not is_own(remark):
                    yield remark
