"""A document's comments, to which a delivery adds its own."""

import posixpath
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import count

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.oxml import OxmlElement

from ..office import Package, relationships_of, serialized
from ..xml_files import Element, etree, prefix_of, storable
from .batches import BATCH, Shelf, batches
from .properties import W

CONTENT_TYPES = "[Content_Types].xml"
RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"
IN_A_BATCH = 500


class Comments:
    def __init__(self, package: Package) -> None:
        self._package, self._shelf = package, Shelf()
        self._part = package.first_related(package.main, "comments")
        self._root: Element = OxmlElement("w:comments")
        taken: set[str] = set()
        if self._part:
            with package.open(self._part) as file:
                for batch in batches(file, self._shelf):
                    self._root = batch  # The last one is the root.
                    taken.update(each.get(W + "id") for each in batch.iter(W + "comment"))
        self._numbers = (number for number in count() if str(number) not in taken)
        self._added = 0

    def add(self, first: Element, last: Element, note: str) -> None:
        """On the runs from `first` to `last`."""
        if self._added % IN_A_BATCH == 0:
            self._shelve()
            etree.SubElement(self._root, W + BATCH)
        number, date = next(self._numbers), datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        attributes = {"id": str(number), "author": "Riffle", "initials": "R", "date": date}
        comment: Element = OxmlElement("w:comment", {W + name: value for name, value in attributes.items()})
        self._root[-1].append(comment)
        comment.add_p().add_r().text = storable(note)
        first.insert_comment_range_start_above(number)
        last.insert_comment_range_end_and_reference_below(number)
        self._added += 1

    def changed_parts(self) -> dict[str, Iterable[bytes]]:
        self._shelve()
        content = self._shelf.serialized(self._root)
        if self._part:
            return {self._part: content}
        package, listing = self._package, relationships_of(self._package.main)
        names = (posixpath.join(posixpath.dirname(package.main), f"comments{each or ''}.xml") for each in count())
        part = next(name for name in names if not package.has(name))
        types = package.whole(CONTENT_TYPES)
        etree.SubElement(
            types, prefix_of(types) + "Override", PartName=f"/{part}", ContentType=CONTENT_TYPE.WML_COMMENTS
        )
        empty = etree.Element(f"{{{RELATIONSHIPS}}}Relationships", nsmap={None: RELATIONSHIPS})
        related = package.whole(listing) if package.has(listing) else empty
        taken = {each.get("Id") for each in related}
        free = next(name for number in count(1) if (name := f"rId{number}") not in taken)
        values = {"Id": free, "Type": RELATIONSHIP_TYPE.COMMENTS, "Target": posixpath.basename(part)}
        etree.SubElement(related, prefix_of(related) + "Relationship", values)
        return {part: content, CONTENT_TYPES: [serialized(types)], listing: [serialized(related)]}

    def _shelve(self) -> None:
        if self._added:
            self._shelf.put(self._root[-1])
