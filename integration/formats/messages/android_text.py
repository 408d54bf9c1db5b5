"""The text of an Android string, with its quotes, escapes and spaces read as aapt2 reads them.

A tag such as `<b>` shows as it is written. `<xliff:g>` marks what is not translated: a placeholder in it shows bare,
and anything else as a code such as `<x1/>`.
"""

import html
import re
from collections.abc import Iterator

MARKUP = re.compile(
    r"<!--(?P<comment>.*?)-->|<!\[CDATA\[(?P<data>.*?)\]\]>|<\?.*?\?>|<!DOCTYPE(?:[^\[>]++|\[.*?\])*+>"
    r"""|<(?P<slash>/?)(?P<name>[^\s/>!?]++)(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""",
    re.DOTALL,
)
_ENTITY = re.compile(r"&(?:#(\d+)|#x([\dA-Fa-f]+)|\w+);")
_SPECIAL = re.compile(r'\\u([\dA-Fa-f]{4})|\\(.?)|(")|([ \t\n]+)|[^\\" \t\n]+', re.DOTALL | re.ASCII)
_PLACEHOLDER = re.compile(r"%(?:\d+\$)?[-#+ 0,(]*+[\d.]*+[a-zA-Z]|\{\w+\}")
_SHOWN = re.compile(rf"""<(?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+>|{_PLACEHOLDER.pattern}""")
_UNSAFE = re.compile(r"""[\\"'\x00-\x1f\x7f-\x9f\ufffe\uffff]|\A[@? ]|(?<= ) | \Z""")
_ESCAPES = {"\n": "\\n", "\t": "\\t"} | {each: f"\\{each}" for each in "\\\"'@?"}


def unescaped_xml(text: str) -> str:
    """HTML would read some numbers as Windows' characters."""

    def character(entity: re.Match[str]) -> str:
        digits = (entity[1] or entity[2] or "").lstrip("0")
        return chr(int(digits, 10 if entity[1] else 16)) if digits else html.unescape(entity[0])

    return _ENTITY.sub(character, text)


class AndroidText:
    """`written` is the well-formed content of an element."""

    def __init__(self, written: str) -> None:
        self._written = written
        self.markup: dict[str, str] = {}
        """What is written for each tag, code and marked placeholder that shows."""
        self.notes: list[str] = []
        self.text = self._shown(list(self._pieces()))

    def encoded(self, translation: str) -> str:
        """Only the source's own tags become markup, and only if they nest."""
        if self._written.strip().startswith("<![CDATA[") and not self.markup:
            return f"<![CDATA[{_escaped(translation).replace(']]>', ']]]]><![CDATA[>')}]]>"
        parts, position, nests = [], 0, self.nests(translation)
        for found in _SHOWN.finditer(translation):
            if (markup := self.markup.get(found[0])) and (nests or markup != found[0]):
                parts += [translation[position : found.start()], markup]
                position = found.end()
        parts.append(translation[position:])
        for at in range(0, len(parts), 2):
            # A space beside a tag needs no escape, as one at either end of the whole text does.
            before, after = "x" * (at > 0), "x" * (at + 1 < len(parts))
            escaped = _escaped(before + parts[at] + after)
            parts[at] = html.escape(escaped[len(before) : len(escaped) - len(after)], quote=False)
        return "".join(parts)

    def nests(self, translation: str) -> bool:
        opened = []
        for shown in _SHOWN.findall(translation):
            if self.markup.get(shown) == shown and not shown.endswith("/>") and (tag := MARKUP.match(shown)):
                if not tag["slash"]:
                    opened.append(tag["name"])
                elif not opened or opened.pop() != tag["name"]:
                    return False
        return not opened

    def _pieces(self) -> Iterator[tuple[str, str]]:
        """Each is a text with no markup, a tag twice, or the content of an `xliff:g` with the whole element."""
        texts, position, start, depth = [], 0, 0, 0
        for found in MARKUP.finditer(self._written):
            texts += [unescaped_xml(self._written[position : found.start()]), found["data"] or ""]
            position = found.end()
            is_mark = (found["name"] or "").endswith(":g") and not found[0].endswith("/>")
            if found["name"] and not depth:
                yield "".join(texts), ""
                texts, start = [], found.start()
                if not is_mark:
                    yield found[0], found[0]
            if is_mark and not (depth := depth + (-1 if found["slash"] else 1)):
                yield "".join(texts), self._written[start:position]
                texts = []
        yield "".join(texts) + unescaped_xml(self._written[position:]), ""

    def _shown(self, pieces: list[tuple[str, str]]) -> str:
        # Numbered in the order of their contents, so that a code has one number in every language.
        marked = sorted(
            {text for text, markup in pieces if markup not in ("", text) and not _PLACEHOLDER.fullmatch(text)}
        )
        codes = {text: f"<x{number}/>" for number, text in enumerate(marked, 1)}
        self.notes = [f"{code} is {text.strip()}" for text, code in codes.items()]
        parts: list[str | None] = []  # None is a run of spaces outside quotes.
        is_quoted = False
        for text, markup in pieces:
            if markup:
                parts.append(shown := text if markup == text else codes.get(text, text))
                self.markup.setdefault(shown, markup)
                is_quoted &= markup != text
                continue
            for found in _SPECIAL.finditer(text):
                if found[3]:
                    is_quoted = not is_quoted
                elif found[4] and not is_quoted:
                    parts += [None] if parts and parts[-1] is not None else []
                elif found[2] is not None:
                    parts.append({"n": "\n", "t": "\t"}.get(found[2], found[2]))
                else:
                    parts.append(chr(int(found[1], 16)) if found[1] else found[0])
        return "".join(" " if part is None else part for part in (parts[:-1] if parts[-1:] == [None] else parts))


def _escaped(text: str) -> str:
    return _UNSAFE.sub(lambda match: _ESCAPES.get(match[0]) or f"\\u{ord(match[0]):04x}", text)
