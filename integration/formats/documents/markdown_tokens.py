"""Markdown as tokens, each at its place in the file."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, pairwise
from typing import Any

from markdown_it.token import Token as Parsed

from .. import limits
from ..errors import FormatError
from ..text_document import TextDocument
from .html_tokens import DESCRIPTIONS, INLINE, Tokenizer, with_kept_joined
from .markdown_parser import PARSER
from .tokens import Token, fold_spaces, text_tokens, too_deep

FRONT_MATTER = re.compile(
    r"---[ \t]*\n(?!\s*\n)(?:.*\n)*?(?:---|\.\.\.)[ \t]*$|\+\+\+[ \t]*\n(?:.*\n)*?\+\+\+[ \t]*$", re.M
)
LINE_BREAK = re.compile(r" *\\?\n[ \t]*")
TITLED_ADMONITION = re.compile(r"(?<!\S):::++ ?\w++(?:\[| ++\w)")
BRACKET = re.compile(r"\\.|`++[^`]*+`++|([\[\]])")
MOST_OPEN_BRACKETS = 20
NOT_READ = {"tab_open": "the title of a tab", "directive": "an instruction to the site's generator"}


class Reader:
    def __init__(self, document: TextDocument) -> None:
        self._document, self._text = document, document.text
        self._html = Tokenizer(document.row_at, document.left_out)
        self._html_edges: list[int] = []
        self.references: dict[str, Any] = {}
        """The links that the file defines, as the parser keeps them."""
        self.headings: list[tuple[int, str]] = []
        """Where each heading's text starts, and that text without its markup."""

    def is_in_html(self, position: int) -> bool:
        """Whether it lies in a block of HTML, where Markdown has no meaning."""
        return bisect_right(self._html_edges, position) % 2 == 1

    def tokens(self) -> Iterator[Token]:
        position = 0
        for before, block in pairwise([Parsed("", "", 0), *self._blocks()]):
            first = block.map[0] if block.map else 0
            if block.level > limits.MAX_DEPTH:
                raise too_deep(first + 1)
            if block.type == "tr_open":
                position = self._document.line_starts[first]
            elif block.type in NOT_READ:
                self._document.left_out(first + 1, NOT_READ[block.type])
            elif block.type == "html_block":
                text, start = self._located(block)
                self._html_edges += [start, start + len(text)]
                yield from self._html.tokens(text, start)
            elif block.type == "inline" and before.type == "admonition_title_open":
                self._document.left_out(first + 1, "the title of an admonition")
            elif block.type == "inline" and block.content:
                if before.type in ("th_open", "td_open"):
                    text, start = self._cell(block.content, position)
                    position = start + len(text)
                else:
                    text, start = self._located(block, before.markup if before.type == "heading_open" else "")
                tokens = self._inline(text, start)
                if before.type == "heading_open":
                    shown = (each.text.strip("`") for each in tokens if each.kind in ("text", "alone"))
                    self.headings.append((start, "".join(shown)))
                yield from tokens
            yield Token("frame", 0, 0)

    def _blocks(self) -> list[Parsed]:
        text, blocks = self._text, []
        if front := FRONT_MATTER.match(text):
            self._document.left_out(1, "front matter")
            text = "\n" * front[0].count("\n") + text[front.end() :]
        PARSER.block.parse(text, PARSER, self.references, blocks)
        return blocks

    def _located(self, block: Parsed, heading_mark: str = "") -> tuple[str, int]:
        """The block's text as long as it is in the file, with spaces for the marks of the quotes around it."""
        lines, parts, start, position = self._document.line_starts, [], -1, 0
        for row, line in enumerate(block.content.split("\n"), block.map[0] if block.map else 0):
            if line := line.strip(" \t"):
                end = lines[row + 1] if row + 1 < len(lines) else len(self._text)
                if heading_mark.startswith("#"):
                    found = self._text.find(line, self._text.find(heading_mark, lines[row]) + len(heading_mark))
                else:
                    found = self._text.rfind(line, lines[row], end)
                start, position = (found, found) if start < 0 else (start, position)
                parts += [re.sub(r"\S", " ", self._text[position:found]), line]
                position = found + len(line)
        return "".join(parts), start

    def _cell(self, content: str, position: int) -> tuple[str, int]:
        text = content.replace("|", "\\|")
        return text, self._text.find(text, position)

    def _inline(self, text: str, start: int) -> list[Token]:
        """HTML that a paragraph leaves open ends with it, as it may be a mere word such as <name>."""
        if _most_open_brackets(text) > MOST_OPEN_BRACKETS:  # The parser would search for the end of each.
            cause = f"over {MOST_OPEN_BRACKETS} square brackets are open at once. Close them, or write each as \\[."
            raise FormatError(cause, self._document.row_at(start))
        for found in TITLED_ADMONITION.finditer(text):
            self._document.left_out(self._document.row_at(start + found.start()), "the title of an admonition")
        parsed = PARSER.inline.parse(text, PARSER, self.references, [])
        walk, outer = _Walk(text, start, self._html), list(self._html.open)
        tokens = list(with_kept_joined(walk.tokens(parsed), text, start))
        self._html.open[:] = [each for each, old in zip(self._html.open, outer, strict=False) if each is old]
        if walk.deepest > limits.MAX_DEPTH:
            raise too_deep(self._document.row_at(start))
        return tokens


class _Walk:
    """Steps through a paragraph's text beside the parser's tokens, to find where each one stands."""

    def __init__(self, text: str, shift: int, html: Tokenizer) -> None:
        self._text, self._shift, self._html = text, shift, html
        self._position = self.deepest = 0
        self._opened: list[int] = []

    def tokens(self, parsed: Sequence[Parsed]) -> Iterator[tuple[Token, bool]]:
        """Each token, and whether it lies within an HTML element that is kept."""
        remaining = iter(parsed)
        for each in remaining:
            if each.type == "html_inline":
                start, self._position = self._position, self._position + len(each.content)
                for token, is_inside in self._html.unjoined(each.content, self._shift + start):
                    yield self._unless_in_pair(token) if token.name not in INLINE else token, is_inside
            elif each.type == "image":
                yield self._open("img", 2), self._html.is_in_kept
                if self.deepest <= limits.MAX_DEPTH:
                    yield from self.tokens(each.children or [])
                yield self._close_link("img", each), self._html.is_in_kept
            elif each.markup == "autolink":
                *_, end = islice(remaining, 2)
                yield self._next(Token("alone", 0, end.meta["length"])), self._html.is_in_kept
            else:
                yield from ((token, self._html.is_in_kept) for token in self._plain(each))

    def _plain(self, parsed: Parsed) -> list[Token]:
        if parsed.type == "text":
            return [self._next(Token("text", 0, len(each.text), each.text)) for each in _split(parsed.content)]
        if parsed.type == "text_special":
            return [self._next(Token("text", 0, len(parsed.markup), parsed.content))]
        if parsed.type in ("softbreak", "hardbreak"):
            length = len(found[0]) if (found := LINE_BREAK.match(self._text, self._position)) else 1
            if parsed.type == "softbreak":
                return [self._next(Token("text", 0, length, " "))]
            return [self._unless_in_pair(self._next(Token("frame", 0, length, name="br")))]
        if parsed.type == "link_close":
            return [self._close_link("a", parsed)]
        if parsed.nesting > 0:
            return [self._open(parsed.tag, len(parsed.markup) or 1)]
        if parsed.nesting < 0:
            self._opened.pop()
            return [self._next(Token("close", 0, len(parsed.markup), name=parsed.tag, markup=parsed.markup))]
        kind: Any = parsed.info or "alone"
        return [self._unless_in_pair(self._next(Token(kind, 0, parsed.meta["length"])))]

    def _next(self, token: Token) -> Token:
        """Move a token that starts at 0 to the present position, and step over it."""
        token.start, self._position = self._shift + self._position, self._position + token.end
        token.end += token.start
        return token

    def _open(self, name: str, length: int) -> Token:
        self._opened.append(self._position)
        self.deepest = max(self.deepest, len(self._opened))
        markup = self._text[self._position : self._position + length]
        description = "the description of a picture" if name == "img" else DESCRIPTIONS.get(name, "")
        return self._next(Token("open", 0, length, description, name, markup))

    def _close_link(self, name: str, parsed: Parsed) -> Token:
        """A link such as [the guide] finds its address by its words, so beside other words it must name them."""
        start = self._opened.pop()
        end = start + parsed.meta["length"]
        token = Token("close", 0, end - self._position, name=name)
        if self._text[self._position : end] in ("]", "][]"):
            token.markup = f"][{fold_spaces(self._text[start : self._position].partition('[')[2])}]"
        return self._next(token)

    def _unless_in_pair(self, token: Token) -> Token:
        """Emphasis and links must stay in one passage, so inside them a line break is a code."""
        if token.kind == "frame" and self._opened:
            token.kind, token.text = "marker", "a line break"
        return token


def _most_open_brackets(text: str) -> int:
    steps = (1 if each == "[" else -1 for each in BRACKET.findall(text) if each)
    return max(accumulate(steps, lambda depth, step: max(0, depth + step), initial=0))


def _split(text: str) -> Iterator[Token]:
    return text_tokens(text, 0, len(text))
