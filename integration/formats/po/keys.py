"""Key-based catalogues, whose msgids are ids such as `menu.title` and whose source text is in a msgstr."""

import re

from .entries import EXTRACTED, Entry
from .strings import QUOTED, quoted, unescaped

KEY = re.compile(r"(?=.*\w[._]\w)\w[\w.:/\[\]-]*", re.ASCII)
# Where there are other signs, `save`, `saveButton` and `menu-title` are keys too.
LIKELY_KEY = re.compile(rf"{KEY.pattern}|(?![A-Z][a-z]+$)\w[\w:/-]*", re.ASCII)
# A delivery writes over the source text, so it leaves a copy in a comment.
SOURCE_COMMENT = re.compile(rf"Riffle source: {QUOTED}")
SURE_FROM = 3


def has_keys(entries: list[Entry]) -> bool:
    """Whether nearly all msgids are keys, or an earlier delivery found them to be."""
    keys = sum(bool(KEY.fullmatch(entry.texts["msgid"])) for entry in entries)
    return keys >= max(SURE_FROM, 0.8 * len(entries)) or any(map(commented_sources, entries))


def has_keys_and_sources(entries: list[Entry]) -> bool:
    """For a file whose msgstrs are in the source language, whether most of them stand under keys."""
    filled = [(entry.texts["msgid"], entry.translations[0]) for entry in entries if entry.translations[0].strip()]
    return sum(key != text and bool(LIKELY_KEY.fullmatch(key)) for key, text in filled) > len(filled) / 2


def source_comment(source: str) -> str:
    return f"Riffle source: {quoted(source)}"


def commented_sources(entry: Entry) -> list[str]:
    matches = map(SOURCE_COMMENT.fullmatch, entry.commented(EXTRACTED).values())
    try:
        return [unescaped(match[1]) for match in matches if match]
    except ValueError:
        return []
