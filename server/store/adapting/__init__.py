"""Carries a difference of case, final punctuation, numbers or codes from one source over to its translation.

Whatever is in doubt gives None, and the pair is then only a near match.
"""

from ....training.codes.comparing import placeholder_problem
from . import case, endings, values
from .outline import outline, shape

__all__ = ["adapt", "shape"]


def adapt(old_source: str, target: str, new_source: str, target_lang: str) -> str | None:
    """The translation of `new_source`, made from `target`, which translates `old_source`."""
    old, new = outline(old_source.strip()), outline(new_source.strip())
    if old.shape != new.shape or old_source.strip().count("\n") != new_source.strip().count("\n"):
        return None
    text = values.carry(old, new, target.strip(), target_lang)
    text = text and endings.carry(old.ending, new.ending, text, target_lang)
    text = text and case.carry(old.wording, new.wording, text, target_lang)
    return text if text and not placeholder_problem(new_source, text) else None
