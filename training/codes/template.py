"""Splits a source into the passages that a model translates and the frame that stays as it is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from heapq import merge

from .code import Code
from .layout import Gap, find_gaps
from .passage import Part, Passage, Slot
from .protected import protected_codes
from .slots import Item, Wrap, parts_of, slot_of

_BLOCK_TAG = re.compile(r"(?i)p|div|br|hr|li|[uod]l|d[td]|h[1-6]|t[dhr]|table|t(?:head|body)|blockquote|html|body")
_PREFIX = re.compile(r"(?<![A-Za-z\d])[A-Za-z\d]++\Z")
_SUFFIX = re.compile(r"[A-Za-z\d][a-z\d]?(?![A-Za-z\d])")
_EDGE_SPACES = re.compile(r"(?s)(\s*+)(.*\S)?(\s*)")


@dataclass(frozen=True)
class Template:
    source: str
    codes: list[Code]
    parts: list[Part]
    passages: list[Passage]
    """A branch of an ICU message comes before the passage that holds the message."""


@dataclass
class _Level:
    """The whole text, or an ICU message that is being read."""

    parts: list[Part] = field(default_factory=list)
    line: list[Item] = field(default_factory=list)

    def end_line(self, frame: str, passages: list[Passage]) -> None:
        self.parts += [*parts_of(self.line, passages), frame]
        self.line = []


def template_of(source: str, patterns: Sequence[str] = ()) -> Template:
    codes = protected_codes(source, patterns)
    messages_close = _messages_close(codes)
    passages: list[Passage] = []
    levels, position = [_Level()], 0
    for cut in _cuts(source, _with_affixes(source, codes)):
        level, text = levels[-1], source[cut.start : cut.end]
        level.line += _words(source[position : cut.start])
        position = cut.end
        if isinstance(cut, Gap) and cut.wrap:
            level.line.append(Wrap(text))
        elif isinstance(cut, Gap) or (cut.kind == "tag" and _BLOCK_TAG.fullmatch(cut.name)):
            level.end_line(text, passages)
        elif cut.kind != "icu" or cut.role == "alone":
            level.line.append(slot_of(cut, text))
        elif cut.role == "open" and messages_close:
            levels.append(_Level([text]))
        else:
            level.end_line(text, passages)
            if cut.role == "close" and messages_close:
                levels.pop()
                levels[-1].line.append(Slot(tuple(level.parts), (f"{level.parts[0]} …}}",), "icu", ordered=True))
    levels[0].line += _words(source[position:])
    levels[0].end_line("", passages)
    return Template(source, codes, levels[0].parts, passages)


def _with_affixes(source: str, codes: list[Code]) -> list[Code]:
    """The few letters that touch a field, as in 0x%x and %dpx, are not words: they go with it."""
    widened: list[Code] = []
    for code, limit in zip(codes, [*(code.start for code in codes), len(source)][1:], strict=True):
        if code.kind in ("printf", "numbered", "brace") or code.text == "%%":
            before = _PREFIX.search(source, max(code.start - 3, widened[-1].end if widened else 0), code.start)
            after = _SUFFIX.match(source, code.end, limit)
            start, end = before.start() if before else code.start, after.end() if after else code.end
            code = code._replace(start=start, end=end)
        widened.append(code)
    return widened


def _cuts(source: str, codes: list[Code]) -> Iterator[Code | Gap]:
    """The codes, and the parts of the gaps that lie outside them, in order."""
    gaps, next_code = [], 0
    for gap in find_gaps(source):
        start = gap.start
        while next_code < len(codes) and codes[next_code].start < gap.end:
            code = codes[next_code]
            if code.start > start:
                gaps.append(Gap(start, code.start))
            start = max(start, code.end)
            if code.end > gap.end:
                break
            next_code += 1
        if start < gap.end:
            gaps.append(Gap(start, gap.end, gap.wrap and start == gap.start))
    return merge(codes, gaps, key=lambda cut: cut.start)


def _words(text: str) -> list[str]:
    """The spaces at either end are items of their own, so that they can be left out of a passage."""
    match = _EDGE_SPACES.fullmatch(text)
    return [piece for piece in match.groups() if piece] if match else []


def _messages_close(codes: list[Code]) -> bool:
    depth = 0
    for code in codes:
        if code.kind == "icu" and code.role != "alone":
            if not depth and code.role != "open":
                return False
            depth += (code.role == "open") - (code.role == "close")
    return not depth
