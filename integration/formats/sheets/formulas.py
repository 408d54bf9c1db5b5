"""Keep text from becoming a formula when a spreadsheet opens a CSV or TSV file."""

import re

RISKY = re.compile(r"'*[\t\r\n ]*[=+\-@]")


def is_formula(saved: str) -> bool:
    """Whether a spreadsheet would run a cell as it is saved."""
    return saved[:1] != "'" and bool(RISKY.match(saved))


def guarded(text: str) -> str:
    return "'" + text if RISKY.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text[:1] == "'" and RISKY.match(text) else text
