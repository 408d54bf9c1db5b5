"""Accept a document's tracked changes, as Word's "Accept All" does."""

from ..xml_files import Element, name_of
from .properties import W, tags

DELETED, INSERTED = tags("del moveFrom"), tags("ins moveTo")
# These only record that something changed, or what it was before.
RECORDS = tags(
    "rPrChange pPrChange sectPrChange tblPrChange tblPrExChange tblGridChange trPrChange tcPrChange numberingChange "
    "cellIns moveFromRangeStart moveFromRangeEnd moveToRangeStart moveToRangeEnd customXmlInsRangeStart "
    "customXmlInsRangeEnd customXmlDelRangeStart customXmlDelRangeEnd customXmlMoveFromRangeStart "
    "customXmlMoveFromRangeEnd customXmlMoveToRangeStart customXmlMoveToRangeEnd"
)
# The other end of such a range may lie outside what was deleted.
RANGE_ENDS = tags("bookmarkStart bookmarkEnd commentRangeStart commentRangeEnd permStart permEnd")
NOTE_REFERENCES = {W + "footnoteReference": W + "footnote", W + "endnoteReference": W + "endnote"}


def accept_revisions(roots: list[Element]) -> None:
    notes = _referenced_notes(roots)
    for root in roots:
        _accept(root)
    deleted = notes - _referenced_notes(roots)
    for root in roots:
        for note in list(root.iterchildren(*NOTE_REFERENCES.values())):
            if (note.tag, note.get(W + "id")) in deleted:
                root.remove(note)


def _referenced_notes(roots: list[Element]) -> set[tuple[str, str]]:
    return {(NOTE_REFERENCES[each.tag], each.get(W + "id")) for root in roots for each in root.iter(*NOTE_REFERENCES)}


def _accept(root: Element) -> None:
    for record in list(root.iter(*RECORDS)):
        record.getparent().remove(record)
    unended: dict[Element, None] = {}
    for deletion in list(root.iter(*DELETED, W + "cellDel")):
        parent = deletion.getparent()
        owner = next(deletion.iterancestors(W + "pPr"), None)
        if owner is not None and name_of(parent) == "rPr":
            unended[owner.getparent()] = None
        _remove(deletion)
        if name_of(parent) in ("trPr", "tcPr"):
            _remove_row_or_cell(parent.getparent())
        elif name_of(parent) == "ctrlPr":
            _remove(parent.getparent().getparent())  # a fraction, root or other structure of an equation
    for insertion in list(root.iter(*INSERTED)):
        for child in list(insertion):
            insertion.addprevious(child)
        insertion.getparent().remove(insertion)
    # From the last to the first, so that each run moves once however many paragraphs are joined.
    for paragraph in reversed(unended):
        _join_to_next(paragraph)


def _remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        for end in list(element.iter(*RANGE_ENDS)):
            element.addprevious(end)
        parent.remove(element)


def _remove_row_or_cell(element: Element) -> None:
    """And the row or table that it leaves empty."""
    outer = next(element.iterancestors(W + "tr", W + "tbl"), None)
    _remove(element)
    if outer is not None and next(outer.iter(W + "tc"), None) is None:
        _remove_row_or_cell(outer) if outer.tag == W + "tr" else _remove(outer)


def _join_to_next(paragraph: Element) -> None:
    """A paragraph whose mark is deleted runs on into the next, and takes that one's style."""
    following = next((each for each in paragraph.itersiblings() if each.tag not in RANGE_ENDS), None)
    content = [child for child in paragraph if child.tag != W + "pPr"]
    if following is not None and following.tag == W + "p":
        while (between := paragraph.getnext()) is not following:
            paragraph.append(between)
            content.append(between)
        place = int(following.find(W + "pPr") is not None)
        following[place:place] = content
        _remove(paragraph)
    elif all(child.tag in RANGE_ENDS for child in content):
        # A cell must end in a paragraph, and two tables with none between them would become one.
        previous = paragraph.getprevious()
        if previous is not None and previous.tag == W + "p":
            _remove(paragraph)
