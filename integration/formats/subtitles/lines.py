"""Cut a translation into cues and lines, and tell whether a viewer can read them."""

import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise

import regex

from ..documents.passages import CODE, closing
from .turns import NEW_TURN

LONGEST_LINE = 42
FASTEST_READING = 21
"""Characters a second."""
# A line holds 16 characters of Chinese, Japanese or Korean.
WIDE = LONGEST_LINE / 16
NO_SPACES = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}\p{Tibetan}]")
PAUSE = regex.compile(r"(?<=[\p{Terminal_Punctuation}…](?:</g\d+>)* ?)")
# How many characters from an even cut a punctuation mark may be, and still be the better place.
PAUSE_WORTH = 9


def length(text: str) -> float:
    """In Latin characters. Codes and combining marks take no room."""
    text = CODE.sub("", text)
    if text.isascii():
        return len(text)
    shown = (each for each in text if unicodedata.category(each) not in ("Mn", "Me", "Cf"))
    return sum(WIDE if unicodedata.east_asian_width(each) in "WF" else 1 for each in shown)


def shared_out(text: str, shares: Sequence[float], longest: float | None = None) -> list[str]:
    """The text in parts with about these shares of its length, or in fewer if it has too few words.

    A cut moves to a punctuation mark nearby, unless that makes a part longer than `longest`.
    """
    if len(shares) == 1:
        return [text]
    places = _breaks(text)
    *lengths, total = accumulate(length(text[start:end]) for start, end in pairwise([0, *places, len(text)]))
    cuts, first, done, whole = [0], 0, 0.0, sum(shares)
    for count, share in enumerate(accumulate(shares[: min(len(shares) - 1, len(places))]), 1):
        even = total * share / whole
        last = max(first, len(places) - (len(shares) - count))  # Each later part needs a word.
        near = bisect_left(lengths, even, first, last)
        costs = {}
        for at in range(max(first, near - PAUSE_WORTH), min(last, near + PAUSE_WORTH) + 1):
            rest = (total - lengths[at]) / (len(shares) - count)
            fits = longest is None or max(lengths[at] - done - text.endswith(" ", 0, places[at]), rest) <= longest
            costs[at] = not fits, abs(lengths[at] - even) - PAUSE_WORTH * bool(fits and PAUSE.match(text, places[at]))
        best = min(costs, key=costs.__getitem__)
        cuts.append(places[best])
        first, done = best + 1, lengths[best]
    return [text[start:end].strip(" ") for start, end in pairwise([*cuts, len(text)])]


def wrapped(text: str, most_lines: int, longest: float) -> list[str]:
    """In as few lines as hold it, of about one length."""
    lines = [text]
    while len(lines) < most_lines and max(map(length, lines)) > longest:
        if len(more := shared_out(text, [1] * (len(lines) + 1), longest)) == len(lines):
            break
        lines = more
    return lines


def with_pairs_closed(parts: Sequence[str], pairs: set[str]) -> list[str]:
    """A style ends with its cue, so one that a cut falls in is closed there, and opened again in the next part."""
    closed, opened = [], []
    for part in parts:
        start = "".join(opened)
        for code in CODE.findall(part):
            if code in pairs:
                opened.append(code)
            elif opened and code == closing(opened[-1]):
                opened.pop()
        closed.append(start + part + "".join(map(closing, reversed(opened))))
    return closed


def _breaks(text: str) -> list[int]:
    """Where a line may start: at a word, with the codes that open before it, and not so as to look like a new turn."""
    pieces, places = CODE.split(text), []
    for index, (piece, start) in enumerate(zip(pieces, accumulate(map(len, pieces), initial=0), strict=False)):
        if index % 2 == 0:
            places += range(start, start + len(piece))
    bare = "".join(pieces[::2])
    if NO_SPACES.search(bare):
        from icu4py.breakers import LineBreaker  # loads 40 MB of libraries, which spaced text never needs

        starts = list(accumulate(map(len, LineBreaker(bare, "und"))))[:-1]
    else:
        starts = [space.end() for space in regex.finditer(r"(?<=\S) ++(?![!?:;»%])(?<!« )(?=\S)", bare)]
    closings = regex.compile(r"(?:</g\d+>)*")
    ends = (closings.match(text, places[start - 1] + 1) for start in starts if not NEW_TURN.match(bare, start))
    return [found.end() for found in ends if found]
