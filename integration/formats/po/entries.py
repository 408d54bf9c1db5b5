"""Stream a PO file's entries, each with its own lines, so that a delivery can leave the rest as it was."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import FormatError
from ..files import read_lines
from .strings import QUOTED, unescaped

STATEMENT = re.compile(rf"(msgctxt|msgid_plural|msgid|msgstr(?:\[\d\])?)?\s*{QUOTED}")
# The keywords that may stand just before each keyword of an entry.
FOLLOWS = {
    "msgctxt": ("",),
    "msgid": ("", "msgctxt"),
    "msgid_plural": ("msgid",),
    "msgstr": ("msgid",),
    "msgstr[0]": ("msgid_plural",),
    **{f"msgstr[{form}]": (f"msgstr[{form - 1}]",) for form in range(1, 10)},
}
# What follows the # in each kind of comment.
TRANSLATOR, EXTRACTED, PLACES, FLAGS, PREVIOUS = "", ".", ":", ",", "|"
OUT_OF_PLACE = (
    "this line is out of place. Each entry needs a msgid and then a msgstr, "
    "or a msgid, a msgid_plural and then msgstr[0], msgstr[1] and so on."
)


@dataclass(slots=True)
class Entry:
    """`row` is the number of its first line. Every other position is an index into `lines`."""

    row: int
    lines: list[str] = field(default_factory=list)
    comments: dict[str, dict[int, str]] = field(default_factory=dict)
    """For each kind of comment, the texts by position."""
    texts: dict[str, str] = field(default_factory=dict)
    """The text after each keyword."""
    positions: dict[str, list[int]] = field(default_factory=dict)
    """The lines that each keyword's text takes."""
    obsolete: bool = False

    def commented(self, kind: str) -> dict[int, str]:
        return self.comments.get(kind, {})

    @property
    def flags(self) -> list[str]:
        return [flag for text in self.commented(FLAGS).values() for flag in text.replace(",", " ").split()]

    @property
    def translations(self) -> list[str]:
        return [text for keyword, text in self.texts.items() if keyword.startswith("msgstr")]

    def previous(self, keyword: str, encoding: str | None) -> str | None:
        """A text as it was before msgmerge made the entry fuzzy. These lines are comments, so damage is no error."""
        parts, last = [], ""
        for line in self.commented(PREVIOUS).values():
            if not (match := STATEMENT.fullmatch(line.strip())):
                return None
            if (last := match[1] or last) == keyword:
                parts.append(match[2])
        try:
            return unescaped("".join(parts), encoding) or None
        except ValueError:
            return None

    @property
    def is_header(self) -> bool:
        return self.texts.get("msgid") == "" and "msgstr" in self.texts and "msgctxt" not in self.texts


def read_entries(path: Path, encoding: str | None) -> Iterator[Entry]:
    """Every entry, with the header among them. Obsolete entries have only their lines."""
    entry, last, row = Entry(0), "", 0
    strings: dict[str, list[str]] = {}
    for row, line in enumerate(read_lines(path, encoding), 1):
        if bare := line.strip():
            obsolete = bare.startswith("#~") and bool(STATEMENT.fullmatch(bare[2:].lstrip()))
            keyword, text = ("#", bare) if bare[0] == "#" else _statement(bare, row)
            complete = last.startswith("msgstr") and keyword in ("#", "msgctxt", "msgid")
            if complete or (entry.obsolete and not obsolete):
                yield _with_texts(entry, strings, encoding)
                entry, strings, last = Entry(0), {}, ""
            entry.row = entry.row or row
            if keyword == "#" and not last:
                entry.obsolete = obsolete
                _add_comment(entry, text)
            elif not keyword and last:
                strings[last].append(text)
                entry.positions[last].append(len(entry.lines))
            elif last in FOLLOWS.get(keyword, ()):
                last = keyword
                strings[last], entry.positions[last] = [text], [len(entry.lines)]
            else:
                raise FormatError(OUT_OF_PLACE, row)
        if entry.row:
            entry.lines.append(line)
    if last and not last.startswith("msgstr"):
        raise FormatError("the last entry has no msgstr. The file may be cut short: get it again.", row)
    if last or entry.obsolete:
        yield _with_texts(entry, strings, encoding)


def _statement(line: str, row: int) -> tuple[str, str]:
    if not (match := STATEMENT.fullmatch(line)):
        raise FormatError("this is not a line of a PO file. Check its keyword and its quotes.", row)
    return match[1] or "", match[2]


def _add_comment(entry: Entry, line: str) -> None:
    kind = line[1:2] if line[1:2] in (EXTRACTED, PLACES, FLAGS, PREVIOUS, "~") else TRANSLATOR
    entry.comments.setdefault(kind, {})[len(entry.lines)] = line[1 + len(kind) :].removeprefix(" ")


def _with_texts(entry: Entry, strings: dict[str, list[str]], encoding: str | None) -> Entry:
    for keyword, parts in strings.items():
        try:
            entry.texts[keyword] = unescaped("".join(parts), encoding)
        except ValueError:
            cause = "its escaped bytes are not text in the file's charset. Correct them."
            raise FormatError(cause, entry.row + entry.positions[keyword][0]) from None
    return entry
