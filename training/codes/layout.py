"""Finds the white space and the marks that lay a text out. A translation keeps them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_LINE = re.compile(rf"[^{_BREAKS}]++")
_MARKER = re.compile(r"(?:(?:[-*+•>]|#{1,6})[ \t]++)++")
_COLUMN = re.compile(r"[ \t]{2,}+|\t")
_ONE_BREAK = re.compile(r"[ \t]*+\r?\n[ \t]*+")
_SENTENCE_ENDS = ".!?:;…"
_SHORTEST_WRAPPED_LINE = 40


class Gap(NamedTuple):
    start: int
    end: int
    wrap: bool = False
    """Whether it only wraps a sentence that is too long for one line."""


def find_gaps(text: str) -> Iterator[Gap]:
    """In order: line breaks with the indents and list markers around them, and the spaces between columns."""
    end, may_wrap = 0, False
    is_one_line = _LINE.fullmatch(text.strip()) is not None
    for match in _LINE.finditer(text):
        if not (line := match[0].strip()):
            continue
        start = match.end() - len(match[0].lstrip())
        if marker := _MARKER.match(line):
            line, start = line[marker.end() :], start + marker.end()
        # Two spaces in a lone sentence are a slip of the finger.
        columns = [gap for gap in _COLUMN.finditer(line) if gap[0] != "  " or not is_one_line]
        is_table = any(line[gap.start() - 1] not in _SENTENCE_ENDS for gap in columns)
        if start > end:
            goes_on = line[0].islower() or line[0] in "`%{(" or text[end - 1] == ","
            yield Gap(
                end, start, may_wrap and goes_on and not is_table and bool(_ONE_BREAK.fullmatch(text, end, start))
            )
        yield from (Gap(start + gap.start(), start + gap.end()) for gap in columns)
        end = start + len(line)
        may_wrap = len(line) >= _SHORTEST_WRAPPED_LINE and line[-1] not in _SENTENCE_ENDS and not is_table
    if end < len(text):
        yield Gap(end, len(text))


def one_line(text: str) -> str:
    """The text with one space for each run of spaces, tabs and line breaks. No-break spaces stay."""
    return re.sub(rf"[ \t{_BREAKS}]+", " ", text)
