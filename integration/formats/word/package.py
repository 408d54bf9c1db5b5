"""The parts of a DOCX file."""

from ..files import damaged
from ..office import Package, check_parsed_size
from ..xml_files import root_of
from .properties import W
from .styles import Styles

SIDE_PARTS = {"header": "header", "footer": "footer", "footnotes": "footnote", "endnotes": "endnote"}


def text_parts(package: Package) -> list[tuple[str, str | None]]:
    """The body, then the headers, footers and notes, each with the name of its kind."""
    package.check_size()
    with package.open(main := package.main) as file:
        if root_of(file).tag != W + "document":
            raise damaged(package.path)
    # The building blocks that Word keeps for a document can have such parts of their own.
    owners = filter(None, [main, package.first_related(main, "glossaryDocument")])
    related = sorted({each for owner in owners for each in package.related(owner).values()})
    return [(main, None), *((part, name) for kind, name in SIDE_PARTS.items() for own, part in related if own == kind)]


def styles_of(package: Package) -> Styles:
    part = package.first_related(package.main, "styles")
    if part is None:
        return Styles(None)
    check_parsed_size(package.size(part), "its list of styles")
    return Styles(package.whole(part))
