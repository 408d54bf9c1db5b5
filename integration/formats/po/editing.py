"""Change an entry's translations, its fuzzy flag and Riffle's comments, and nothing else in it.

Each function takes the entry's lines and edits them in place. A line keeps its position: it may become empty, or
hold several lines.
"""

import re

from ..line_edits import line_end
from .entries import EXTRACTED, FLAGS, PREVIOUS, TRANSLATOR, Entry
from .marks import is_mark
from .strings import WIDTH, statement

FUZZY = re.compile(r"(?<![\w-])fuzzy(?![\w-])[ \t]*,?[ \t]*")


def set_translations(entry: Entry, lines: list[str], texts: list[str]) -> None:
    end = line_end(entry.lines[0])
    # A long line shows that the file is not wrapped.
    wrap = all(len(lines[each].rstrip()) <= WIDTH for positions in entry.positions.values() for each in positions)
    keywords = [f"msgstr[{form}]" for form in range(len(texts))] if "msgid_plural" in entry.texts else ["msgstr"]
    new = dict(zip(keywords, texts, strict=True))
    last = 0
    for keyword, positions in entry.positions.items():
        last = positions[-1]
        if keyword.startswith("msgstr") and new.get(keyword) != entry.texts[keyword]:
            for position in positions:
                lines[position] = ""
            lines[last] = statement(keyword, new[keyword], end, wrap) if keyword in new else ""
    if added := [statement(keyword, text, end, wrap) for keyword, text in new.items() if keyword not in entry.texts]:
        lines[last] = lines[last].rstrip("\r\n") + end + "".join(added)


def set_fuzzy(entry: Entry, lines: list[str], fuzzy: bool) -> None:
    if fuzzy == ("fuzzy" in entry.flags):
        return
    flagged = entry.commented(FLAGS)
    if not fuzzy:
        for position, flags in flagged.items():
            if (rest := FUZZY.sub("", flags)) != flags:
                lines[position] = f"#, {rest.strip(', ')}{line_end(lines[position])}" if rest.strip(", ") else ""
    elif flagged:
        # Gettext takes the flag from the last of several such lines.
        position = max(flagged)
        lines[position] = lines[position].replace("#,", "#, fuzzy," if flagged[position] else "#, fuzzy", 1)
    else:
        _insert(entry, lines, min([*entry.commented(PREVIOUS), _first_statement(entry)]), ["#, fuzzy"])


def set_marks(entry: Entry, lines: list[str], marks: list[str]) -> None:
    """They go after people's comments. Call it after the others, so that the marks come before what those add."""
    comments = entry.commented(TRANSLATOR)
    old = {position: comment for position, comment in comments.items() if is_mark(comment)}
    if list(old.values()) != marks:
        for position in old:
            lines[position] = ""
        _insert(entry, lines, max(comments, default=-1) + 1, [f"# {mark}" for mark in marks])


def add_extracted(entry: Entry, lines: list[str], comments: list[str]) -> None:
    position = max([-1, *entry.commented(TRANSLATOR), *entry.commented(EXTRACTED)]) + 1
    _insert(entry, lines, position, [f"#. {comment}" for comment in comments])


def _first_statement(entry: Entry) -> int:
    return next(iter(entry.positions.values()))[0]


def _insert(entry: Entry, lines: list[str], position: int, new: list[str]) -> None:
    lines[position] = "".join(line + line_end(entry.lines[0]) for line in new) + lines[position]
