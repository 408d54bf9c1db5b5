"""Read, change and write a PO file's header."""

import codecs
import re
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from ..errors import FormatError
from ..line_edits import line_end
from .entries import Entry
from .strings import LINE, quoted, statement

CHARSET = re.compile(rb'Content-Type:[^"]*charset=\s*([\w.:-]+)', re.IGNORECASE)
FIELD = re.compile(r"^([\w-]+):(.*)$", re.MULTILINE)
UTF8 = {"Content-Type": "text/plain; charset=UTF-8"}
# How a template's fields start before anyone fills them in.
UNFILLED = ("PACKAGE VERSION", "PROJECT VERSION", "YEAR-", "FULL NAME", "LANGUAGE", "ENCODING")


def declared_charset(path: Path) -> str | None:
    """Python's name for the charset that the header gives."""
    with path.open("rb") as file:
        match = CHARSET.search(b"".join(islice(iter(lambda: file.readline(1000), b""), 1000)))
    if not match or match[1] == b"CHARSET":
        return None
    try:
        return codecs.lookup(match[1].decode()).name
    except LookupError as error:
        raise FormatError(f"its charset {match[1].decode()} is unknown. Name the right one with --encoding.") from error


def fields_of(header: Entry | None) -> dict[str, str]:
    return {name: value.strip() for name, value in FIELD.findall(header.texts["msgstr"])} if header else {}


def new_fields(old: dict[str, str], language: str | None, plural_rule: str, time: float) -> dict[str, str]:
    """What a new translation's header must say beyond `old`, for `msgfmt -c` to find every field filled in."""
    usual = {
        "Project-Id-Version": "Riffle",
        "PO-Revision-Date": datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%d %H:%M%z"),
        "Last-Translator": "Riffle",
        "Language-Team": "none",
        "MIME-Version": "1.0",
        "Content-Transfer-Encoding": "8bit",
    }
    fields = {name: value for name, value in usual.items() if not old.get(name) or old[name].startswith(UNFILLED)}
    return fields | ({"Language": language.replace("-", "_")} if language else {}) | {"Plural-Forms": plural_rule}


def new_header(fields: dict[str, str], end: str = "\n") -> str:
    text = "".join(f"{name}: {value}\n" for name, value in fields.items())
    return statement("msgid", "", end) + statement("msgstr", text, end)


def with_fields(header: Entry, fields: dict[str, str]) -> list[str]:
    """The header's lines with these fields set. The other fields keep their order, and their lines where they can."""
    lines, end, positions = list(header.lines), line_end(header.lines[0]), header.positions["msgstr"]
    old = fields_of(header)
    fields = {name: value for name, value in fields.items() if old.get(name) != value}
    if not fields:
        return lines
    # A field may be wrapped over several lines, of which the last ends in \n.
    saved, pending = [], ""
    for position in positions[1:]:
        pending += lines[position]
        if pending.rstrip().endswith('\\n"'):
            saved.append(pending)
            pending = ""
    texts = LINE.findall(header.texts["msgstr"])
    if len(saved) != len(texts) or not lines[positions[0]].rstrip().endswith(' ""'):
        saved = [quoted(text.removesuffix("\n") + "\n") + end for text in texts]
    by_name = {name: quoted(f"{name}: {value}\n") + end for name, value in fields.items()}
    changed = [by_name.get(text.partition(":")[0], line) for text, line in zip(texts, saved, strict=True)]
    added = [line for name, line in by_name.items() if name not in old]
    for position in positions:
        lines[position] = ""
    lines[positions[0]] = "".join([f'msgstr ""{end}', *changed, *added])
    return lines
