"""Write PO files."""

import re
import time
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path

from ..records import BatchRow, Unit
from ..rendering import MACHINE_NOTE
from .header import UTF8, new_fields, new_header
from .plurals import usual_rule
from .reading import REPEAT
from .strings import statement


def write(path: Path, units: Iterable[Unit], source_lang: str, target_lang: str) -> None:
    fields = new_fields({}, target_lang, usual_rule(target_lang).text, time.time())
    repeats: dict[bytes, int] = {}
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(new_header(fields | UTF8 | {"X-Source-Language": source_lang}))
        for unit in units:
            file.write("\n" + _entry(unit, _free_context(unit, repeats)))


def write_batch(path: Path, rows: Iterable[BatchRow], source_lang: str, target_lang: str) -> None:
    units = (Unit(row.source, row.translation, context=row.id, note=row.context, unfinished=row.draft) for row in rows)
    write(path, units, source_lang, target_lang)


def _free_context(unit: Unit, repeats: dict[bytes, int]) -> str:
    """Gettext allows a message once in each context, so a repeat gets a number, which the reader takes off again."""

    def digest(context: str) -> bytes:
        return blake2b(f"{context}\0{unit.source}".encode(), digest_size=12).digest()

    context = unit.context or ""
    first = key = digest(context)
    while key in repeats:
        repeats[first] += 1
        context = f"{unit.context or ''} ({repeats[first]})"
        key = digest(context)
    repeats[key] = 1
    return context


def _entry(unit: Unit, context: str) -> str:
    fuzzy = bool(unit.unfinished and not unit.target)
    flags = ["fuzzy"] * fuzzy + [REPEAT] * (context != (unit.context or ""))
    comments = [f"# {MACHINE_NOTE}"] * (fuzzy and unit.machine)
    comments += [f"#. {line}".rstrip() for line in re.split(r"\r\n?|\n", unit.note)] if unit.note else []
    comments += [f"#: {' '.join(unit.unit_id.split())}"] if unit.unit_id else []
    comments += [f"#, {', '.join(flags)}"] if flags else []
    return (
        "".join(f"{comment}\n" for comment in comments)
        + (statement("msgctxt", context) if context else "")
        + statement("msgid", unit.source)
        + statement("msgstr", _with_edges(unit.target or unit.unfinished, unit.source))
    )


def _with_edges(target: str | None, source: str) -> str:
    """Gettext wants a line break at either end of a translation exactly if its source has one."""
    if not target:
        return ""
    if source.startswith("\n") != target.startswith("\n"):
        target = "\n" + target if source.startswith("\n") else target.lstrip("\n")
    if source.endswith("\n") != target.endswith("\n"):
        target = target + "\n" if source.endswith("\n") else target.rstrip("\n")
    return target
