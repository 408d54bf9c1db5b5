"""Parse XML that anyone may have written: nothing outside the file is ever opened."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

import lxml.etree as etree

from .errors import FormatError

# lxml ships no type stubs.
Element = Any
XML = "{http://www.w3.org/XML/1998/namespace}"
FORBIDDEN = re.compile(r"([\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff])")
# "internal" makes an undeclared entity an error, where False would drop it from the text. None can be declared.
SAFE = {"resolve_entities": "internal", "no_network": True, "load_dtd": False, "huge_tree": False}


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        reason = re.sub(r", line \d+, column \d+$", "", error.msg or "no content").strip()
        cause = f"the XML is broken ({reason}). Correct it, or export the file again."
        if "depth" in reason:
            cause = "its elements are nested over 256 deep. Check that it is the right file."
        if "Text node too long" in reason:
            cause = "one element holds over 10 MB of text. Export the file again with no document embedded in it."
        raise FormatError(cause, error.lineno or 0) from error


def stream(file: IO[bytes], tags: Sequence[str]) -> Iterator[Element]:
    """Each element with one of the tags, still among its ancestors. It is discarded when the next is asked for."""
    previous = None
    root_of(file)
    with explained():
        for _, element in etree.iterparse(file, tag=tags, remove_comments=True, remove_pis=True, **SAFE):
            if previous is not None:
                previous.getparent().remove(previous)
            yield element
            element.clear()
            previous = element


def root_of(file: IO[bytes]) -> Element:
    """The root with its attributes, without reading on. A file that declares entities goes no further."""
    with explained():
        _, root = next(etree.iterparse(file, events=["start"], **SAFE | {"resolve_entities": False}))
    declared = root.getroottree().docinfo.internalDTD
    if declared is not None and declared.entities():
        raise FormatError("it declares XML entities, which are never expanded. Write their text in their place.")
    file.seek(0)
    return root


def first_attribute(file: IO[bytes], names: Sequence[str], until: str) -> str | None:
    """The first value of one of these attributes, reading no further than the start of the element `until`."""
    root_of(file)
    with explained():
        for _, element in etree.iterparse(file, events=["start"], **SAFE):
            if (value := next(filter(None, map(element.get, names)), None)) or name_of(element) == until:
                return value
    return None


def parse(file: IO[bytes]) -> Element:
    root_of(file)
    with explained():
        return etree.parse(file, etree.XMLParser(**SAFE)).getroot()


def name_of(element: Element) -> str:
    """The tag without its namespace, and nothing for a comment."""
    tag = element.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def prefix_of(element: Element) -> str:
    """The namespace, as it stands before a tag."""
    return element.tag[: element.tag.find("}") + 1]


def storable(text: str) -> str:
    return FORBIDDEN.sub(" ", text)
