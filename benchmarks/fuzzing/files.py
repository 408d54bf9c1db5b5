"""The readers and writers of files. A damaged file may raise a `FormatError`, and nothing else.

An app's file that can be read must also be delivered, and the delivery must read back with every translation.
"""

from contextlib import suppress
from pathlib import Path

from riffle.integration.formats import (
    FormatError,
    ReadOptions,
    Rendering,
    open_document,
    read_units,
    units_of,
    write_document,
)
from riffle.integration.formats.registry import BUILT_IN

# An Office file is a zip, whose checksums stop nearly every mutation before it reaches Riffle's code.
ZIPPED = (".xlsx", ".xlsm", ".docx", ".pptx")
_FIRST_SUFFIXES = {each.location: suffix for suffix, each in reversed(BUILT_IN.items())}
SUFFIXES = sorted({*_FIRST_SUFFIXES.values()} - {*ZIPPED})
OPTIONS = ReadOptions(source_lang="en", target_lang="ru")
AWKWARD = 'Да "a" l\'b <c> & \\ #d: =e'


def read_and_deliver(path: Path, content: bytes, target: bytes | None) -> None:
    """`target` is the file with its translations, in a format that has one."""
    kind, target_path = BUILT_IN[path.suffix], None
    path.write_bytes(content)
    if target is not None and kind.takes_target_file:
        (target_path := path.with_stem("ru")).write_bytes(target)
    try:
        units = list(units_of(document := open_document(path, OPTIONS, target_path)))
    except FormatError as error:
        assert error.file
        return
    assert all(unit.source.strip() for unit in units)
    "".join(f"{unit.source}{unit.target}{unit.unit_id}{unit.note}" for unit in units).encode()
    texts = [Rendering(f"{unit.source.strip()} {AWKWARD}", human=bool(at % 2)) for at, unit in enumerate(units)]
    if kind.has_keys:
        write_document(document, out := path.with_stem("delivered"), texts)
        again = read_units(path, OPTIONS, out) if kind.takes_target_file else read_units(out, OPTIONS)
        assert not units or all(AWKWARD in (unit.target or unit.unfinished or "") for unit in again)
    elif kind.delivers and not target_path:
        with suppress(FormatError):
            write_document(document, path.with_stem("delivered"), texts)
