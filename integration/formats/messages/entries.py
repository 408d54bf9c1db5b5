"""A message file as a tree of entries, each with its place in the file's text."""

from dataclasses import dataclass

from .. import limits
from ..errors import FormatError

LONGEST_NOTE = 1000


@dataclass(slots=True, eq=False)
class Entry:
    """A key with a text, with further entries, or with something that is not translated."""

    key: str
    head: int
    """Where it starts, after its comments."""
    end: int
    value: tuple[int, int] = (0, 0)
    """Where its text is written, with any quotes."""
    text: str | None = None
    children: list["Entry"] | None = None
    key_end: int = 0
    comment_start: int | None = None
    note: str = ""
    plural: str | None = None
    """For a plural form, its key without the category that ends it."""
    is_list: bool = False
    """Whether its children are known by their places alone."""
    has_commas: bool = False
    """Whether commas part its children."""
    anchor: str | None = None
    """The name by which YAML's aliases repeat it."""
    alias: str | None = None
    untranslatable: bool = False
    """Whether the file says that it is not to be translated."""

    @property
    def start(self) -> int:
        return self.head if self.comment_start is None else self.comment_start

    @property
    def has_text(self) -> bool:
        return bool(self.text and self.text.strip())

    def get(self, key: str) -> "Entry | None":
        return next((child for child in reversed(self.children or ()) if child.key == key), None)

    def leaves(self) -> list["Entry"]:
        return [self] if self.children is None else [leaf for child in self.children for leaf in child.leaves()]


class Comments:
    """Collects comments for the entry after them. A blank line ends a comment's claim on what follows."""

    def __init__(self, text: str) -> None:
        self._text, self._start, self._end = text, 0, 0
        self._lines: list[str] = []

    def add(self, start: int, end: int, words: str) -> None:
        if not self._reaches(start):
            self._start, self._lines = start, []
        self._lines.append(words.strip())
        self._end = end

    def give(self, entry: Entry) -> Entry:
        if self._reaches(entry.head):
            entry.comment_start, entry.note = self._start, "\n".join(self._lines).strip()
        self._lines = []
        return entry

    def _reaches(self, position: int) -> bool:
        return bool(self._lines) and self._text.count("\n", self._end, position) < 2


def check_depth(depth: int, row: int) -> None:
    if depth > limits.MAX_DEPTH:
        raise FormatError(f"it is nested over {limits.MAX_DEPTH} deep. Check that it is the right file.", row)


def whole_characters(text: str, row: int) -> str:
    """Escapes write a character such as an emoji as two halves, which this joins."""
    try:
        return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeError:
        raise FormatError("a \\u escape is only half of a character. Correct it.", row) from None
