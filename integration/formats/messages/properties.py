"""Java's `.properties`, as `java.util.Properties` and `MessageFormat` read them."""

import re
from functools import cached_property

from javaproperties import InvalidUEscapeError, unescape

from ..errors import FormatError
from .conventions import Convention
from .document import Messages
from .entries import Comments, Entry, whole_characters

_SPACE = r"(?:[ \t\f]|\\\n)*+"
_LINE = re.compile(
    rf"(?=[^ \t\f\n])(?:[#!](?P<comment>.*+)|(?P<key>(?:[^ \t\f\n=:\\]++|\\\n[ \t\f]*+|\\.)*+){_SPACE}[=:]?{_SPACE}"
    r"(?P<value>(?:[^\n\\]++|\\\n(?=[ \t\f]*+[^\n])|\\.)*+))"
)
_CONTINUED = re.compile(r"(\\[^\n])|\\\n[ \t\f]*")
_ARGUMENT = re.compile(r"\{\d+[,}]")
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\f": "\\f", " ": "\\ ", "=": "\\=", ":": "\\:"}


class Properties(Messages):
    convention = Convention("_")
    comment = re.compile(r"[#!].*")

    def parse(self) -> Entry:
        entries, comments = [], Comments(self.text)
        for line in _LINE.finditer(self.text):
            if line["comment"] is not None:
                comments.add(*line.span(), line["comment"])
            elif line[0].strip("\\\n \t\f"):
                key, text = (self._decoded(line[part], line.start()) for part in ("key", "value"))
                text = text.replace("''", "'") if _doubles_apostrophes(text) else text
                entries.append(comments.give(Entry(key, *line.span(), line.span("value"), text)))
        return Entry("", 0, len(self.text), children=entries)

    def encoded(self, text: str, entry: Entry, source: str, ascii_only: bool) -> str:
        if _doubles_apostrophes(source) and _ARGUMENT.search(text):
            text = re.sub("''?", "''", text)
        unsafe = r"[^ -~]" if ascii_only else r"[\x00-\x1f\x7f-\x9f]"
        return re.sub(rf"\A[ =:]|\\|{unsafe}", _escaped, text)

    @cached_property
    def escapes_all(self) -> bool:
        """Java 8 reads the file as Latin-1, so only one that has UTF-8 already gets more of it."""
        return self.text.isascii() or not (self.exact_encoding or "utf").startswith("utf")

    def _decoded(self, written: str, position: int) -> str:
        if "\\" not in written:
            return written
        row = self.row_at(position)
        try:
            return whole_characters(unescape(_CONTINUED.sub(r"\1", written)), row)
        except InvalidUEscapeError:
            raise FormatError("\\u is not followed by four hex digits. Write a backslash as \\\\.", row) from None


def _doubles_apostrophes(text: str) -> bool:
    """A message with `{0}` goes through `MessageFormat`, which drops a single one. One that has any is left alone."""
    return bool(_ARGUMENT.search(text)) and "'" not in text.replace("''", "")


def _escaped(match: re.Match[str]) -> str:
    units = match[0].encode("utf-16-be").hex(" ", 2).split()
    return _ESCAPES.get(match[0]) or "".join(f"\\u{unit}" for unit in units)
