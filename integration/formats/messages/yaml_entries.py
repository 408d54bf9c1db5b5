"""YAML as entries, from the events of ruamel.yaml's parser. Nothing is constructed, and no alias is expanded."""

import re
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from ruamel.yaml import YAML, YAMLError, events

from ..errors import FormatError
from .entries import Comments, Entry, check_depth, whole_characters

# Null, booleans, numbers, dates and Ruby's symbols. `Yes` and `No` are meant as words.
_NOT_TEXT = re.compile(r"(?i:~|null|true|false|[-+]?\.(?:inf|nan))?|[-+]?\.?\d[\d_.:eE+-]*|0[xo][\dA-Fa-f]+|:\w+")
_TEXT_TAGS = ("None", "!", "tag:yaml.org,2002:str")
_PROPERTIES = re.compile(r"(?:[&!]\S*+(?:\s++|#.*+)*+)*+")
_BEFORE_ITEM = re.compile(r"(?:\s++|#.*+)*+(?=-)")
_COLON = re.compile(r"(?:\s++|#.*+)*+:")
_COMMENT = re.compile(r"#(.*)")
_TRAILING_COMMENT = re.compile(r"[ \t]++#(.*)")


class YamlReader:
    def __init__(self, text: str, row_at: Callable[[int], int]) -> None:
        self._text, self._row_at = text, row_at
        self._events: Iterator[Any] = YAML(typ="safe", pure=True).parse(text)

    def root(self) -> Entry:
        root = Entry("", 0, 0, children=[])
        try:
            with warnings.catch_warnings(action="ignore"):
                starts = (each for each in self._events if isinstance(each, events.DocumentStartEvent))
                if next(starts, None):
                    self._fill(root, next(self._events), 1)
                if second := next(starts, None):
                    raise FormatError("it holds several YAML documents. Keep one.", second.start_mark.line + 1)
        # The parser asserts on a version that it does not know, and lets `chr` fail on an escape.
        except (YAMLError, AssertionError, ValueError, OverflowError) as error:
            mark = getattr(error, "problem_mark", None)
            row = self._row_at(mark.index if mark else getattr(error, "position", -1))
            reason = getattr(error, "problem", None) or str(error).partition("\n")[0]
            raise FormatError(f"the YAML is broken ({reason}). Correct it.", row) from None
        if root.children is None and root.text is None and root.value[0] == root.value[1]:
            root.children = []
        return root

    def _fill(self, entry: Entry, event: Any, depth: int) -> None:
        """Read the value that starts with this event."""
        start, end = event.start_mark.index, event.end_mark.index
        entry.children = None
        if isinstance(event, events.AliasEvent):
            entry.alias, entry.end, entry.value = event.anchor, end, (start, end)
            return
        entry.anchor = event.anchor
        if isinstance(event, events.ScalarEvent):
            self._scalar(entry, event, start, end)
            return
        check_depth(depth, self._row_at(start))
        entry.is_list, entry.has_commas = isinstance(event, events.SequenceStartEvent), bool(event.flow_style)
        entry.children = []
        position = self._after_properties(start, len(self._text)) if event.anchor or event.tag else entry.end
        while not isinstance(event := next(self._events), events.CollectionEndEvent):
            child = self._item(entry, event, position, depth) if entry.is_list else self._pair(event, depth)
            if not entry.has_commas:
                self._add_comments(child, position)
            entry.children.append(child)
            position = child.end
        entry.end = max(position, event.end_mark.index) if entry.has_commas else position
        entry.value = start, entry.end

    def _item(self, group: Entry, event: Any, position: int, depth: int) -> Entry:
        dash = None if group.has_commas else _BEFORE_ITEM.match(self._text, position)
        head = dash.end() if dash else event.start_mark.index
        self._fill(entry := Entry(str(len(group.children or ())), head, head + bool(dash)), event, depth + 1)
        return entry

    def _pair(self, key: Any, depth: int) -> Entry:
        start, end = key.start_mark.index, key.end_mark.index
        if not isinstance(key, events.ScalarEvent) or start == end or self._text.endswith("? ", 0, start):
            raise FormatError("a key is not a plain name. Check that it is a message file.", self._row_at(start))
        name = whole_characters(key.value, self._row_at(start))
        colon = _COLON.match(self._text, end)
        entry = Entry(name, start, colon.end() if colon else end, key_end=end - bool(key.style))
        self._fill(entry, next(self._events), depth + 1)
        return entry

    def _scalar(self, entry: Entry, event: Any, start: int, end: int) -> None:
        if start == end:
            return  # An empty value has the place of whatever follows it.
        written = self._text[start:end].rstrip(" \n") if event.style in ("|", ">") else self._text[start:end]
        entry.end = start + len(written)
        entry.value = self._after_properties(start, entry.end), entry.end
        if str(event.tag) in _TEXT_TAGS and (event.style or not _NOT_TEXT.fullmatch(event.value)):
            entry.text = whole_characters(event.value, self._row_at(start))

    def _before(self, position: int) -> str:
        return self._text[self._text.rfind("\n", 0, position) + 1 : position]

    def _after_properties(self, start: int, end: int) -> int:
        found = _PROPERTIES.match(self._text, start, max(start, end))
        return found.end() if found else start

    def _add_comments(self, entry: Entry, position: int) -> None:
        comments = Comments(self._text)
        for comment in _COMMENT.finditer(self._text, position, entry.head):
            if not self._before(comment.start()).strip():
                comments.add(*comment.span(), comment[1])
        if comments.give(entry).comment_start is not None and self._before(entry.start) != self._before(entry.head):
            entry.comment_start = None  # Another entry can take its place only at its own indentation.
        if trailing := _TRAILING_COMMENT.match(self._text, entry.end):
            entry.end, entry.note = trailing.end(), f"{entry.note}\n{trailing[1].strip()}".strip()
