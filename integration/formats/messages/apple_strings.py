"""Apple's `.strings`: lines of `"key" = "text";` with comments as in C."""

import codecs
import re
from functools import cached_property

from ..errors import FormatError
from .conventions import AppleFolders
from .document import Messages
from .entries import Comments, Entry, whole_characters

_STRING = r"""(?:"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|[\w$.:-][\w$./:-]*+)"""
_COMMENT = r"/\*(?P<block>.*?)\*/|//(?P<line>[^\n]*+)"
_BLANK = r"(?:\s++|(?>/\*.*?\*/)|//[^\n]*+)*+"
_PIECE = re.compile(
    rf"\s*+(?P<piece>{_COMMENT}|(?P<key>{_STRING}){_BLANK}(?:={_BLANK}(?P<value>{_STRING}){_BLANK})?;"
    r"(?:[ \t]*+(?://(?P<after>[^\n]*+)|(?>/\*(?P<beside>[^\n]*?)\*/)(?=[ \t]*+(?:\n|\Z))))?)",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:[Uu]([\dA-Fa-f]{1,4})|([0-7]{1,3})|(.))", re.DOTALL | re.ASCII)
_CONTROLS = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_NO_COMMENT = "No comment provided by engineer."


class AppleStrings(Messages):
    convention = AppleFolders()
    comment = re.compile(r"/\*(?:.*?\*/|.*)|//[^\n]*", re.DOTALL)

    def parse(self) -> Entry:
        entries, comments, position = [], Comments(self.text), 0
        while piece := _PIECE.match(self.text, position):
            position = piece.end()
            if piece["key"] is None:
                comments.add(*piece.span("piece"), (piece["block"] or piece["line"] or "").replace(_NO_COMMENT, ""))
                continue
            entry = comments.give(Entry(self._decoded(piece, "key"), *piece.span("piece")))
            entry.note = f"{entry.note}\n{piece['after'] or piece['beside'] or ''}".strip()
            if piece["value"]:
                entry.value, entry.text = piece.span("value"), self._decoded(piece, "value")
            else:  # `"Save";` stands for `"Save" = "Save";`.
                entry.value, entry.text = (piece.end("key"), piece.end("key")), entry.key
            entries.append(entry)
        if rest := self.text[position:].lstrip():
            cause = 'this is not of the form "key" = "text"; or a comment. Look for a missing quote or semicolon.'
            raise FormatError(cause, self.row_at(len(self.text) - len(rest)))
        return Entry("", 0, len(self.text), children=entries)

    def encoded(self, text: str, entry: Entry, source: str, ascii_only: bool) -> str:
        escaped = re.sub(r'[\\"\x00-\x1f]', lambda match: _ESCAPES.get(match[0], f"\\U{ord(match[0]):04X}"), text)
        return f'"{escaped}"' if self.written(entry) else f' = "{escaped}"'

    def indent_in(self, group: Entry) -> str:
        """A key can span lines, so indenting an entry that is moved would change it."""
        return ""

    def doubt(self, is_named: bool) -> str | None:
        return super().doubt(is_named=True)

    @cached_property
    def encoding(self) -> str | None:  # pyright: ignore[reportIncompatibleMethodOverride]
        """Apple's older tools write UTF-16, which the file declares by its byte-order mark."""
        with self.path.open("rb") as file:
            return "utf-16" if file.read(2) in (codecs.BOM_LE, codecs.BOM_BE) else self.options.encoding

    def _decoded(self, piece: re.Match[str], part: str) -> str:
        written = piece[part]
        text = _ESCAPE.sub(_character, written[1:-1]) if written[0] in "\"'" else written
        return whole_characters(text, self.row_at(piece.start(part)))


def _character(escape: re.Match[str]) -> str:
    if escape[3] is None:
        return chr(int(escape[1], 16) if escape[1] else int(escape[2], 8))
    return _CONTROLS.get(escape[3], escape[3])
