"""Read and write units in any format."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from . import text
from .errors import naming
from .files import replacing
from .options import ReadOptions
from .records import LeftOut, Unit, ignore
from .registry import READABLE, WRITABLE, module_for


def read_units(
    path: Path, options: ReadOptions, target_path: Path | None = None, *, left_out: LeftOut = ignore
) -> Iterator[Unit]:
    with naming(path):
        if target_path:
            yield from text.read_aligned(path, target_path, options, left_out)
        else:
            yield from module_for(path, READABLE).read(path, options, left_out)


def write_units(path: Path, units: Iterable[Unit], source_lang: str, target_lang: str) -> int:
    count = 0

    def counted() -> Iterator[Unit]:
        nonlocal count
        for unit in units:
            count += 1
            yield unit

    with replacing(path) as temporary:
        module_for(path, WRITABLE).write(temporary, counted(), source_lang, target_lang)
    return count
