"""Writes the target file: as a copy of the source with other texts, or as the existing one with what it lacked."""

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from ..text_document import Edit
from .entries import Entry
from .pairing import Wanted

if TYPE_CHECKING:
    from .document import Messages

_INDENT = re.compile(r"[ \t]*")
# What else Python counts as a space, such as a no-break one, can be the start of a key.
_SPACES = " \t\f\n"
_LINE_END = re.compile(r"[ \t]*(?:\n|\Z)")


class Writer:
    """An entry that gets no text is left out, so that the app falls back on its source language."""

    def __init__(self, source: "Messages", base: "Messages", texts: Mapping[Wanted, str]) -> None:
        """`base` is the file that the delivery is an edit of."""
        self._source, self._base, self._texts = source, base, texts
        self._anchors: set[str] = set()

    def copied(self, root: Wanted) -> list[Edit]:
        """The edits that make the source into the target."""
        return list(self._inside(root))

    def merged(self, group: Wanted) -> Iterator[Edit]:
        """The edits that complete a group of the target file."""
        own = group.own
        assert own and own.children
        separator = self._base.separator(own)
        before = None if any(child.own for child in group.children or ()) else own.children[-1]
        for child in group.children or ():
            if child.own and child.fills_own:
                self._anchors.update(filter(None, [child.own.anchor]))
                yield from self.merged(child) if child.children is not None else self._changed(child, child.own)
            elif child.own:
                if self._has_texts(child) and (text := self._entry(child, with_comments=False)):
                    yield Edit(child.own.head, child.own.end, self._moved(text, group))
            elif self._is_missed(child, group) and (text := self._entry(child)):
                text, gap = self._moved(text, group), self._spaced(separator, child)
                place = before.end if before else own.children[0].start
                if before and not own.has_commas and not _LINE_END.match(self._base.text, place):
                    text += "\n"  # or a comment at its end would take in the rest of the line
                yield Edit(place, place, gap + text if before else text + gap)
            before = child.own or before

    def _changed(self, wanted: Wanted, own: Entry) -> Iterator[Edit]:
        if (text := self._texts.get(wanted, own.text)) and text != own.text:
            yield Edit(
                *own.value, self._base.encoded(text, own, self._source.written(wanted.source), self._base.escapes_all)
            )

    def _is_missed(self, wanted: Wanted, group: Wanted) -> bool:
        return _is_one_message(group) or self._has_texts(wanted) or wanted.source.alias in self._anchors

    def _has_texts(self, wanted: Wanted) -> bool:
        return any(each in self._texts for each in wanted.walk())

    def _entry(self, wanted: Wanted, with_comments: bool = True) -> str | None:
        source, text = wanted.source, self._source.text
        if source.alias and source.alias not in self._anchors:
            return None
        self._anchors.update(filter(None, [source.anchor]))
        parts, position = [], source.start if with_comments and not wanted.is_copy else source.head
        for start, end, new in self._inside(wanted):
            parts += [text[position:start], new]
            position = end
        return "".join(parts) + text[position : source.end]

    def _inside(self, wanted: Wanted) -> Iterator[Edit]:
        source = wanted.source
        if wanted.change:
            yield wanted.change
        if source.children and wanted.children is not None:
            yield Edit(source.children[0].start, source.children[-1].end, self._children(wanted))
        elif (text := self._texts.get(wanted, source.text)) and text != source.text:
            yield Edit(
                *source.value, self._source.encoded(text, source, self._source.written(source), self._base.escapes_all)
            )

    def _children(self, group: Wanted) -> str:
        parts, separator = [], self._source.separator(group.source)
        keeps_all, line_end = _is_one_message(group), ""
        for child in group.children or ():
            gap = self._source.text[slice(*child.gap)] if child.gap else separator
            if not gap.lstrip(" \t").startswith("\n"):
                gap = line_end + gap
            if (keeps_all or not self._is_left_out(child)) and (text := self._entry(child)):
                parts += [gap, text]
                line_end = ""
            elif not group.source.has_commas:
                parts.append(kept := gap.rstrip())  # comments that belong to no entry
                line_end = "\n" if "\n" in gap[len(kept) :] else ""  # It may close a comment, so it must stay.
        if line_end and group.source.children and not _LINE_END.match(self._source.text, group.source.children[-1].end):
            parts.append(line_end)
        return "".join(parts[1:]) if group.source.has_commas else "".join(parts).lstrip(_SPACES)

    def _is_left_out(self, wanted: Wanted) -> bool:
        has_units = any(each.unit for each in wanted.walk())
        return has_units and not self._has_texts(wanted) and not any(each.source.anchor for each in wanted.walk())

    def _moved(self, text: str, group: Wanted) -> str:
        """An entry of the source, indented as the target's entries in this group are."""
        assert group.own
        old, new = self._source.indent_in(group.source), self._base.indent_in(group.own)
        steps = self._source.indent_step, self._base.indent_step
        first, *lines = text.split("\n")
        for at, line in enumerate(lines):
            if line.strip() and line.startswith(old) and (deeper := _INDENT.match(line, len(old))):
                lines[at] = new + (deeper[0].replace(*steps) if all(steps) else deeper[0]) + line[deeper.end() :]
        return "\n".join([first, *lines])

    def _spaced(self, separator: str, wanted: Wanted) -> str:
        """With a blank line, if the source has one before the entry."""
        is_apart = wanted.gap and self._source.text.count("\n", *wanted.gap) > 1
        return separator.replace("\n", "\n\n") if is_apart else separator


def _is_one_message(group: Wanted) -> bool:
    """A list or a plural has no fallback for a single item, so the source stands in for one that gets no text."""
    return group.source.is_list or bool(group.children and group.children[0].source.plural == "")
