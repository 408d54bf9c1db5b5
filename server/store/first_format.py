"""What an upgrade from format 1 has to find out from the files themselves, as that format did not store it."""

from contextlib import suppress
from pathlib import Path

from ...integration.formats import FormatError, is_bilingual, read_units
from . import imports, projects, segments
from .database import Database
from .imports import Import


def count_unused_translations(db: Database, copies: Path) -> None:
    """Format 1 passed over the translations in a pool's files. Count them, so that the status can say so."""
    for project_id in projects.ids(db):
        for file in imports.current(db, project_id):
            if file.role == "pool" and file.reading == 1 and file.unused_translations is None:
                with suppress(FormatError):  # a lost copy must not stop the upgrade, and a delivery reports it
                    _count(db, file, copies / file.file)


def _count(db: Database, file: Import, copy: Path) -> None:
    if copy.suffix.lower() in (".txt", ".docx") and not file.options.separator:
        return
    unused, is_wholly_translated = 0, True
    for unit in read_units(copy, file.options):
        is_wholly_translated &= bool(unit.target)
        if unit.target and (
            segment := segments.by_key(db, file.project_id, segments.key_of(unit.source.replace("\n", " ")))
        ):
            unused += segment.state != "translated"
    if is_wholly_translated and not is_bilingual(copy):
        imports.note_unused_translations(db, file.id, 0, "ignored")
    else:
        imports.note_unused_translations(db, file.id, unused, "finished")
