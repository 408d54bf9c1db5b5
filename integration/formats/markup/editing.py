"""Change parts of an XML file and keep every other byte.

lxml gives the tree, and expat says where each of its elements stands in the file. Edits are collected, then spliced in.
"""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from io import BytesIO
from xml.parsers import expat
from xml.sax.saxutils import escape

from ..errors import FormatError
from ..xml_files import XML, Element, etree, parse

START_TAG = re.compile(rb"""<(?:[^>"']++|"[^"]*+"|'[^']*+')++>""")
TAG_NAME = re.compile(r"<([^\s/>]+)")
ATTRIBUTE = re.compile(r"""(\s++)([^\s=/>]++)(\s*+=\s*+)("[^"]*+"|'[^']*+')""")
LINE_END = re.compile(rb"\r\n|\n|\r")
# The first bytes that overrule a declared encoding, from appendix F of the XML specification.
SIGNATURES = {
    "utf-8": (codecs.BOM_UTF8,),
    "utf-32-le": (codecs.BOM_UTF32_LE, b"<\0\0\0"),
    "utf-32-be": (codecs.BOM_UTF32_BE, b"\0\0\0<"),
    "utf-16-le": (codecs.BOM_UTF16_LE, b"<\0"),
    "utf-16-be": (codecs.BOM_UTF16_BE, b"\0<"),
}
# Where the replaced bytes start and end, and what takes their place.
Edit = tuple[int, int, str]


class Editor:
    """An XML file and the edits to make to it. `root` and all that is read from the editor stay as in the original."""

    def __init__(self, original: bytes) -> None:
        self.root = parse(BytesIO(original))
        self._original = original
        declared = self.root.getroottree().docinfo.encoding
        self._encoding = next((name for name, starts in SIGNATURES.items() if original.startswith(starts)), declared)
        try:
            self._data = original.decode(self._encoding).encode()
            self._offsets = dict(zip(self.root.iter(etree.Element), _offsets(self._data), strict=True))
        except (LookupError, UnicodeError, expat.ExpatError) as error:
            raise FormatError(f"its XML cannot be edited ({error}). Save it again as UTF-8.") from error
        self._line_end = found[0].decode() if (found := LINE_END.search(self._data)) else "\n"
        self._attributes: dict[Element, dict[str, str | None]] = defaultdict(dict)
        self._contents: dict[Element, str] = {}
        self._edits: list[Edit] = []

    def markup(self, element: Element) -> str:
        start, _, _, end = self._span(element)
        return self._data[start:end].decode()

    def tags(self, element: Element) -> tuple[str, str]:
        """The start and end tags, also of an element that is written as one empty tag."""
        start, opened, closing, end = self._span(element)
        tag = self._data[start:opened].decode()
        if opened == end:
            return tag[:-2].rstrip() + ">", f"</{TAG_NAME.findall(tag)[0]}>"
        return tag, self._data[closing:end].decode()

    def content(self, element: Element, replacing: Mapping[Element, str]) -> str:
        """The markup between an element's tags, with other markup in the place of some of its descendants."""
        _, opened, closing, _ = self._span(element)
        edits = ((self._span(each)[0], self._span(each)[3], markup) for each, markup in replacing.items())
        return self._spliced(opened, closing, edits)

    def gap_before(self, element: Element) -> str:
        """The white space that lays an element out."""
        start = end = self._offsets[element][0]
        while self._data[start - 1] in b" \t\r\n":
            start -= 1
        return self._data[start:end].decode()

    def escaped(self, text: str) -> str:
        return escape(text, {"\r": "&#13;"}).replace("\n", self._line_end)

    def set(self, element: Element, name: str, value: str | None) -> None:
        """Set an attribute, whose name is in lxml's form. None removes it."""
        if element.get(name) != value:
            self._attributes[element][qualified(name, element)] = value

    def set_content(self, element: Element, markup: str) -> None:
        self._contents[element] = markup

    def insert_after(self, sibling: Element, markup: str) -> None:
        end = self._span(sibling)[3]
        self._edits.append((end, end, markup))

    def insert_before(self, sibling: Element, markup: str) -> None:
        start = self._offsets[sibling][0]
        self._edits.append((start, start, markup))

    def remove(self, element: Element) -> None:
        start, _, _, end = self._span(element)
        self._edits.append((start - len(self.gap_before(element)), end, ""))

    def result(self) -> bytes:
        """The edited file in its own encoding. A character that the encoding lacks becomes a reference."""
        edits = list(self._edits)
        for element in self._attributes.keys() | self._contents.keys():
            start, opened, _, end = self._span(element)
            changes = self._attributes.get(element, {})
            if element in self._contents:
                opening, closing = self.tags(element)
                edits.append((start, end, with_attributes(opening, changes) + self._contents[element] + closing))
            else:
                edits.append((start, opened, with_attributes(self._data[start:opened].decode(), changes)))
        if not edits:
            return self._original
        return self._spliced(0, len(self._data), edits).encode(self._encoding, "xmlcharrefreplace")

    def _span(self, element: Element) -> tuple[int, int, int, int]:
        """Where the element starts, where its content starts and ends, and where it ends."""
        start, closing = self._offsets[element]
        opened = next(START_TAG.finditer(self._data, start)).end()
        if self._data.endswith(b"/>", start, opened):
            return start, opened, opened, opened
        return start, opened, closing, self._data.index(b">", closing) + 1

    def _spliced(self, position: int, last: int, edits: Iterable[Edit]) -> str:
        parts = []
        for start, end, markup in sorted(edits, key=lambda edit: edit[:2]):
            if start < position:
                raise FormatError("one of its units stands inside another. Export the file again.")
            parts += [self._data[position:start].decode(), markup]
            position = end
        return "".join(parts) + self._data[position:last].decode()


def with_attributes(markup: str, changes: Mapping[str, str | None]) -> str:
    """Markup with its first tag's attributes changed in place, removed (None) or added at the end."""
    parts, added, quote = [], dict(changes), '"'
    position = next(TAG_NAME.finditer(markup)).end()
    parts.append(markup[:position])
    while found := ATTRIBUTE.match(markup, position):
        space, name, equals, quoted = found.groups()
        position, quote = found.end(), quoted[0]
        if name not in added:
            parts.append(found[0])
        elif (value := added.pop(name)) is not None:
            parts.append(space + name + equals + _quoted(value, quote))
    parts += [f" {name}={_quoted(value, quote)}" for name, value in added.items() if value is not None]
    return "".join(parts) + markup[position:]


def qualified(name: str, element: Element) -> str:
    """An attribute's name with the prefix that its namespace has at this element."""
    if not name.startswith("{"):
        return name
    namespace, local = name[1:].split("}")
    prefixes = {uri: prefix for prefix, uri in element.nsmap.items() if prefix} | {XML[1:-1]: "xml"}
    return f"{prefixes[namespace]}:{local}"


def new_element(name: str, beside: Element, attributes: Mapping[str, str | None], content: str = "") -> str:
    """Markup for an element in the namespace of `beside`."""
    tag = f"{beside.prefix}:{name}" if beside.prefix else name
    return with_attributes(f"<{tag}>{content}</{tag}>" if content else f"<{tag}/>", attributes)


def _quoted(value: str, quote: str) -> str:
    return quote + escape(value, {'"': "&quot;", "'": "&apos;"}) + quote


def _offsets(data: bytes) -> list[list[int]]:
    """Where each element's start tag and end tag begin, in the order of the start tags."""
    parser = expat.ParserCreate("utf-8")
    found: list[list[int]] = []
    unclosed: list[list[int]] = []

    def start(name: str, attributes: object) -> None:
        found.append([parser.CurrentByteIndex])
        unclosed.append(found[-1])

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda name: unclosed.pop().append(parser.CurrentByteIndex)
    parser.Parse(data, True)
    return found
