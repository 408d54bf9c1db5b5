"""Finds the parts of a text that a program reads: printf and brace fields, ICU syntax, tags and entities."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

Kind = Literal["printf", "numbered", "brace", "icu", "tag", "entity"]


class Code(NamedTuple):
    """`key` is what must come back in a translation. It is empty for ICU syntax that differs between languages."""

    kind: Kind
    text: str
    start: int
    end: int
    key: str


# No space flag, and no word glued to a percentage: "50% of" and "50%ige" are prose.
_PRINTF = (
    r"(?!(?<=\d)%[^\W\d_]{2})%(?:\#@\w++@|(?:\([\w.]++\)|\d{1,3}\$)?[-+\#']{0,3}(?:\d++|\*)?(?:\.(?:\d++|\*))?"
    r"(?:(?:hh?|ll?|[zjtqL])?[diuoxXfFeEgGs]|[cpr@S]))"
)
_FIELD = (
    r"\{\{[^{}]{1,80}\}\}|[$%\#]?\{\s*+(?:[$-]?[\w.\[\]]++(?:-\w++)*+)?\s*+"
    r"(?:(?:![rsa]|:\S|,\s*+(?:-?\d|number|date|time|spellout|ordinal|duration))[^{}]{0,60})?\}|\{/\w++\}"
)
_CODE = re.compile(
    r"(?P<escape>%%|&(?:amp|lt|gt|quot|apos|nbsp|[lr][sd]quo|[mn]dash|hellip);)"
    r"|(?P<icu>\{\s*+(?P<argument>\w++)\s*+,\s*+(?P<form>plural|selectordinal|select)\s*+,(?:\s*+offset:\s*+\d++)?)"
    rf"|(?P<brace>{_FIELD})|(?P<printf>{_PRINTF})|(?P<numbered>(?<!\d)%L?[1-9](?![\dA-F]|[.,]\d))"
    r"|(?P<tag></?(?P<name>\w[\w:.-]*+)(?:\s++[\w:.-]++\s*+=\s*+(?:\"[^\"<]*+\"|'[^'<]*+'|[^\s<>]++)"
    r"|\s++(?:disabled|checked|hidden|required|download))*+\s*+/?>"
    r"|\[/?(?P<bbcode>[a-z_]++)(?: \w++)?(?:=[^\s\[\]]{1,200})?\])"
    r"|(?P<entity>&[A-Za-z][\w.]++;)|(?P<close>\})|(?P<count>\#)"
)
_BRANCH = re.compile(r"\s*+(?:(?P<selector>=?[\w-]++)\s*+\{|\})")
_MAY_HAVE_CODE = re.compile(r"[%{<\[&]")
_CLOSED = re.compile(r"[<\[]/([\w:.-]++)")
_WORDING = re.compile(r"\b(alt|title|placeholder|aria-label)\s*=\s*(?:\"[^\"%{]*\"|'[^'%{]*')")
_HTML = re.compile(r"(?i)[abipqsu]|br|hr|wbr|img|em|strong|span|div|li|ul|ol|su[bp]|code|t[dhr]|\D*\d+")
_PLURAL_CATEGORY = re.compile(r"zero|one|two|few|many|=\d+")
_ADDRESS = re.compile(r"(?:\bhttps?://|\bwww\.)[!-~]++|(?<![\w.+-])[\w.+-]++@[a-z0-9-]++\.[a-z0-9.-]++", re.ASCII)
UNCLOSED = "an ICU message that is not closed"


def find_codes(text: str, beside: str = "") -> list[Code]:
    """The codes of `text` in order. `beside` is the other side of the pair, whose closing tags count as evidence."""
    if not _MAY_HAVE_CODE.search(text):
        return []
    return list(_scan(text, set(_CLOSED.findall(f"{text} {beside}"))))


def prose(text: str, beside: str = "") -> str:
    """What is there to translate: the text with a space for each code, web address and email address."""
    pieces, position = [], 0
    for code in find_codes(text, beside):
        pieces.append(text[position : code.start])
        position = code.end
    return _ADDRESS.sub(" ", " ".join([*pieces, text[position:]]))


def _scan(text: str, closed: set[str]) -> Iterator[Code]:
    messages: list[re.Match[str]] = []
    position = 0
    while match := _CODE.search(text, position):
        position = match.end()
        if match["icu"]:
            messages.append(match)
            yield Code("icu", match[0], *match.span(), f"{{{match['argument']}, {match['form']}}}")
        elif not (match["close"] and messages):
            if code := _plain_code(match, closed, messages):
                yield code
            elif match["tag"]:
                position = match.start() + 1
            continue
        # After a message's head or the end of a branch comes another branch, or the end of the message.
        branch = _BRANCH.match(text, position)
        if not branch:
            break
        start, position = match.start() if match["close"] else position, branch.end()
        yield Code("icu", text[start:position], start, position, _branch_key(messages[-1], branch["selector"]))
        if not branch["selector"]:
            messages.pop()
    if messages:
        yield Code("icu", "", len(text), len(text), UNCLOSED)


def _branch_key(message: re.Match[str], selector: str | None) -> str:
    if selector is None or (message["form"] != "select" and _PLURAL_CATEGORY.fullmatch(selector)):
        return ""
    return f"the branch “{selector}” of {{{message['argument']}}}"


def _plain_code(match: re.Match[str], closed: set[str], messages: list[re.Match[str]]) -> Code | None:
    text = match[0]
    if match["tag"]:
        # "<empty>" and "[sic]" are words in brackets, which people rightly translate.
        name = match["name"] or match["bbcode"]
        markup = name in closed or (match["name"] and ("=" in text or "/" in text or _HTML.fullmatch(name)))
        key = re.sub(r"\s", "", _WORDING.sub(r"\1", text)).replace("'", '"')
        return Code("tag", text, *match.span(), key) if markup else None
    if match["count"]:
        plural = messages and messages[-1]["form"] != "select"
        return Code("icu", text, *match.span(), f"{{{messages[-1]['argument']}}}") if plural else None
    if match["brace"]:
        # Spaces mean nothing in Fluent, ICU and Mustache fields, but "{ name }" breaks Python's "{name}".
        loose = messages or "," in text or re.match(r"\{(?:\{|\s*[$-])", text)
        return Code("brace", text, *match.span(), "".join(text.split()) if loose else text)
    for kind in ("printf", "numbered", "entity"):
        if match[kind]:
            return Code(kind, text, *match.span(), text)
    return None
