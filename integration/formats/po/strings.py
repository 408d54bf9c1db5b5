"""The quoted strings of a PO file, which have the escapes of C."""

import codecs
import re

QUOTED = r'"((?:[^"\\]++|\\.)*+)"'
WIDTH = 79
LETTERS = dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True))
ESCAPE = re.compile(r"((?:\\(?:[0-3]?[0-7]{1,2}|x[0-9a-fA-F]{2}))+)|\\(.)")
ESCAPED = {code: f"\\{code:03o}" for code in range(32)} | {ord(plain): f"\\{name}" for name, plain in LETTERS.items()}
LINE = re.compile(r"[^\n]*\n|[^\n]+")
WORD = re.compile(r"[^ ]+ *| +")


def unescaped(text: str, encoding: str | None = None) -> str:
    """Raises `ValueError` if bytes in octal or hex are not text in the encoding."""

    def spell(escape: re.Match[str]) -> str:
        if escape[1]:
            return codecs.escape_decode(escape[1])[0].decode(encoding or "utf-8")
        return LETTERS.get(escape[2], escape[0])

    return ESCAPE.sub(spell, text) if "\\" in text else text


def quoted(text: str) -> str:
    return f'"{text.translate(ESCAPED)}"'


def statement(keyword: str, text: str, end: str = "\n", wrap: bool = False) -> str:
    """A keyword and its text, laid out as gettext does: a string for each line of the text."""
    lines = LINE.findall(text)
    whole = f"{keyword} {quoted(text)}"
    if len(lines) <= 1 and not (wrap and len(whole) > WIDTH):
        return whole + end
    parts = [part for line in lines for part in _wrapped(line)] if wrap else lines
    return f'{keyword} ""{end}' + "".join(quoted(part) + end for part in parts)


def _wrapped(line: str) -> list[str]:
    parts = [""]
    for word in WORD.findall(line):
        if parts[-1] and len(quoted(parts[-1] + word)) > WIDTH:
            parts.append("")
        parts[-1] += word
    return parts
