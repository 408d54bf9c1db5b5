"""Where terms stand in a source."""

import re
from collections.abc import Sequence

from ..codes.passage import is_word_letter
from ..decoding.hints import TermHint

_JOINED_BEFORE = re.compile(r"(?:_|[A-Za-z\d]\.|[@$\\]|(?<!\S)(?:--|[.~]?/))\Z")
_JOINED_AFTER = re.compile(r"_|\.[a-z\d]|\\|\(\)|/(?!\w)")


def is_part_of_name(text: str, start: int, end: int) -> bool:
    """Whether these words are a part of a name in code, such as max_size, project.json, --path or scripts/*."""
    before, after = _JOINED_BEFORE.search(text, max(0, start - 2), start), _JOINED_AFTER.match(text, end)
    if before and after and before[0] == after[0] == "_":  # Markdown's emphasis, unless more letters follow.
        return text[max(0, start - 2) : start - 1].isalnum() or text[end + 1 : end + 2].isalnum()
    # A capital after a full stop starts a sentence.
    return bool(after or (before and (before[0][-1] != "." or text[start].islower())))


def places(text: str, terms: Sequence[TermHint]) -> list[tuple[int, int, TermHint]]:
    """The start and end of each term in the text, in order. A longer term hides the shorter ones inside it."""
    found, taken = [], set[int]()
    for term in sorted(terms, key=lambda term: -len(term.source)):
        words, start = " ".join(term.source.split()), -1
        while words and (start := text.find(words, start + 1)) >= 0:
            end = start + len(words)
            is_whole = not (
                _is_inside_word(text, start) or _is_inside_word(text, end) or is_part_of_name(text, start, end)
            )
            if is_whole and taken.isdisjoint(range(start, end)):
                found.append((start, end, term))
                taken.update(range(start, end))
    return sorted(found, key=lambda place: place[0])


def _is_inside_word(text: str, position: int) -> bool:
    return 0 < position < len(text) and all(
        each != "_" and is_word_letter(each) for each in text[position - 1 : position + 1]
    )
