"""Finds the parts of a text that a program reads: printf and brace fields, ICU syntax, tags and entities."""

import re
from collections.abc import Iterator

from .code import Code, Role, between, found_in
from .markup import find_markup
from .printf import PRINTF

_FIELD = (
    r"\{\{\{[^{}]{1,200}\}\}\}|\{\{[^{}]{1,200}\}\}|\{%[^{}]{1,200}%\}"
    r"|[$%\#]?\{\s*+(?:[$-]?[\w.\[\]]++(?:-\w++)*+)?\s*+"
    r"(?:(?:![rsa]|:\S|,\s*+(?:-?\d|number|date|time|spellout|ordinal|duration))[^{}]{0,60})?\}|\{/\w++\}"
    r"|\$\{[^{}]{1,200}\}|\$t\([^()]{1,200}\)"
)
_CODE = re.compile(
    r"(?P<escape>%%|&(?:amp|lt|gt|quot|apos|nbsp|[lr][sd]quo|[mn]dash|hellip|\#\d++|\#[xX][\dA-Fa-f]++);)"
    r"|(?P<icu>\{\s*+(?P<argument>\w++)\s*+,\s*+(?P<form>plural|selectordinal|select)\s*+,(?:\s*+offset:\s*+\d++)?)"
    rf"|(?P<brace>{_FIELD})|(?P<printf>{PRINTF})|(?P<numbered>(?<!\d)%L?[1-9](?![\dA-F]|[.,]\d))"
    r"|(?P<tag></?(?P<name>\w[\w:.-]*+)(?:\s++[\w:.@-]++\s*+=\s*+(?:\"[^\"]{0,2000}+\"|'[^']{0,2000}+'|[^\s<>]++)"
    r"|\s++(?:(?:disabled|checked|hidden|required|download)\b|(?P<word>[\w:.-]++)))*+\s*+/?>"
    r"|\[/?(?P<bbcode>[a-z_]++)(?: \w++)?(?:=[^\s\[\]]{1,200})?\])"
    r"|(?P<entity>&[A-Za-z][\w.]++;)|(?P<close>\})|(?P<count>\#)|(?P<quoted>(?<!')'[{}][^']{0,200}+')"
)
_BRANCH = re.compile(r"\s*+(?:(?P<selector>=?[\w-]++)\s*+\{|\})")
_MAY_HAVE_CODE = re.compile(r"[%{<\[&$]")
_CLOSED = re.compile(r"[<\[]/([\w:.-]++)")
_WORDING = re.compile(r"\b(alt|title|placeholder|aria-label)\s*=\s*(?:\"[^\"%{]*\"|'[^'%{]*')")
_HTML = re.compile(r"(?i)[abipqsu]|br|hr|wbr|img|em|strong|span|div|li|ul|ol|su[bp]|code|t[dhr]|\D*\d+")
_PLURAL_CATEGORY = re.compile(r"zero|one|two|few|many|=\d+")
UNCLOSED = "an ICU message that is not closed"


def find_codes(text: str, beside: str = "") -> list[Code]:
    """The codes of `text` in order. `beside` is the other side of the pair, whose closing tags count as evidence."""
    if not _MAY_HAVE_CODE.search(text):
        return []
    return list(_scan(text, set(_CLOSED.findall(f"{text} {beside}"))))


def prose(text: str, beside: str = "") -> str:
    """What is there to translate: the text with a space for each code and address."""
    # A code span that the other side has put in quotation marks is words on both sides.
    markup = find_markup(text)
    kept = found_in(beside, (code.text for code in markup if code.kind == "span"))
    markup = [code for code in markup if code.kind != "span" or not beside or code.text in kept]
    return " ".join(between(text, sorted([*find_codes(text, beside), *markup], key=lambda code: code.start)))


def _scan(text: str, closed: set[str]) -> Iterator[Code]:
    messages: list[re.Match[str]] = []
    position = 0
    while match := _CODE.search(text, position):
        position = match.end()
        if match["icu"]:
            messages.append(match)
            yield Code("icu", match[0], *match.span(), f"{{{match['argument']}, {match['form']}}}", "open")
        elif not (match["close"] and messages):
            if code := _plain_code(match, closed, messages):
                yield code
            elif match["tag"] or match["quoted"]:
                position = match.start() + 1
            continue
        # After a message's head or the end of a branch comes another branch, or the end of the message.
        branch = _BRANCH.match(text, position)
        if not branch:
            break
        start, position = match.start() if match["close"] else position, branch.end()
        key = _branch_key(messages[-1], branch["selector"])
        yield Code("icu", text[start:position], start, position, key, "between" if branch["selector"] else "close")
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
        return _tag(match, closed)
    if match["quoted"]:
        return Code("escape", text, *match.span(), "") if messages else None
    if match["count"]:
        plural = messages and messages[-1]["form"] != "select"
        return Code("icu", text, *match.span(), f"{{{messages[-1]['argument']}}}") if plural else None
    if match["brace"]:
        # Spaces mean nothing in Fluent, ICU and Mustache fields, but "{ name }" breaks Python's "{name}".
        loose = messages or "," in text or re.match(r"\{(?:\{|\s*[$-])", text)
        return Code("brace", text, *match.span(), "".join(text.split()) if loose else text)
    for kind in ("printf", "numbered", "entity", "escape"):
        if match[kind]:
            return Code(kind, text, *match.span(), "" if kind == "escape" else text)
    return None


def _tag(match: re.Match[str], closed: set[str]) -> Code | None:
    text, name = match[0], match["name"] or match["bbcode"]
    # "<empty>" and "[sic]" are words in brackets, which people rightly translate.
    is_html = match["name"] and ("=" in text or "/" in text or (_HTML.fullmatch(name) and not match["word"]))
    if name not in closed and not is_html:
        return None
    key = re.sub(r"\s", "", _WORDING.sub(r"\1", text)).replace("'", '"')
    role: Role = "close" if text[1] == "/" else "open" if name in closed and not text.endswith("/>") else "alone"
    return Code("tag", text, *match.span(), key, role, name)
