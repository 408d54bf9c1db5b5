"""A document as a flat list of text and markup."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from .. import limits
from ..errors import FormatError

Kind = Literal["text", "open", "close", "alone", "marker", "frame"]
SPACE = " \t\n\f"
_SPACES = re.compile(f"[{SPACE}\r]+")


@dataclass(slots=True, eq=False)
class Token:
    kind: Kind
    """`alone` is a part of its sentence, as inline code is. A `marker`, such as a comment or an icon, is not.

    A `frame` ends a passage.
    """
    start: int
    end: int
    text: str = ""
    """The characters of a text. For markup, what it is, in words for the translator."""
    name: str = ""
    """An `open` and a `close` of one name make a pair. The names are HTML's, so a link is `a`."""
    markup: str | None = None
    """What to write beside a translation, where the original's own markup would not do."""
    attributes: Sequence["Token"] = ()
    """The texts within the markup, such as a picture's description."""
    partner: "Token | None" = None

    @property
    def is_blank(self) -> bool:
        return self.kind == "marker" or (self.kind == "text" and not self.text.strip())


def text_tokens(text: str, start: int, end: int, decode: Callable[[str], str] = str) -> Iterator[Token]:
    """The spaces at either end are tokens of their own, so that a delivery can leave them as they are."""
    raw = text[start:end]
    first = end - len(raw.lstrip(SPACE))
    last = max(first, start + len(raw.rstrip(SPACE)))
    for left, right in ((start, first), (first, last), (last, end)):
        if left < right:
            yield Token("text", left, right, decode(text[left:right]))


def fold_spaces(text: str) -> str:
    return _SPACES.sub(" ", text)


def pair_up(tokens: Sequence[Token]) -> None:
    """Give each `open` and `close` its partner. One that has none, or nothing inside, becomes a marker."""
    opened: list[tuple[Token, int]] = []
    shown = 0
    for token in tokens:
        if token.kind == "open":
            opened.append((token, shown))
        elif token.kind == "close" and opened and opened[-1][0].name == token.name:
            first, shown_before = opened.pop()
            if shown > shown_before:
                first.partner, token.partner = token, first
        elif token.kind != "close":
            shown += not token.is_blank
    for token in tokens:
        if token.kind in ("open", "close") and token.partner is None:
            token.kind = "marker"


def too_deep(row: int) -> FormatError:
    return FormatError(f"its markup is nested over {limits.MAX_DEPTH} deep. Check that it is the right file.", row)
