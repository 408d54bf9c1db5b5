"""The regular expressions with which a project names codes of its own."""

from collections.abc import Sequence

import regex

from ..errors import ModelError
from .code import Code

MOST_PATTERNS, LONGEST_PATTERN = 20, 200
_SECONDS = 1.0
_MOST_REPEATS = 10_000
_PROBES = [character * 200 + "\0" for character in "aA1 _"]


class SlowPatternError(ModelError):
    """A pattern ran out of time on a text."""


def check_patterns(patterns: Sequence[str]) -> None:
    """Raises ValueError, with the fix, for patterns that cannot be used."""
    if len(patterns) > MOST_PATTERNS:
        raise ValueError(f"there are {len(patterns)} code patterns: keep at most {MOST_PATTERNS}, or join some with |")
    for pattern in patterns:
        if len(pattern) > LONGEST_PATTERN:
            raise ValueError(f"the code pattern {pattern[:30]}… is over {LONGEST_PATTERN} characters long: split it")
        if _repeats(pattern) > _MOST_REPEATS:
            raise ValueError(f"the code pattern {pattern} has too large counts in braces: use + in their place")
        try:
            if regex.search(pattern, ""):
                raise ValueError(f"the code pattern '{pattern}' matches an empty text: make it need a character")
            for probe in _PROBES:
                pattern_codes(probe, [pattern])
        except regex.error as error:
            raise ValueError(
                f"the code pattern {pattern} is not a regular expression ({error}): put \\ before a literal sign"
            ) from None
        except SlowPatternError as error:
            raise ValueError(str(error)) from None


def pattern_codes(text: str, patterns: Sequence[str]) -> list[Code]:
    """Where the patterns match. Matches of different patterns may overlap, and empty matches are left out."""
    spans = set()
    for pattern in patterns:
        try:
            spans.update(match.span() for match in regex.finditer(pattern, text, timeout=_SECONDS) if match[0])
        except TimeoutError:
            raise SlowPatternError(
                f"The code pattern {pattern} takes too long on {text[:30]!r}. Rewrite it in code_patterns without a "
                "repeat inside a repeat."
            ) from None
    return [Code("pattern", text[start:end], start, end, text[start:end]) for start, end in sorted(spans)]


def _repeats(pattern: str) -> int:
    """The product of the least counts, as in {100}. Compiling unrolls them, and no timeout covers that."""
    product = 1
    for count in regex.findall(r"\{\s*(\d+)", pattern):
        product *= max(1, int(count))
    return product
