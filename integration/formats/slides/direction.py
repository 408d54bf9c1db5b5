"""Set the direction of a slide's paragraphs and tables. Unlike Word, PowerPoint does not mirror their alignment."""

from collections.abc import Iterator
from functools import cache

from ..office import Package
from ..xml_files import Element
from .paragraphs import properties_of
from .parts import Part

MIRRORED = {"l": "r", "r": "l"}
TITLES = ("title", "ctrTitle")
ON = ("1", "true")


class Direction:
    def __init__(self, package: Package, right_to_left: bool) -> None:
        self._package, self._right_to_left = package, right_to_left
        self._templates = cache(self._read_templates)
        self._whole = cache(package.whole)

    def turn_paragraph(self, paragraph: Element, part: Part) -> None:
        values: dict[str, str] = {}
        for properties in self._inherited(paragraph, part):
            values = dict(properties.attrib) | values
        if (values.get("rtl") in ON) != self._right_to_left:
            properties_of(paragraph).set("rtl", str(int(self._right_to_left)))
            if mirrored := MIRRORED.get(values.get("algn", "l")):
                properties_of(paragraph).set("algn", mirrored)

    def turn_tables(self, root: Element) -> None:
        for table in root.iter("{*}tbl"):
            if any(each.get("rtl") in ON for each in table.iterfind("{*}tblPr")) != self._right_to_left:
                properties_of(table).set("rtl", str(int(self._right_to_left)))

    def _inherited(self, paragraph: Element, part: Part) -> Iterator[Element]:
        """Its own properties, then those of its shape, its layout and its master."""
        yield from (own := paragraph.findall("{*}pPr"))
        number = own[0].get("lvl", "0") if own else "0"
        level = f"{{*}}lvl{int(number) + 1 if number in tuple('012345678') else 1}pPr"
        yield from paragraph.getparent().iterfind(f"{{*}}lstStyle/{level}")
        if (placeholder := placeholder_of(paragraph)) is None:
            return
        kind = placeholder.get("type", "body")
        for is_layout, template in self._templates(part):
            for other in template.iter("{*}ph"):
                is_same = other.get("idx", "0") == placeholder.get("idx", "0")
                if is_same if is_layout else _family(other.get("type", "body")) == _family(kind):
                    for shape in other.iterancestors("{*}sp"):
                        yield from shape.iterfind(f"{{*}}txBody/{{*}}lstStyle/{level}")
            yield from template.iterfind(f"{{*}}txStyles/{{*}}{_family(kind)}Style/{level}")
            yield from template.iterfind(f"{{*}}notesStyle/{level}")

    def _read_templates(self, part: Part) -> list[tuple[bool, Element]]:
        layout = self._package.first_related(part.name, "slideLayout")
        master = self._package.first_related(layout or part.name, "slideMaster" if layout else "notesMaster")
        return [(name == layout, self._whole(name)) for name in (layout, master) if name]


def placeholder_of(element: Element) -> Element | None:
    shape = next(element.iterancestors("{*}sp"), None)
    return None if shape is None else shape.find("{*}nvSpPr/{*}nvPr/{*}ph")


def _family(kind: str) -> str:
    """The master's placeholder that one of this type takes after."""
    return "title" if kind in TITLES else kind if kind in ("dt", "ftr", "hdr", "sldNum") else "body"
