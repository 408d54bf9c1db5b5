"""Takes the sources out of what a client sends, and puts their translations back."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html.parser import HTMLParser
from itertools import accumulate, count, groupby, pairwise
from typing import Literal, NamedTuple

from ....integration.formats.sentences import join_sentences, sentence_spans
from ...errors import RiffleError
from ...store.projects import Project

_WEBLATE_PLACEHOLDER = re.compile(r"\[(X\d+X)\]")
_INLINE = re.compile(
    r"a|abbr|b|bd[io]|cite|code|data|del|dfn|em|font|i|img|ins|kbd|mark|q|s|samp|small|span|strong|su[bp]|time|u|var|wbr"
)
_NOT_PROSE = {"code", "kbd", "math", "pre", "samp", "script", "style", "svg", "textarea", "var"}
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_CODE = re.compile(r"(</?[gx]\d+/?>)")
_SPACES = re.compile(r"[ \t\n\r\f]+")


class PlainText:
    """One source. Weblate's placeholders, such as [X4X], become the field {X4X}, which the pipeline keeps."""

    def __init__(self, text: str, project: Project) -> None:
        self._names = {name for name in _WEBLATE_PLACEHOLDER.findall(text) if f"{{{name}}}" not in text}
        self.sources = [_WEBLATE_PLACEHOLDER.sub(lambda m: f"{{{m[1]}}}" if m[1] in self._names else m[0], text)]

    def joined(self, translations: Iterator[str]) -> str:
        return re.sub(r"\{(X\d+X)\}", lambda m: f"[{m[1]}]" if m[1] in self._names else m[0], next(translations))


class Html:
    """A source for each sentence. The tags, and all that lies between paragraphs, stay as they were written."""

    def __init__(self, text: str, project: Project) -> None:
        self._target_lang = project.target_lang
        self._parts: list[str | _Paragraph] = []
        for is_frame, group in groupby(_tokens(text), lambda token: token.kind == "frame"):
            tokens = list(group)
            has_words = not is_frame and any(token.kind == "text" and token.raw.strip() for token in tokens)
            self._parts.append(_paragraph(tokens, project) if has_words else "".join(token.raw for token in tokens))
        paragraphs = [part for part in self._parts if isinstance(part, _Paragraph)]
        self.sources = [each.text[start:end] for each in paragraphs for start, end in each.spans]

    def joined(self, translations: Iterator[str]) -> str:
        return "".join(part if isinstance(part, str) else self._written(part, translations) for part in self._parts)

    def _written(self, paragraph: "_Paragraph", translations: Iterator[str]) -> str:
        sentences = [next(translations) for _ in paragraph.spans]
        text = join_sentences(paragraph.text, paragraph.spans, sentences, self._target_lang)
        return "".join(paragraph.tags.get(piece) or html.escape(piece, quote=False) for piece in _CODE.split(text))


class _Token(NamedTuple):
    kind: Literal["text", "open", "close", "alone", "frame"]
    """`frame` ends a paragraph. `open`, `close` and `alone` stand inside one."""
    name: str
    raw: str


@dataclass(frozen=True)
class _Paragraph:
    text: str
    """With codes such as <g1> for its tags."""
    tags: dict[str, str]
    spans: list[tuple[int, int]]


def _paragraph(tokens: Sequence[_Token], project: Project) -> _Paragraph:
    pieces = [_SPACES.sub(" ", html.unescape(token.raw)) if token.kind == "text" else "" for token in tokens]
    taken = {code.strip("</gx>") for code in _CODE.findall("".join(pieces))}
    numbers = (number for number in map(str, count(1)) if number not in taken)
    opened: list[tuple[int, str]] = []
    for index, token in enumerate(tokens):
        if token.kind == "close" and opened and tokens[opened[-1][0]].name == token.name:
            start, number = opened.pop()
            pieces[start], pieces[index] = f"<g{number}>", f"</g{number}>"
        elif token.kind != "text":
            pieces[index] = f"<x{(number := next(numbers))}/>"
            if token.kind == "open":
                opened.append((index, number))
    tags = {piece: token.raw for piece, token in zip(pieces, tokens, strict=True) if token.kind != "text"}
    text = "".join(pieces)
    return _Paragraph(text, tags, sentence_spans(text, project.source_lang))


def _tokens(text: str) -> list[_Token]:
    parser = _Parser(text)
    try:
        parser.feed(text)
        parser.close()
    except AssertionError as error:  # how html.parser refuses a declaration such as <![x
        raise RiffleError(f"q is not valid HTML ({error!s:.100}). Mend it, or send format=text.") from None
    bounds = pairwise([0, *(start for start, _ in parser.starts), len(text)])
    tokens = [_Token("frame", "", ""), *(token for _, token in parser.starts)]
    return [token._replace(raw=text[start:end]) for token, (start, end) in zip(tokens, bounds, strict=True)]


class _Parser(HTMLParser):
    """Notes where each token starts. An element that is not to be translated is one token."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.starts: list[tuple[int, _Token]] = []
        self._lines = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self._kept, self._depth = "", 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._depth:
            self._depth += tag == self._kept
            return
        given = dict(attrs)
        is_marked = given.get("translate") == "no" or "notranslate" in (given.get("class") or "").split()
        is_kept = tag in _NOT_PROSE or is_marked
        self._add("frame" if not _INLINE.fullmatch(tag) else "alone" if is_kept or tag in _VOID else "open", tag)
        if is_kept and tag not in _VOID:
            self._kept, self._depth = tag, 1

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add("alone" if _INLINE.fullmatch(tag) else "frame", tag)

    def handle_endtag(self, tag: str) -> None:
        if self._depth:
            self._depth -= tag == self._kept
        else:
            self._add("close" if _INLINE.fullmatch(tag) else "frame", tag)

    def handle_data(self, data: str) -> None:
        self._add("text")

    def handle_comment(self, data: str) -> None:
        self._add("alone")

    def handle_decl(self, decl: str) -> None:
        self._add("frame")

    def handle_pi(self, data: str) -> None:
        self._add("frame")

    def unknown_decl(self, data: str) -> None:
        self._add("frame")

    def _add(self, kind: Literal["text", "open", "close", "alone", "frame"], name: str = "") -> None:
        if not self._depth:
            line, column = self.getpos()
            self.starts.append((self._lines[line - 1] + column, _Token(kind, name, "")))
