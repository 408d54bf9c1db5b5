"""The language that a PO or XLIFF file says its translations are in."""

from pathlib import Path

from .errors import naming
from .options import ReadOptions
from .registry import FORMATS, PO, XLIFF


def is_bilingual(path: Path) -> bool:
    """Whether its format keeps each translation beside its source, with a state."""
    kind = FORMATS.get(path.suffix.lower())
    return kind is not None and kind.reader in (PO.reader, XLIFF.reader)


def stated_target(path: Path) -> str | None:
    """Only the start of the file is read."""
    if not is_bilingual(path):
        return None
    with naming(path):
        if FORMATS[path.suffix.lower()] is PO:
            from .po.catalogue import Catalogue

            return Catalogue(path, ReadOptions()).language
        from .xml_files import first_attribute

        with path.open("rb") as file:
            return first_attribute(file, ("trgLang", "target-language"), until="file")
