"""A part of a text that is not language, and must come through translation as it is."""

from collections.abc import Iterable
from itertools import islice
from typing import Literal, NamedTuple

Kind = Literal[
    "printf", "numbered", "brace", "icu", "tag", "entity", "escape", "span", "link", "address", "pattern", "literal"
]
Role = Literal["alone", "open", "between", "close"]
"""Tags, links and ICU messages open and close. The syntax that starts a branch of an ICU message stands between."""

_MOST_SEARCHED = 200


class Code(NamedTuple):
    kind: Kind
    text: str
    start: int
    end: int
    key: str
    """What a person's translation must have too. It is empty for what may differ between languages."""
    role: Role = "alone"
    name: str = ""
    """What an opening code shares with the code that closes it."""


def between(text: str, codes: Iterable[Code]) -> list[str]:
    """The stretches of the text before, between and after its codes, which come in order and may overlap."""
    stretches, position = [], 0
    for code in codes:
        stretches.append(text[position : code.start])
        position = max(position, code.end)
    return [*stretches, text[position:]]


def found_in(text: str, pieces: Iterable[str]) -> set[str]:
    """The pieces that the text holds. Each search reads the whole text, so only the first 200 different ones count."""
    return {piece for piece in islice(dict.fromkeys(pieces), _MOST_SEARCHED) if piece in text}
