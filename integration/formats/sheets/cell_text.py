"""Text in an XLSX cell, where `_x000B_` spells a character that XML cannot hold."""

import re

from ..errors import FormatError

LONGEST_CELL = 32_767
NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}[_\x00-\x1f\ufffe\uffff])")
# NUL and halves of surrogate pairs are no text, so their escapes stay as they are.
ESCAPE = re.compile(r"_x(?!0000|[Dd][89A-Fa-f])([0-9A-Fa-f]{4})_")


def escaped(text: str, row: int) -> str:
    text = NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if len(text) > LONGEST_CELL:
        raise FormatError(f"an XLSX cell holds at most {LONGEST_CELL:,} characters. Use .csv instead.", row, "row")
    return text


def unescaped(text: str) -> str:
    return ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text
