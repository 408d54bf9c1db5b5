"""Takes out of a model's own words whatever a program would read as a code."""

import re
from collections.abc import Sequence

import regex

from .code import between
from .layout import one_line
from .passage import Passage
from .protected import is_format_string, protected_codes
from .template import Template

_PERCENT_FIRST = re.compile(r"(?<![\d%])%(\d++(?:[.,]\d++)?)(?![\w$])")
_PERCENT = re.compile(r"(?:(?<![\d.,])(\d[\d.,]*+)\s?)?%")
_NOT_PLAIN = regex.compile(r"[^\p{L}\p{M}\p{N}\s,!?’„“”«»。，、-]+(?<![^.]\.)")


class Cleaner:
    def __init__(self, template: Template, patterns: Sequence[str]) -> None:
        codes = template.codes
        self._patterns = patterns
        self._is_format_string = is_format_string(codes) or any("%" in code.text for code in codes)
        is_message = any(code.kind == "icu" for code in codes)
        starts = {code.text[0] for code in codes}
        # The signs that mean something beside this source's codes, each with what takes its place.
        self._signs = {">": " "} | {sign: wide for sign, wide in ("&＆", "$＄") if sign in starts}
        if is_message:
            self._signs["#"] = " "
        # ICU and Java read an apostrophe before a brace as the start of a quotation.
        self._quotes_syntax = is_message or ("''" in template.source and "{" in template.source)

    def clean(self, words: str, passage: Passage) -> str:
        """A sign that carries meaning, as in "50 %", becomes its full-width form, which no program reads."""
        if "%" in words:
            # Turkish writes "%5", which Qt reads as its fifth argument.
            words = _PERCENT_FIRST.sub(lambda match: f"{match[1]}%" if match[1] in passage.words else match[0], words)
        words = words.replace("`", " ")  # First, or the words between two backticks would go with them.
        words = " ".join(between(words, protected_codes(words, self._patterns)))
        words = _PERCENT.sub(lambda match: self._percent(match, passage), words)
        for sign, harmless in self._signs.items():
            if sign in words and sign not in passage.words:
                words = words.replace(sign, harmless)
        return one_line(words.replace("'", "’") if self._quotes_syntax else words)

    def _percent(self, match: re.Match[str], passage: Passage) -> str:
        if not self._is_format_string and ("%" in passage.words or (match[1] and match[1] in passage.words)):
            return match[0]
        return match[0].replace("%", "％") if match[1] else " "


def plain(words: str) -> str:
    """Only letters, digits and the commonest punctuation, from which no code can form."""
    return one_line(_NOT_PLAIN.sub(" ", words))
