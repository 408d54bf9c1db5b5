"""Pure checks on translations: what a translator sends back, what a file holds, and what the model writes."""

from .checks import Finding, check_translation
from .columns import column_warnings
from .edits import agreement, edit_share

__all__ = [
    "Finding",
    "agreement",
    "check_translation",
    "column_warnings",
    "edit_share",
]
