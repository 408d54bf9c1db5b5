"""A name with values, as it is typed: `mine:alpha=0.5,beta=2`."""

import json
import re
from ast import literal_eval
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

_BEFORE_A_KEY = re.compile(r"[:,] ?(?=[\w-]+=)")


def split_assignments(text: str) -> tuple[str, dict[str, str]]:
    """A comma or a colon may stand in a value, unless a key and `=` follow it."""
    name, *assignments = _BEFORE_A_KEY.split(text.strip())
    return name, dict(each.split("=", 1) for each in assignments)


def join_assignments(name: str, typed: Mapping[str, str]) -> str:
    return name + ":" * bool(typed) + ",".join(f"{key}={value}" for key, value in typed.items())


def value_of(typed: str) -> Any:
    """A number, a truth value or a list if it is written as in JSON or Python, and otherwise the text itself."""
    for read in (json.loads, literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return read(typed)
    return typed
