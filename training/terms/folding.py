"""Text without the differences that do not make another word."""

import re

from ..unicode import normal_form

_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u0652\u00ad\u200c\u200d]")


def fold(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    return normal_form("NFC", _ACCENT.sub("", normal_form("NFKD", text).casefold()))
