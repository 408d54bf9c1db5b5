"""Finds the codes of Markdown and reStructuredText, and web and e-mail addresses."""

import re
from collections.abc import Iterator

from .code import Code

# A web address may hold fields and balanced brackets, and does not end in the sentence's punctuation.
_URL_PART = r"(?:[\w/#@$%&=+~|^-]|\([\w%.,-]*+\)|\{\{?[\w.]*+\}\}?)"
_URL_LETTERS = r"(?:(?![\u0e00-\u0eff\u2e80-\ud7ff])" + _URL_PART + r"|(?<=[/=])\w++)"
_URL = rf"(?:https?://|(?<![A-Za-z\d])(?:[a-z]{{2,10}}://|www\.|mailto:))(?:[.,;:!?'*]*+{_URL_LETTERS})++"
_EMAIL = r"(?<![A-Za-z\d_.+-])[A-Za-z\d_.+-]++@[A-Za-z\d-]++(?:\.[A-Za-z\d-]++)++"
_ADDRESS = re.compile(rf"(?P<url>{_URL})|{_EMAIL}")

# GNU programs quote `like this' and `like that', and what lies between those two backticks is no code span.
_SPAN = re.compile(
    r"(?<!`)(?P<fence>`{3,}+)(?s:.+?)```++|(?<!`)``(?:[^`]|`(?!`))++``"
    r"|(?P<role>(?<![\w:.+-]):[A-Za-z][\w.+-]*+(?::[\w.+-]++){0,2}:|\{[a-z][\w:-]*+\})?"
    r"(?<!`)`(?![^`']*+'[^`]*+`[\w%<-][^`']*+')(?P<body>[^`]++)(?<!\s)`(?!`)(?P<reference>__?(?!\w))?"
)
_TITLED = re.compile(r"(?s)(?P<title>\S.*?)(?<!\s)\s++<(?P<target>[^<>]++)>")
_ROLES_OF_WORDS = {"guilabel", "menuselection", "dfn", "abbr", "emphasis", "strong"}
_BRACKET = re.compile(r"!?\[|\](?P<target>\((?:[^\s()]|\([^\s()]*+\))++(?:\s++\"[^\"]{0,200}+\")?\)|\[[\w -]++\])?")
_INDEXED = re.compile(r"(?<=[\w\]])")
_STRONG = re.compile(r"(?<![*\w])\*\*(?![\s*])[^*]++(?<!\s)\*\*(?!\*)")
_MAY_HAVE_MARKUP = re.compile(r"[`\]@*]|://|www\.")


def find_markup(text: str) -> list[Code]:
    """In order. A link or role with a title is two codes, and the title between them is text to translate."""
    if not _MAY_HAVE_MARKUP.search(text):
        return []
    codes: list[Code] = []
    for find in (_spans, _links, _addresses, _strong):
        codes += find(_blanked(text, codes))
        codes.sort(key=lambda code: code.start)
    return [code._replace(text=text[code.start : code.end]) for code in codes]


def _blanked(text: str, codes: list[Code]) -> str:
    """The text with these codes hidden, so that nothing is found inside them."""
    characters = list(text)
    for code in codes:
        characters[code.start : code.end] = "\0" * (code.end - code.start)
    return "".join(characters)


def _spans(text: str) -> Iterator[Code]:
    for match in _SPAN.finditer(text):
        role, body = (match["role"] or "").strip(":{}"), match["body"]
        if not role and not match["reference"]:
            yield Code("span", match[0], *match.span(), body or " ".join(match[0].split()))
        elif role in _ROLES_OF_WORDS:
            yield from _pair(text, match.span(), match.span("body"), f":{role}:")
        elif titled := _TITLED.fullmatch(body):
            title = match.start("body"), match.start("body") + titled.end("title")
            yield from _pair(text, match.span(), title, _target_key(role, titled["target"]))
        else:
            yield Code("link", match[0], *match.span(), _target_key(role, body))


def _links(text: str) -> Iterator[Code]:
    opened: list[re.Match[str]] = []
    has_bbcode = "[/" in text
    for match in _BRACKET.finditer(text):
        if match[0][0] != "]":
            opened.append(match)
        elif opened:
            start, target = opened.pop(), match["target"]
            is_index = _INDEXED.match(text, start.start())
            if target and (target[0] == "(" or not (is_index or has_bbcode)):
                yield from _pair(text, (start.start(), match.end()), (start.end(), match.start()), "[link]")


def _addresses(text: str) -> Iterator[Code]:
    # People rightly point to the page or the mailbox for their own language, so only the kind of address is compared.
    for match in _ADDRESS.finditer(text):
        yield Code("address", match[0], *match.span(), "a web address" if match["url"] else "an e-mail address")


def _strong(text: str) -> Iterator[Code]:
    for match in _STRONG.finditer(text):
        yield from _pair(text, match.span(), (match.start() + 2, match.end() - 2), "")


def _pair(text: str, whole: tuple[int, int], title: tuple[int, int], key: str) -> Iterator[Code]:
    opening = text[whole[0] : title[0]]
    yield Code("link", opening, whole[0], title[0], "", "open", opening)
    yield Code("link", text[title[1] : whole[1]], title[1], whole[1], key, "close", opening)


def _target_key(role: str, target: str) -> str:
    """The same with a title and without: people add one to :term:`glossary`, and localise web addresses."""
    return f":{role}:{' '.join(target.split())}" if role else "`link`_"
