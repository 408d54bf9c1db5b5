"""A stretch of a source that the model translates in one go, with a stand-in in place of each code."""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import regex

from ..decoding.hints import Hints
from .code import Kind, Role

STAND_IN = "X"
"""The codes of a passage are shown as X1, X2 and so on, which models copy as they copy names."""
TOP = -1

Part = str | int
"""Text that stays as it is, or the index of the passage whose translation goes there."""
Marked = list[str | int]
"""Words and the indices of slots by turns, with words (which may be empty) at both ends."""

_MARKS = ".,:;!?…。，：；！？"
_WRITTEN = re.compile(r"[XＸ](\d{1,9})|(?<![^\W\d])[xXХΧ] ?(\d{1,9})")
_SPACED_SCRIPT = regex.compile(r"(?V1)[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Line_Break=SA}ー]]")


@dataclass(frozen=True)
class Slot:
    """What one stand-in stands for: a code, or several that belong together."""

    parts: tuple[Part, ...]
    codes: tuple[str, ...]
    kind: Kind
    role: Role = "alone"
    name: str = ""
    ordered: bool = False
    """Whether it must keep its place among the other ordered slots, as %s must."""
    parent: int = TOP
    """The slot that opens the pair that this one stands in, or that this one closes."""

    @property
    def text(self) -> str:
        return "".join(part for part in self.parts if isinstance(part, str))


@dataclass(frozen=True)
class Passage:
    marked: Marked
    slots: list[Slot]
    wraps: list[tuple[float, str]]
    """The line breaks inside its sentences, each with the share of the passage that comes before it."""
    hints: Hints = field(default_factory=Hints)
    """Those of the whole source."""

    @cached_property
    def words(self) -> str:
        return " ".join(piece for piece in self.marked if isinstance(piece, str))

    @cached_property
    def raw(self) -> str:
        return "".join(piece if isinstance(piece, str) else self.slots[piece].text for piece in self.marked)

    @cached_property
    def masked(self) -> str:
        return self.write(self.marked)

    def write(self, marked: Marked) -> str:
        """The text with stand-ins, each set apart from the words that it touches."""
        marked = list(marked)
        for place in range(1, len(marked), 2):
            # A model stops at a full stop, and would drop a closing stand-in that came after it.
            if self._has_role(marked[place], "close"):
                words = str(marked[place - 1]).rstrip(_MARKS)
                marked[place + 1] = f"{str(marked[place - 1])[len(words) :]}{marked[place + 1]}"
                marked[place - 1] = words
        pieces = [piece for piece in marked if piece != ""]
        texts = [piece if isinstance(piece, str) else f"{STAND_IN}{piece + 1}" for piece in pieces]
        written = texts[:1]
        for (left, right), (before, after) in zip(pairwise(pieces), pairwise(texts), strict=True):
            inside = self._has_role(left, "open") or self._has_role(right, "close")
            touching = is_word_letter(before[-1]) and is_word_letter(after[0])
            apart = touching or (inside and not before[-1].isspace() and not after[0].isspace())
            written += [" " * apart, after]
        return "".join(written)

    def read(self, output: str) -> Marked:
        """An output cut at its stand-ins, misspelled ones included. An invented one has an index past the slots."""
        marked: Marked = []
        position = 0
        for match in _WRITTEN.finditer(output):
            index = int(match[1] or match[2]) - 1
            if match[1] or (0 <= index < len(self.slots) and match[0].lower() not in self.words.lower()):
                marked += [output[position : match.start()], index if index >= 0 else len(self.slots)]
                position = match.end()
        marked.append(output[position:])
        for place in reversed(range(1, len(marked), 2)):
            if marked[place] in self._closing_after_marks:
                words = str(marked[place + 1]).lstrip(_MARKS)
                marks = str(marked[place + 1]).removesuffix(words)
                marked[place - 1 : place + 2] = [str(marked[place - 1]).rstrip() + marks, marked[place], words]
        return marked

    def read_raw(self, text: str) -> Marked:
        """A translation that has the codes themselves, cut at them. Equal codes are taken in order."""
        waiting: dict[str, deque[int]] = {}
        for index, slot in enumerate(self.slots):
            waiting.setdefault(slot.text, deque()).append(index)
        if not waiting:
            return [text]
        pieces = re.split(f"({'|'.join(map(re.escape, sorted(waiting, key=len, reverse=True)))})", text)
        return [
            piece if place % 2 == 0 else waiting[piece].popleft() if waiting[piece] else len(self.slots)
            for place, piece in enumerate(pieces)
        ]

    @cached_property
    def _closing_after_marks(self) -> set[int]:
        """The closing slots that `write` moves in front of the punctuation before them."""
        moved: set[int] = set()
        for index, slot in enumerate(self.slots):
            before = str(self.marked[2 * index])
            if slot.role == "close" and (before[-1] in _MARKS if before else index - 1 in moved):
                moved.add(index)
        return moved

    def _has_role(self, piece: str | int, role: Role) -> bool:
        return isinstance(piece, int) and self.slots[piece].role == role


def is_word_letter(character: str) -> bool:
    """Whether it is a letter or digit of a script that puts spaces between its words and a name."""
    return bool(_SPACED_SCRIPT.match(character))


def has_words(pieces: Sequence[object]) -> bool:
    return any(isinstance(piece, str) and any(map(str.isalpha, piece)) for piece in pieces)
