"""JSON as entries. Python's parser checks it and reads its strings, but does not say where anything stands."""

import json
import re
from collections.abc import Callable

from .. import limits
from ..errors import FormatError
from .entries import Entry, check_depth, whole_characters

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\[\]]|[^\s,:{}\[\]"]++')


def json_entries(text: str, row_at: Callable[[int], int]) -> Entry:
    """A blank file has no entries."""
    top = Entry("", 0, len(text), children=[], is_list=True)
    if not text.strip():
        return Entry("", 0, len(text))
    _check(text)
    opened, named = [top], None
    for token in _TOKEN.finditer(text):
        word, group = token[0], opened[-1]
        if word in "}]":
            closed = opened.pop()
            closed.end, closed.value = token.end(), (closed.value[0], token.end())
        elif named is None and not group.is_list:
            named = Entry(_string(token, row_at), token.start(), 0, key_end=token.end() - 1)
        elif group.children is not None:
            entry, named = named or Entry(str(len(group.children)), token.start(), 0), None
            entry.end, entry.value = token.end(), token.span()
            group.children.append(entry)
            if word in "{[":
                entry.children, entry.is_list, entry.has_commas = [], word == "[", True
                check_depth(len(opened), row_at(token.start()))
                opened.append(entry)
            elif word[0] == '"':
                entry.text = _string(token, row_at)
    return (top.children or [top])[0]


def _string(token: re.Match[str], row_at: Callable[[int], int]) -> str:
    return whole_characters(json.loads(token[0]), row_at(token.start())) if "\\" in token[0] else token[0][1:-1]


def _check(text: str) -> None:
    try:
        json.loads(text, parse_int=len, object_pairs_hook=len)  # The hooks keep nothing.
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at").removesuffix(" starting")
        raise FormatError(f"the JSON is broken at column {error.colno} ({reason}). Correct it.", error.lineno) from None
    except RecursionError:
        check_depth(limits.MAX_DEPTH + 1, 0)
