"""Write PO files."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from hashlib import blake2b
from pathlib import Path

import polib

from ..records import Unit
from .plurals import plural_forms


def write(path: Path, units: Iterable[Unit], source_lang: str, target_lang: str) -> None:
    header = polib.POFile()
    header.metadata["X-Source-Language"] = source_lang
    repeats: dict[bytes, int] = {}
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(header_text(header, target_lang, plural_forms(None, target_lang).rule))
        for unit in units:
            # Gettext allows a message once in each context, so a repeat gets a context of its own.
            key = blake2b(f"{unit.context or ''}\0{unit.source}".encode(), digest_size=12).digest()
            count = repeats[key] = repeats.get(key, 0) + 1
            context = unit.context if count == 1 else f"{unit.context or 'repeat'} ({count})"
            entry = polib.POEntry(
                msgid=unit.source, msgstr=_with_edges(unit.target, unit.source), msgctxt=context or None
            )
            entry.comment = re.sub(r"\r\n?", "\n", unit.note or "")
            entry.occurrences = [(place, "") for place in (unit.unit_id or "").split()]
            file.write("\n" + entry.__unicode__(0))


def header_text(header: polib.POFile, language: str | None, plural_rule: str) -> str:
    """The header, with every field that `msgfmt -c` looks for."""
    fields = header.metadata
    for name, unfilled, value in (
        ("Project-Id-Version", "PACKAGE VERSION", "Riffle"),
        ("Last-Translator", "FULL NAME", "Riffle"),
        ("Language-Team", "LANGUAGE", "none"),
    ):
        if fields.get(name, unfilled).startswith(unfilled):
            fields[name] = value
    fields["PO-Revision-Date"] = datetime.now(UTC).strftime("%Y-%m-%d %H:%M%z")
    fields["MIME-Version"] = "1.0"
    fields["Content-Type"] = "text/plain; charset=UTF-8"
    fields["Content-Transfer-Encoding"] = "8bit"
    fields["Plural-Forms"] = plural_rule
    if language:
        fields["Language"] = language.replace("-", "_")
    header.metadata_is_fuzzy = False
    return str(header)


def _with_edges(target: str | None, source: str) -> str:
    """Gettext wants a line break at either end of a translation exactly if its source has one."""
    if not target:
        return ""
    if source.startswith("\n") != target.startswith("\n"):
        target = "\n" + target if source.startswith("\n") else target.lstrip("\n")
    if source.endswith("\n") != target.endswith("\n"):
        target = target + "\n" if source.endswith("\n") else target.rstrip("\n")
    return target
