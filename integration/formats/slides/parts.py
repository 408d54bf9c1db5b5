"""The parts of a presentation that hold text, in the order of its slides."""

from collections.abc import Iterator
from typing import NamedTuple

from ..files import damaged
from ..office import Package, check_parsed_size, relationship_id
from ..xml_files import name_of

# In the order in which they are read. A diagram's drawing repeats the text of its data.
KINDS = {
    "slide": "",
    "chart": "in a chart",
    "chartEx": "in a chart",
    "chartUserShapes": "in a chart",
    "diagramData": "in a diagram",
    "diagramDrawing": "in a diagram",
    "notesSlide": "speaker notes",
    "slideLayout": "on a slide's layout",
    "slideMaster": "on the master slide",
}
# What the parts of each kind lead on to. A master lists all its layouts, but only those in use are read.
LEADS_TO = {
    "slide": KINDS.keys() - {"slide"},
    "chart": {"chartUserShapes"},
    "slideLayout": {"slideMaster"},
}


class Part(NamedTuple):
    name: str
    kind: str
    slide: int
    """The number of the first slide that shows it."""

    @property
    def is_template(self) -> bool:
        return self.kind in ("slideLayout", "slideMaster")


def text_parts(package: Package) -> Iterator[Part]:
    package.check_size()
    presentation, related = package.whole(package.main), package.related(package.main)
    if name_of(presentation) != "presentation":
        raise damaged(package.path)
    seen: set[str] = set()
    for number, slide in enumerate(presentation.iterfind("{*}sldIdLst/{*}sldId"), 1):
        if relationship_id(slide) not in related:
            raise damaged(package.path)
        yield from _with_related(package, Part(related[relationship_id(slide)].part, "slide", number), seen)


def _with_related(package: Package, part: Part, seen: set[str]) -> Iterator[Part]:
    if part.name in seen:
        return
    seen.add(part.name)
    check_parsed_size(package.size(part.name), f"slide {part.slide}")
    yield part
    if wanted := LEADS_TO.get(part.kind):
        related = (each for each in package.related(part.name).values() if each.kind in wanted)
        for kind, name in sorted(related, key=lambda each: (list(KINDS).index(each.kind), each.part)):
            yield from _with_related(package, Part(name, kind, part.slide), seen)
