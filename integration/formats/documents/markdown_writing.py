"""Write a translation as Markdown in which its own signs stay text."""

import re
from collections.abc import Iterator
from typing import Any

from ..xml_files import storable
from .html_tokens import TEMPLATE_START
from .markdown_parser import MATH, PARSER
from .marked_up import Markup
from .passages import Passage
from .tokens import Token

EMPHASIS = {"em": "em", "strong": "strong", "s": "del"}
# An underscore inside a word, and a sign before a space, have no meaning.
SIGN = re.compile(
    r"(?P<address>\b(?:https?://|www\.)[^\s<>|]*[\w/])"
    r"|[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;|$)|<(?! )|\{(?=\.)|(?<!\S):(?=::)|(?<!\S)#(?=#*$)"
)
ENTITIES = {"&": "&amp;", "<": "&lt;"}
BLOCK_START = re.compile(r"\A( *\d{1,9}(?=[.)](?: |$))| *(?=[#>+=-]|[:~] |!!!|\?\?\?))")


def as_markdown(
    passage: Passage, parts: list[str | Token], markup: Markup, starts_line: bool, references: dict[str, Any]
) -> str:
    """Emphasis that Markdown would not see, such as one that ends in a space or a sign, is written as HTML."""
    parts = [*passage.before, *parts, *passage.after]
    texts = dict(_escaped_texts(parts, passage, starts_line))

    def joined(markup: Markup) -> str:
        return "".join(texts[at] if isinstance(part, str) else markup(part) for at, part in enumerate(parts))

    def as_tag(token: Token) -> str:
        return f"<{'/' * (token.kind == 'close')}{EMPHASIS[token.name]}>" if _is_emphasis(token) else markup(token)

    text = joined(markup)
    wanted = [(part.name, part.kind) for part in parts if isinstance(part, Token) and _is_emphasis(part)]
    return (
        text
        if not wanted or _emphasis_in(PARSER.inline.parse(text, PARSER, references, [])) == wanted
        else joined(as_tag)
    )


def _is_emphasis(token: Token) -> bool:
    return token.name in EMPHASIS and token.markup is not None and token.partner is not None


def _emphasis_in(parsed: list[Any]) -> list[tuple[str, str]]:
    found = []
    for each in parsed:
        found += [(each.tag, "open" if each.nesting > 0 else "close")] if each.tag in EMPHASIS else []
        found += _emphasis_in(each.children or [])
    return found


def _escaped_texts(parts: list[str | Token], passage: Passage, starts_line: bool) -> Iterator[tuple[int, str]]:
    whole = "".join(part for part in parts if isinstance(part, str))
    # These two mean something only in pairs.
    harmless = "~" * (whole.count("~") < 2) + "$" * (not re.search(MATH, whole))

    def escape(sign: re.Match[str]) -> str:
        if sign["address"] and sign[0] in passage.words:
            return sign[0]  # GitHub makes it a link, and would take a backslash for a part of it.
        if sign["address"]:
            return sign[0][0] + SIGN.sub(escape, sign[0][1:])
        return sign[0] if sign[0] in harmless else ENTITIES.get(sign[0], "\\" + sign[0])

    for at, part in enumerate(parts):
        if isinstance(part, Token):
            starts_line = part.name == "br" or (starts_line and part.kind == "text")
            continue
        text = TEMPLATE_START.sub("&#123;", SIGN.sub(escape, storable(part)))
        following = parts[at + 1] if at + 1 < len(parts) else None
        if text.endswith("!") and isinstance(following, Token) and following.markup == "[":
            text = text[:-1] + "\\!"
        yield at, BLOCK_START.sub(r"\1\\", text) if starts_line else text
        starts_line = starts_line and not text.strip()
