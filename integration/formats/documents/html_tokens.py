"""HTML as tokens, by the tokenizing rules of the HTML standard.

lxml does not say where a token stands. Nor does html.parser for an attribute, and it reads broken pages differently
from one release of Python to the next, while stored units are matched by their position.
"""

import html
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from .. import limits
from ..errors import FormatError
from ..records import LeftOut, ignore
from ..xml_files import storable
from .passages import has_letters
from .tokens import Kind, Token, fold_spaces, text_tokens, too_deep


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


INLINE = _names(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd mark math nobr q rp rt ruby s samp "
    "small span strike strong sub sup svg time tt u var wbr"
)
NOT_PROSE = _names("code iframe kbd math noembed noframes pre samp script style svg textarea tt var xmp")
RAW_TEXT = _names("iframe noembed noframes script style textarea title xmp")
VOID = _names("area base br col embed frame hr img input link meta param source track wbr")
PICTURES = _names("img svg")
# The start tags that end an element whose own end tag may be left out.
ENDED_BY = {
    "p": _names(
        "address article aside blockquote dd details div dl dt fieldset figure footer form h1 h2 h3 h4 h5 h6 header "
        "hr li main nav ol p pre section table td th tr ul"
    ),
    "li": _names("li"),
    "option": _names("option optgroup"),
    "optgroup": _names("optgroup"),
    "tr": _names("tr tbody tfoot"),
    "a": _names("a"),
    **dict.fromkeys(("dd", "dt"), _names("dd dt")),
    **dict.fromkeys(("td", "th"), _names("td th tr tbody tfoot")),
    **dict.fromkeys(("thead", "tbody"), _names("tbody tfoot")),
}
TEXT_ATTRIBUTES = _names("alt title placeholder label aria-label aria-description")
TEXT_METADATA = _names("description og:title og:description twitter:title twitter:description")
DESCRIPTIONS = {"a": "a link", "img": "a picture", "svg": "a picture"}
DESCRIPTIONS |= dict.fromkeys(("b", "strong"), "bold") | dict.fromkeys(("i", "em"), "italic")

# What Jinja, Liquid, Hugo and their like fill in, and what they run.
TEMPLATE = r"(?P<statement>\{\{[<%][^{}]*+\}\}|\{%[^{}]*%\})|(?P<field>\{\{[^{}]*+\}\})"
_KEY, _VALUE = r"[^\s/>][^\s/>=]*+", r""""[^"]*+"?|'[^']*+'?|[^\s>]*+"""
ATTRIBUTE = re.compile(rf"({_KEY})(?:\s*+=\s*+({_VALUE}))?", re.ASCII)
MARKUP = re.compile(
    rf"<(?P<slash>/?)(?P<name>[a-zA-Z][^\s/>]*+)"
    rf"(?P<attributes>(?:[\s/]+|{_KEY}(?:\s*+=\s*+(?:{_VALUE}))?)*+)(?P<end>>?)"
    rf"|(?P<comment><!--(?:-?>|.*?(?:--!?>|\Z)))|<[!?][^>]*+>?|</[^>]++>?|{TEMPLATE}",
    re.ASCII | re.DOTALL,
)
TEMPLATE_START = re.compile(r"\{(?=[{%#:])")


def escaped(text: str) -> str:
    """Neither a browser nor a template engine takes any of it for markup."""
    return TEMPLATE_START.sub("&#123;", html.escape(storable(text), quote=False))


def escaped_attribute(text: str) -> str:
    return '"' + escaped(fold_spaces(text)).replace('"', "&quot;") + '"'


def unescaped(text: str) -> str:
    # A reference with thousands of digits is no character, and Python refuses to read such a number.
    return html.unescape(re.sub(r"&#\d{100,};?", "\ufffd", text)) if "&" in text else text


def attributes_of(tag: re.Match[str], shift: int = 0) -> dict[str, Token]:
    """Each value, at its place with its quotes. Of two with one name the first counts, as in a browser."""
    values: dict[str, Token] = {}
    for each in ATTRIBUTE.finditer(tag.string, *tag.span("attributes")):
        name, value = each[1].lower(), each[2] or ""
        text = unescaped(value[1:-1] if value[:1] in ('"', "'") else value)
        values.setdefault(name, Token("text", shift + each.end() - len(value), shift + each.end(), text, name))
    return values


class _Element(NamedTuple):
    name: str
    is_kept: bool


class Tokenizer:
    """An element that is not to be translated becomes one token. It can take a page in several pieces."""

    def __init__(self, row_at: Callable[[int], int] = lambda _: 0, left_out: LeftOut = ignore) -> None:
        self._row_at, self._left_out = row_at, left_out
        self.open: list[_Element] = []
        self.unclosed: FormatError | None = None
        """Set when a piece ends inside a tag, a comment or a script, which then hides all the text after it."""

    @property
    def is_in_kept(self) -> bool:
        return bool(self.open) and self.open[-1].is_kept

    def tokens(self, text: str, shift: int = 0) -> Iterator[Token]:
        """`shift` is the place of `text` in its file."""
        return with_kept_joined(self.unjoined(text, shift), text, shift)

    def unjoined(self, text: str, shift: int) -> Iterator[tuple[Token, bool]]:
        """Each token, and whether it lies within an element that is kept."""
        position = 0
        while found := MARKUP.search(text, position):
            if found["name"] and not found["end"]:
                self._note_unclosed(f"the tag <{found['name']:.20}", shift + found.start())
                break
            yield from self._text(text, position, found.start(), shift)
            position = found.end()
            yield self._tag(found, shift) if found["name"] else (self._other(found, shift), self.is_in_kept)
            if (name := (found["name"] or "").lower()) in RAW_TEXT and not found["slash"] and not _ends_itself(found):
                end = re.compile(rf"</{name}[\s/>]", re.IGNORECASE).search(text, position)
                if end is None:
                    self._note_unclosed(f"the element <{name}>", shift + found.start())
                start, position = position, end.start() if end else len(text)
                yield from self._text(text, start, position, shift)
        yield from self._text(text, position, len(text), shift)

    def _text(self, text: str, start: int, end: int, shift: int) -> Iterator[tuple[Token, bool]]:
        for token in text_tokens(text, start, end, unescaped):
            token.start, token.end = token.start + shift, token.end + shift
            yield token, self.is_in_kept

    def _other(self, found: re.Match[str], shift: int) -> Token:
        start, end = shift + found.start(), shift + found.end()
        if found["comment"] and not found[0].endswith(("-->", "--!>")):
            self._note_unclosed("a comment", start)
        kind = "alone" if found["field"] else "marker" if found["comment"] or found["statement"] else "frame"
        return Token(kind, start, end, found[0])

    def _tag(self, tag: re.Match[str], shift: int) -> tuple[Token, bool]:
        name, start, end = tag["name"].lower(), shift + tag.start(), shift + tag.end()
        if tag["slash"]:
            depth = next((at for at in reversed(range(len(self.open))) if self.open[at].name == name), None)
            is_inside = self.is_in_kept if depth is None else self.open[depth].is_kept
            del self.open[len(self.open) if depth is None else depth :]
            return Token("close" if name in INLINE else "frame", start, end, name=name), is_inside
        self._end_implied(name)
        values, was_kept = attributes_of(tag, shift), self.is_in_kept
        wish = _wish(name, values)
        is_kept = name in NOT_PROSE or (was_kept if wish is None else not wish)
        is_empty = name in VOID or _ends_itself(tag)
        if wish is False and not was_kept:
            self._left_out(self._row_at(start), "marked as not to be translated")
        if not is_empty:
            self.open.append(_Element(name, is_kept))
            if len(self.open) > limits.MAX_DEPTH:
                raise too_deep(self._row_at(start))
        kind: Kind = "marker" if is_empty or name in PICTURES else "alone" if is_kept else "open"
        token = Token(kind if name in INLINE else "frame", start, end, DESCRIPTIONS.get(name, ""), name)
        if not was_kept and wish is not False:
            token.attributes = _texts_among(name, values)
        return token, was_kept and is_kept

    def _end_implied(self, name: str) -> None:
        for depth in reversed(range(len(self.open))):
            if name in ENDED_BY.get(self.open[depth].name, ()):
                del self.open[depth:]
            elif self.open[depth].name not in INLINE:
                return

    def _note_unclosed(self, what: str, position: int) -> None:
        cause = f"{what} is never closed, so a browser shows nothing after it. Close it."
        self.unclosed = FormatError(cause, self._row_at(position))


def with_kept_joined(tokens: Iterator[tuple[Token, bool]], text: str, shift: int) -> Iterator[Token]:
    """What lies within a kept element becomes a part of the token that starts it."""
    last = None
    for token, is_inside in tokens:
        if not is_inside:
            yield from [_described(last, text, shift)] if last else []
            last = token
        elif last and last.kind in ("alone", "marker", "frame"):
            last.end = token.end
        else:
            yield from [last] if last else []
            last = Token("frame", token.start, token.end)
    yield from [_described(last, text, shift)] if last else []


def _described(token: Token, text: str, shift: int) -> Token:
    if token.kind == "alone":
        token.text = text[token.start - shift : token.end - shift]
    return token


def _ends_itself(tag: re.Match[str]) -> bool:
    """As in XHTML and SVG. The slash may also end an address that has no quotes."""
    return tag["attributes"] == "/" or tag["attributes"].endswith((" /", '"/', "'/"))


def _wish(name: str, values: dict[str, Token]) -> bool | None:
    """Whether the element asks to be translated. On the whole page that only speaks to the visitor's browser."""
    if name in ("html", "body"):
        return None
    if "class" in values and "notranslate" in values["class"].text.split():
        return False
    return values["translate"].text.lower() != "no" if "translate" in values else None


def _texts_among(name: str, values: dict[str, Token]) -> list[Token]:
    def has(key: str, choices: frozenset[str]) -> bool:
        return key in values and values[key].text.lower() in choices

    wanted = TEXT_ATTRIBUTES
    if name == "meta" and (has("name", TEXT_METADATA) or has("property", TEXT_METADATA)):
        wanted |= {"content"}
    if name == "input" and has("type", _names("button reset submit")) and "name" not in values:
        wanted |= {"value"}  # With a name, the value is also sent to the server.
    texts = (value for key, value in values.items() if key in wanted and has_letters(value.text))
    return [value for value in texts if not re.search(TEMPLATE, value.text)]
