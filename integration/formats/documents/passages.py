"""A stretch of tokens as one source, with codes such as <g1> and <x2/> for its markup, and back again."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby, pairwise

from ..records import Unit
from ..rendering import WRONG_TAGS
from .tokens import Token, fold_spaces, pair_up

CODE = re.compile(r"(</?g\d+>|<x\d+/>)")
LONGEST_DESCRIPTION = 80


def passages(tokens: Iterable[Token]) -> Iterator["Passage"]:
    """Each stretch between frames, whether or not it has words."""
    for is_frame, group in groupby(tokens, lambda token: token.kind == "frame"):
        if not is_frame:
            pair_up(stretch := list(group))
            yield from map(Passage, _apart(stretch))


def _apart(tokens: list[Token]) -> list[list[Token]]:
    """Links with no word between them, as in a menu, are not one sentence."""
    first, last = _edges(tokens)
    ends, link = [], None
    for index, token in enumerate(tokens[first:last], first):
        if link is None and token.kind == "open" and token.name == "a":
            link = token
        elif link is None and (token.kind == "alone" or (token.kind == "text" and has_letters(token.text))):
            return [tokens]
        elif link and token is link.partner:
            ends.append((link, index + 1))
            link = None
    if len(ends) < 2:
        return [tokens]
    starts = {token: index for index, token in enumerate(tokens)}
    cuts = [0, *(cut for link, end in ends for cut in (starts[link], end)), len(tokens)]
    parts = [tokens[start:end] for start, end in pairwise(cuts) if start < end]
    for part in parts:
        for token in part:
            token.partner = None
        pair_up(part)
    return parts


def _edges(tokens: Sequence[Token]) -> tuple[int, int]:
    """Where the source starts and ends. A translator need not see markup that stands around all of it."""
    first, last = 0, len(tokens)
    while first < last:
        if tokens[first].is_blank:
            first += 1
        elif tokens[last - 1].is_blank:
            last -= 1
        elif tokens[first].partner is tokens[last - 1]:
            first, last = first + 1, last - 1
        else:
            break
    return first, last


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


class Passage:
    def __init__(self, tokens: list[Token]) -> None:
        """The tokens have been through `pair_up`."""
        first, last = _edges(tokens)
        self.tokens, self.before, self.inside, self.after = tokens, tokens[:first], tokens[first:last], tokens[last:]
        self.words = "".join(token.text for token in self.inside if token.kind == "text")
        self.codes: dict[str, Token] = {}
        self.pieces = self._pieces()
        """What stands in the source for each token of `inside`."""
        self.source = fold_spaces("".join(self.pieces))

    def unit(self, *notes: str, source: str | None = None, row: int = 0) -> Unit:
        """`source` is one of its sentences, if they are units of their own."""
        source = source or self.source
        described = (
            f"{code} is {fold_spaces(self.codes[code].text)[:LONGEST_DESCRIPTION]}"
            for code in CODE.findall(source)
            if code in self.codes and self.codes[code].text
        )
        return Unit(source, note="; ".join(filter(None, [*notes, *described])) or None, row=row)

    def check(self, translation: str, source: str | None = None) -> str | None:
        wanted = {code for code in CODE.findall(source or self.source) if code in self.codes}
        is_whole = wanted.issubset(CODE.findall(translation))
        return None if is_whole and self.mended(translation, source) == fold_spaces(translation) else WRONG_TAGS

    def mended(self, translation: str, source: str | None = None) -> str:
        """The translation on one line, with each of the source's codes at most once, and its pairs nested.

        A missing code is added at the end, and so is a missing link with its words. Only emphasis can be lost.
        """
        source = source or self.source
        missing = {code[0]: code for code in CODE.finditer(source) if code[0] in self.codes}
        parts, opened = [], []
        for piece in CODE.split(fold_spaces(translation)):
            if piece not in self.codes:
                parts.append(piece)
            elif opened and piece == opened[-1]:
                parts.append(opened.pop())
            elif self.codes[piece].kind != "close" and missing.pop(piece, None):
                parts.append(piece)
                opened += [closing(piece)] if self.codes[piece].kind == "open" else []
        parts += reversed(opened)
        for code, place in missing.items():
            token = self.codes[code]
            if token.kind == "open" and token.name in ("a", "img"):
                words = CODE.sub("", source[place.end() : missing[closing(code)].start()])
                parts.append(f" {code}{words}{closing(code)}")
            elif token.partner is None:
                parts.append(f" {code}" if token.kind == "alone" else code)
        return "".join(parts)

    def parts(self, mended: str) -> list[str | Token]:
        """A translation as its texts, which are still to be escaped, and the tokens between them."""
        parts: list[str | Token] = []
        for is_code, group in groupby(filter(None, CODE.split(mended)), self.codes.__contains__):
            pieces = list(group)
            parts += map(self.codes.__getitem__, pieces) if is_code else ["".join(pieces)]
        return parts

    def _pieces(self) -> list[str]:
        typed = {code.strip("</gx>") for code in CODE.findall(self.words)}
        numbers = (number for number in map(str, count(1)) if number not in typed)
        pieces: dict[Token, str] = {}
        for token in self.inside:
            if token.kind == "text":
                pieces[token] = token.text
                continue
            if token.kind == "close" and token.partner:
                pieces[token] = closing(pieces[token.partner])
            else:
                pieces[token] = f"<g{next(numbers)}>" if token.kind == "open" else f"<x{next(numbers)}/>"
            self.codes[pieces[token]] = token
        return list(pieces.values())


def closing(code: str) -> str:
    return f"</{code[1:]}"
