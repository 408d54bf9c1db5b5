"""Go through a large part of a Word file a batch of paragraphs at a time. A parsed tree takes 20 times its XML."""

import re
import uuid
import zlib
from collections.abc import Iterator
from typing import IO

from docx.oxml.parser import element_class_lookup

from ..office import check_parsed_size, serialized
from ..xml_files import SAFE, Element, etree, explained, root_of
from .properties import W, tags
from .revisions import deletes_block

BATCH_BYTES = 2**17
CONTAINERS = tags("body tbl tr tc sdt sdtContent customXml")
BLOCKS = tags("p tbl tr tc sdt customXml footnote endnote comment")
BATCH = "batch"


def batches(file: IO[bytes], shelf: "Shelf") -> Iterator[Element]:
    """Elements around the next few blocks, each still among its ancestors, and last the root with what is left.

    A batch goes on the shelf when the next is asked for.
    """
    parser = etree.XMLPullParser(["start"], tag=root_of(file).tag, **SAFE)
    parser.set_element_class_lookup(element_class_lookup)
    root, held = None, 0
    while chunk := file.read(BATCH_BYTES):
        with explained():
            parser.feed(chunk)
        for _, element in parser.read_events():
            root = element if root is None else root
        held += len(chunk)
        for batch in _finished(root) if len(chunk) == BATCH_BYTES and root is not None else ():
            yield batch
            shelf.put(batch)
            held = 0
        check_parsed_size(held, "a paragraph or a tracked deletion")
    with explained():
        root = parser.close()
    yield root


def _finished(container: Element) -> Iterator[Element]:
    """The parser is still within each last child, so only what stands before one is touched."""
    while (last := next(container.iterchildren(reversed=True), None)) is not None:
        is_container = last.tag in CONTAINERS and not deletes_block(last)
        kept = last if is_container else _before(last)
        # A deleted paragraph mark joins its neighbours, so they must be in one batch.
        for _ in range(20):
            if kept is None or not (deletes_block(kept) or deletes_block(_before(kept))):
                break
            kept = _before(kept)
        else:
            return
        if kept is not None and (batch := _batch_before(kept)) is not None:
            yield batch
        if not is_container or kept is not last:
            return
        container = last


def _before(element: Element) -> Element | None:
    return next(element.itersiblings(*BLOCKS, preceding=True), None)


def _batch_before(kept: Element) -> Element | None:
    """A container's own properties stand before its first block, and stay."""
    first = next(kept.getparent().iterchildren(*BLOCKS), kept)
    if first is kept:
        return None
    first.addprevious(batch := kept.makeelement(W + BATCH))
    while (following := batch.getnext()) is not kept:
        batch.append(following)
    return batch


class Shelf:
    """Keeps finished batches as compressed XML, with a processing instruction in the place of each."""

    def __init__(self, keeps: bool = True) -> None:
        self._keeps = keeps
        self._stored: list[bytes] = []
        self._name = f"batch-{uuid.uuid4().hex}"

    def put(self, batch: Element) -> None:
        batch.addprevious(etree.PI(self._name, str(len(self._stored))))
        if self._keeps:
            # Its start tag declares the namespaces, as its ancestors do in the file.
            content = etree.tostring(batch, encoding="UTF-8").partition(b">")[2].rpartition(b"<")[0]
            self._stored.append(zlib.compress(content, 1))
        batch.clear()
        batch.getparent().remove(batch)

    def serialized(self, root: Element) -> Iterator[bytes]:
        return self._expanded(serialized(root))

    def _expanded(self, xml: bytes) -> Iterator[bytes]:
        for index, part in enumerate(re.split(rf"<\?{self._name} (\d+)\?>".encode(), xml)):
            yield from self._expanded(zlib.decompress(self._stored[int(part)])) if index % 2 else [part]
