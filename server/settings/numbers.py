"""Typed numbers that mean one thing in English and another in German."""

import re

from ..errors import RiffleError

_GROUPED = re.compile(r"\+?[1-9]\d{0,2}\.\d{3}")
_SEPARATED = re.compile(r"[+-]?(?=.*\d)[\d.,'’\s]{1,40}")


def check_unambiguous(name: str, typed: str, *, whole: bool = False) -> None:
    """Refuse `20.000`, `20,000` and `1,5`. A full stop that cannot be a thousands separator is a decimal point."""
    typed = typed.strip()
    if _GROUPED.fullmatch(typed):
        small = f"{float(typed):g}" if typed.endswith("0") else f"{typed}0"
        other = "" if whole and not typed.endswith("000") else f", or {small} if that is what you mean"
        raise RiffleError(f"For {name}, {typed} can be read in two ways. Write {typed.replace('.', '')}{other}.")
    if len(typed) <= 40 and _SEPARATED.fullmatch(typed) and not re.fullmatch(r"[+-]?\d*\.?\d*", typed):
        example = "20000" if whole else "20000 or 1.5"
        raise RiffleError(f"For {name}, write {typed!r} with no comma or thousands separator, like {example}.")
