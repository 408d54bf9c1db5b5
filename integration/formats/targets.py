"""The language that a PO or XLIFF file says its translations are in."""

from pathlib import Path

from .errors import naming
from .options import ReadOptions
from .registry import named_format


def is_bilingual(path: Path) -> bool:
    """Whether its format keeps each translation beside its source, with a state."""
    return named_format(path).has_states


def stated_target(path: Path) -> str | None:
    """Only the start of the file is read."""
    with naming(path):
        return named_format(path).load()(path, ReadOptions()).stated_target()
