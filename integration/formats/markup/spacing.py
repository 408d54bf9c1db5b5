"""Tell the lines of a text from the line breaks that only lay out its XML."""

from ..xml_files import XML, Element

SPACE = " \t\n"


def unfolded(text: str, element: Element) -> str:
    """The element's text without the XML's layout, unless `xml:space` says that all its white space counts."""
    if "\n" not in text or is_preserved(element):
        return text
    return without_layout(text, indent_of(element))


def without_layout(text: str, indent: int) -> str:
    """A pretty-printer sets a text on lines of its own, or wraps it with each line indented as deep as its element."""
    bare = text.strip(SPACE)
    before, after = text[: len(text) - len(text.lstrip(SPACE))], text[len(text.rstrip(SPACE)) :]
    if "\n" in before and "\n" in after:
        text = bare
    *lines, last = text.split("\n")
    following = [line for line in lines[1:] if line.strip(SPACE)] + [last]
    if not lines or any(len(line) - len(line.lstrip(SPACE)) < max(indent, 1) for line in following):
        return text
    return " ".join(filter(None, (line.strip(SPACE) for line in [*lines, last])))


def is_preserved(element: Element) -> bool:
    stated = (each.get(XML + "space") for each in (element, *element.iterancestors()))
    return next(filter(None, stated), None) == "preserve"


def indent_of(element: Element) -> int:
    """How far the element is indented, or 0 if it does not start a line."""
    previous = element.getprevious()
    gap = (element.getparent().text if previous is None else previous.tail) or ""
    _, line_break, indent = gap.rpartition("\n")
    return len(indent) if line_break and not indent.strip(SPACE) else 0
