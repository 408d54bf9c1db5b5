"""Where terms stand in a source."""

import re
from collections.abc import Iterator, Sequence

from ..codes.passage import is_word_letter
from ..decoding.hints import TermHint

_JOINED_BEFORE = re.compile(r"(?:_|[A-Za-z\d]\.)\Z")
_JOINED_AFTER = re.compile(r"_|\.[a-z\d]")


def is_part_of_name(text: str, start: int, end: int) -> bool:
    """Whether these words are a part of a name in code, such as max_size or project.json."""
    before, after = _JOINED_BEFORE.search(text, max(0, start - 2), start), _JOINED_AFTER.match(text, end)
    if before and after and before[0] == after[0] == "_":  # Markdown's emphasis, unless more letters follow.
        return text[max(0, start - 2) : start - 1].isalnum() or text[end + 1 : end + 2].isalnum()
    return bool(after or (before and (before[0] == "_" or text[start].islower())))


def places(text: str, terms: Sequence[TermHint]) -> Iterator[tuple[int, int, TermHint]]:
    """The start and end of each term in the text. A longer term hides the shorter ones inside it."""
    by_words = {" ".join(term.source.split()): term for term in terms if term.source.strip()}
    choices = [_whole_words(words) for words in sorted(by_words, key=len, reverse=True)]
    for match in re.finditer("|".join(choices), text) if choices else ():
        if not is_part_of_name(text, *match.span()):
            yield match.start(), match.end(), by_words[" ".join(match[0].split())]


def _whole_words(words: str) -> str:
    """Latin letters inside Chinese or Thai have no spaces around them, so only those of spaced scripts join a word."""
    letter = "[^\\W_\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\ud7ff]"
    before, after = f"(?<!{letter})" * is_word_letter(words[0]), f"(?!{letter})" * is_word_letter(words[-1])
    return before + r"\s+".join(map(re.escape, words.split())) + after
