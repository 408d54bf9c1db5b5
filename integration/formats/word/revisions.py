"""Accept a document's tracked changes, as Word's "Accept All" does."""

from ..xml_files import Element, etree, name_of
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


# Where a block says that it is deleted itself, and not only some of its text.
OWN_DELETIONS = [f"{W}pPr/{W}rPr/{W}del", f"{W}pPr/{W}rPr/{W}moveFrom", f"{W}trPr/{W}del", f"{W}tcPr/{W}cellDel"]


class Revisions:
    """Takes a document in pieces, with the notes after the text that refers to them."""

    def __init__(self) -> None:
        self._referenced_before: set[tuple[str, str]] = set()
        self._referenced: set[tuple[str, str]] = set()

    def accept(self, root: Element) -> None:
        self._referenced_before |= _referenced_notes(root)
        _accept(root)
        self._referenced |= _referenced_notes(root)
        for note in list(root.iterchildren(*NOTE_REFERENCES.values())):
            if (key := (note.tag, note.get(W + "id"))) in self._referenced_before and key not in self._referenced:
                root.remove(note)


def deletes_block(block: Element | None) -> bool:
    """Whether a paragraph's mark, a row or a cell is deleted. A table or a row may go with its first one."""
    while block is not None:
        if any(block.find(path) is not None for path in OWN_DELETIONS):
            return True
        block = next(block.iterchildren(W + "tr", W + "tc"), None)
    return False


def _referenced_notes(root: Element) -> set[tuple[str, str]]:
    return {(NOTE_REFERENCES[each.tag], each.get(W + "id")) for each in root.iter(*NOTE_REFERENCES)}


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
    # A processing instruction stands for the cells of an earlier batch.
    if outer is not None and next(outer.iter(W + "tc", etree.PI), None) is None:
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
