"""Pure checks on translations: what a translator sends back, what a file holds, and what the model writes."""

from .checks import Finding, check_translation
from .columns import column_warnings
from .edits import agreement, edit_share
from .glossary import Glossary, Term
from .placeholders import placeholder_problem
from .repair import repair_placeholders

__all__ = [
    "Finding",
    "Glossary",
    "Term",
    "agreement",
    "check_translation",
    "column_warnings",
    "edit_share",
    "placeholder_problem",
    "repair_placeholders",
]
