"""The readers and writers of files. A damaged file may raise a `FormatError`, and nothing else."""

from contextlib import suppress
from pathlib import Path

from riffle.integration.formats import FormatError, ReadOptions, Rendering, deliver, read_units
from riffle.integration.formats.registry import BUILT_IN

# An Office file is a zip, whose checksums stop nearly every mutation before it reaches Riffle's code.
ZIPPED = (".xlsx", ".xlsm", ".docx", ".pptx")
_FIRST_SUFFIXES = {each.location: suffix for suffix, each in reversed(BUILT_IN.items())}
SUFFIXES = sorted({*_FIRST_SUFFIXES.values()} - {*ZIPPED})
OPTIONS = ReadOptions(source_lang="en", target_lang="ru")
AWKWARD = "Да \"a\" 'b' <c> & \\ #d: =e"


def read_and_deliver(path: Path, content: bytes, target: bytes | None) -> None:
    """`target` is the file with its translations, in a format that has one."""
    kind, target_path = BUILT_IN[path.suffix], None
    path.write_bytes(content)
    if target is not None and kind.takes_target_file:
        (target_path := path.with_stem("ru")).write_bytes(target)
    try:
        units = list(read_units(path, OPTIONS, target_path))
    except FormatError as error:
        assert error.file
        return
    assert all(unit.source.strip() for unit in units)
    "".join(f"{unit.source}{unit.target}{unit.unit_id}{unit.note}" for unit in units).encode()
    if kind.delivers and not target_path:
        texts = [Rendering(f"{unit.source} {AWKWARD}", human=bool(at % 2)) for at, unit in enumerate(units)]
        with suppress(FormatError):
            deliver(path, OPTIONS, path.with_stem("delivered"), texts)
