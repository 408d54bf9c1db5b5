"""Find the cues of an SRT or WebVTT file.

pysubs2 does not say where a cue stands, and it drops WebVTT's settings, names, styles and notes.
"""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from ..errors import FormatError
from ..text_document import TextDocument

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[,.](\d{1,3}))?"
TIMING = re.compile(rf"^[ \t\ufeff]*+{_TIME}[ \t]*+-->[ \t]*+{_TIME}(?:[ \t].*)?$", re.MULTILINE)
# Players skip a cue whose timing they cannot read, or show it as a part of the cue before.
LIKE_A_TIMING = re.compile(r"^[ \t]*+\d++:\d++:.*?(?:[-–—] ?>|→)|^[ \t]*+[\d:,.]++[ \t]*+-->", re.MULTILINE)
LONE_NUMBER = re.compile(r"\n[ \t]*+\n[ \t]*+\d++[ \t]*+$", re.MULTILINE)
VTT_SIGNATURE = re.compile(r"WEBVTT(?:\s|\Z)")
VTT_BLOCK = re.compile(r"(?:.++\n?)++")
NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|\Z)")
BROKEN_TIMING = "the cue's timing is missing or broken. Write it as 00:00:01{0}000 --> 00:00:04{0}000."


class Cue(NamedTuple):
    start: int
    end: int
    """The place of its text in the file."""
    shown: float
    hidden: float
    """In seconds."""


def srt_cues(document: TextDocument) -> Iterator[Cue]:
    """A cue runs to the next one, since people leave out its number or the blank line after it, or put one in it."""
    text = document.text
    for timing, following in pairwise(chain([None], TIMING.finditer(text), [None])):
        start, end = timing.end() if timing else 0, following.start() if following else len(text)
        rest, _, last = text[start:end].removesuffix("\n").rpartition("\n")
        if following and last.strip(" \t\ufeff").isdigit():
            end = start + len(rest)
        found = LIKE_A_TIMING.search(text, start, end) or LONE_NUMBER.search(text, start, end)
        if found or (timing is None and (found := re.compile(r"[^\s\d]").search(text, start, end))):
            raise FormatError(BROKEN_TIMING.format(","), document.row_at(found.end() - 1))
        if timing:
            yield _cue(timing, end)


def vtt_cues(document: TextDocument) -> Iterator[Cue]:
    text = document.text
    if not VTT_SIGNATURE.match(text):
        raise FormatError("it does not start with WEBVTT. Add that line, or end its name in .srt if it is SRT.", 1)
    for block in VTT_BLOCK.finditer(text):
        arrows = [line for line in re.compile(".+").finditer(text, *block.span()) if "-->" in line[0]]
        if not arrows and block[0].strip() and not NOT_A_CUE.match(block[0]):
            if found := re.compile(r"^\d++:\d\d", re.MULTILINE).search(text, *block.span()):
                raise FormatError(BROKEN_TIMING.format("."), document.row_at(found.start()))
            document.left_out(document.row_at(block.start()), "text outside a cue")
        for line, following in pairwise([*arrows, None]):
            assert line
            if not (timing := TIMING.match(text, line.start())):
                raise FormatError(BROKEN_TIMING.format("."), document.row_at(line.start()))
            end = following.start() if following else block.end()
            # A line of spaces does not end a block, but people take it for the blank line before a cue's name.
            gap = re.compile(r"\n[ \t]++\n.*\n\Z").search(text, timing.end(), end) if following else None
            yield _cue(timing, gap.start() if gap else end)


def _cue(timing: re.Match[str], end: int) -> Cue:
    return Cue(timing.end(), end, _seconds(*timing.groups("0")[:4]), _seconds(*timing.groups("0")[4:]))


def _seconds(hours: str, minutes: str, seconds: str, thousandths: str) -> float:
    return 3600 * int(hours) + 60 * int(minutes) + int(seconds) + int(thousandths) / 1000
