"""Everything that a model and the spelling rules must leave as it is."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from .code import Code, between
from .comparing import placeholder_problem
from .finding import find_codes
from .markup import find_markup
from .patterns import pattern_codes

# What may or may not be a code. People can tell and are not checked on it, but a model is not trusted with it.
_LITERAL = re.compile(
    r"<!--(?s:.){0,2000}?-->|<[!?][^<>]{1,200}>|<[\w:.@/%#?=&+-]{1,200}>"  # comments, declarations, <word> and <url>
    r"|(?<![\w-])--[A-Za-z][\w-]*+(?:=[\w-]++)?|(?<!\S)-[A-Za-z](?![^\s,])"  # command-line options
    r"|(?<![A-Za-z])[A-Za-z]:(?:\\[\w-]*+(?:\.\w++)*+)++|\\u[\dA-Fa-f]{4}|\\[nrt\"']?"  # Windows paths and escapes
    r"|(?<!\w)\|\w[\w-]*+\|_{0,2}|\[(?:\d++|[#*][\w-]*+)\]_|\[\^[\w-]++\]"  # substitutions and footnotes
    r"|(?<![A-Za-z\d])(?=[A-Za-z\d]{0,40}?X\d)[A-Za-z\d]++"  # names such as X11, which look like stand-ins
    r"|`[^`'\s]{1,80}'|[`<{}]"
)
_BRACED = re.compile(r"\$?\{(?:[^{}\n]|\{[^{}\n]{0,60}\}){1,200}+\}")
_PERCENT = re.compile(r"%\d*+")


def protected_codes(text: str, patterns: Sequence[str] = ()) -> list[Code]:
    """In order and without overlap: a code inside another is part of it, and codes that cross become one."""
    codes = _certain_codes(text, patterns)
    doubtful = [_LITERAL]
    if is_format_string(codes):
        doubtful.append(_PERCENT)
    if not any(code.kind == "icu" for code in codes):
        doubtful.append(_BRACED)
    starts = {code.start for code in codes}
    for expression in doubtful:
        found = (Code("literal", match[0], *match.span(), "") for match in expression.finditer(text))
        codes += [code for code in found if code.start not in starts or expression is _BRACED]
    kept: list[Code] = []
    for code in sorted(codes, key=lambda code: (code.start, -code.end)):
        if not kept or code.start >= kept[-1].end:
            kept.append(code)
        elif code.end > kept[-1].end:
            kept[-1] = Code("literal", "", kept[-1].start, code.end, "")
    return [code._replace(text=text[code.start : code.end]) for code in kept if code.end > code.start]


def outside_codes(text: str, change: Callable[[str], str], patterns: Sequence[str] = ()) -> str:
    """The text with `change` applied to each stretch between its codes."""
    codes = protected_codes(text, patterns)
    *stretches, last = map(change, between(text, codes))
    return "".join(words + code.text for words, code in zip(stretches, codes, strict=True)) + last


def has_same_codes(source: str, text: str, patterns: Sequence[str]) -> bool:
    """Stricter than the check on a person's translation: each code is there letter for letter, and as often."""
    wanted, found = (Counter(code.text for code in _certain_codes(side, patterns)) for side in (source, text))
    return wanted == found and (not wanted or placeholder_problem(source, text, patterns) is None)


def is_format_string(codes: Sequence[Code]) -> bool:
    """Whether a program reads each % of the text as the start of a field."""
    return any(code.kind in ("printf", "numbered") or code.text == "%%" for code in codes)


def _certain_codes(text: str, patterns: Sequence[str]) -> list[Code]:
    return [*find_codes(text), *find_markup(text), *pattern_codes(text, patterns)]
