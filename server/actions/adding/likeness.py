"""Tells by their sources whether a file on disk is a version of an import, where their paths leave it open."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from ....integration.formats import FormatError, ReadOptions, is_bilingual, named_format, read_units
from ...store import imports
from ...store.database import Database
from ...store.imports import Import
from ...store.incoming import Outline
from ...text import normalize
from .versions import unit_changes

SAMPLE_UNITS = 2000
KEYED_UNITS = 50


def sources_in(path: Path, options: ReadOptions, most: int | None = SAMPLE_UNITS) -> list[str]:
    """The distinct sources of the file's first units."""
    units = read_units(path, options.model_copy(update={"need_targets": False}))
    try:
        return list(dict.fromkeys(normalize(unit.source) for unit in islice(units, most)))
    except FormatError:
        return []  # Reading it in full says what is wrong.


def has_only_keys(db: Database, file: Import, path: Path) -> bool:
    """Whether an XLIFF file mostly has the import's keys where that has texts, as its delivery does."""
    if named_format(path).has_keys:
        return False
    if not is_bilingual(path) or path.suffix.lower() in (".po", ".pot"):  # A delivered PO file keeps them in comments.
        return False
    keys = imports.keys(db, file.id, SAMPLE_UNITS)
    sources = sources_in(path, file.options, KEYED_UNITS)
    return 2 * len(keys.intersection(sources)) > len(sources)


def are_versions(db: Database, pairs: Iterable[tuple[Import, Path]]) -> bool:
    """Whether the imports and the files have half of their sources in common. An edited source counts as half."""
    same = edited = total = 0
    for file, path in pairs:
        old, new = imports.sources(db, file.id, SAMPLE_UNITS), sources_in(path, file.options)
        shared = set(old) & set(new)
        added, removed = ([Outline(text, None, None) for text in side if text not in shared] for side in (new, old))
        same += len(shared)
        edited += unit_changes(added, removed).changed
        total += len(old) + len(new)
    return same > 0 and same + edited / 2 >= total / 4
