"""A text as its wording, the numbers and codes within that, and its final punctuation."""

import re
from functools import lru_cache
from typing import NamedTuple

from ....training.codes.code import Code, between
from ....training.codes.finding import find_codes
from ....training.codes.markup import find_markup
from ...text import normalize

NUMBER, CODE = "\0", "\1"
ENDINGS = ".…:;,!?。：；，！？।۔؛،؟ \u00a0\u202f"
# Digits that touch a Latin letter are part of a name or an ordinal, as in MP3 and 2nd.
_NUMBER = re.compile(r"(?<![\dA-Za-z_])(?<!\d[.,:])\d++(?:[.,:]\d++)*+(?![A-Za-z_])")


class Outline(NamedTuple):
    wording: str
    """With NUMBER or CODE in the place of each value."""
    values: tuple[Code, ...]
    ending: str

    @property
    def shape(self) -> str:
        return self.wording.lower()


def shape(source: str) -> str:
    """The same for sources that differ only in case, final punctuation, numbers or codes."""
    found = outline(source).shape
    return found if any(map(str.isalpha, found)) else source


@lru_cache(maxsize=4096)
def outline(text: str) -> Outline:
    values = values_of(text)
    *stretches, last = between(text, values)
    marks = [NUMBER if value.kind == "literal" else CODE for value in values]
    body = last.rstrip(ENDINGS)
    wording = "".join(stretch + mark for stretch, mark in zip(stretches, marks, strict=True)) + body
    return Outline(normalize(wording), tuple(values), last[len(body) :].strip())


def values_of(text: str) -> list[Code]:
    """Its codes and its numbers, in order and apart. A number has the kind `literal`."""
    numbers = [Code("literal", match[0], *match.span(), match[0]) for match in _NUMBER.finditer(text)]
    found: list[Code] = []
    for value in sorted([*find_markup(text), *find_codes(text), *numbers], key=lambda value: (value.start, -value.end)):
        if not found or value.start >= found[-1].end:
            found.append(value)
    return found
