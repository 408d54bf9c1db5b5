"""Text in an XLSX cell, where `_x000B_` spells a character that XML cannot hold."""

import re
from itertools import pairwise

from ..errors import FormatError

LONGEST_CELL = 32_767
_LONGEST_ESCAPE = len("_x000B_")
NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}[_\x00-\x1f\ufffe\uffff])")
# NUL and halves of surrogate pairs are no text, so their escapes stay as they are.
ESCAPE = re.compile(r"_x(?!0000|[Dd][89A-Fa-f])([0-9A-Fa-f]{4})_")


def escaped(text: str, row: int) -> str:
    text = NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if len(text) > LONGEST_CELL:
        raise FormatError(f"an XLSX cell holds at most {LONGEST_CELL:,} characters. Use .csv instead.", row, "row")
    return text


def in_cells(text: str) -> list[str]:
    """The text in parts that each fit a cell. Excel counts in UTF-16, and a character's escape counts in full."""
    if len(text) * _LONGEST_ESCAPE <= LONGEST_CELL:
        return [text]
    escapes, starts, size = {match.start() for match in NEEDS_ESCAPE.finditer(text)}, [0], 0
    for at, character in enumerate(text):
        cost = _LONGEST_ESCAPE if at in escapes else 1 + (character > "\uffff")
        if (size := size + cost) > LONGEST_CELL:
            starts.append(at)
            size = cost
    return [text[start:end] for start, end in pairwise([*starts, len(text)])]


def continued(heading: str, part: int) -> str:
    """The heading of the column that holds a long text's part, counted from 1."""
    return heading if part == 1 else f"{heading} (part {part})"


def unescaped(text: str) -> str:
    return ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text
