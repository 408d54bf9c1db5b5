"""Where sentences end: as sentencex finds, with rules for the scripts and the abbreviations that it misses.

In doubt two sentences stay together, as that still translates well and half a sentence does not.
"""

from collections.abc import Iterator
from itertools import pairwise

import regex
import sentencex

from .languages import parse

LETTER = regex.compile(r"</?[xg]\d+/?>(*SKIP)(*FAIL)|\p{L}")
# Such as a footnote's mark, which belongs to the sentence before it.
TAGS_AFTER_STOP = regex.compile(r"""(?<=\p{Sentence_Terminal}["'”’»)]?)(?:<x\d+/>)++(?=\s|$|\p{Han})""")
# Khmer's khan, except in ។ល។ ("and so on"), and Tibetan's shad, which may be doubled across a space.
SCRIPT_STOP = regex.compile(r"""។ល។(*SKIP)(*FAIL)|(?:[។៕]++|[།-༑](?: ?[།-༑])*+)["'”’»)]*+(?:<x\d+/>)*+\s*+""")

# No list has every abbreviation, so a full stop before a small letter or an amount is taken for one (as in UAX #29).
STOP_INSIDE_SENTENCE = regex.compile(
    r"(?<=\p{Cased}\.[^\S\n]+)[(~<>≤≥\p{Sc}]{0,2}(?:\p{Sentence_Break=Lower}(?![.)]\s)|\d++(?![.)]\s))"
    # With no space after it, it is part of a name or an address.
    r"|(?<=[.!?])[!-~\p{Cased}]"
)
AFTER_ENGLISH_ABBREVIATION = regex.compile(
    r"(?<=\b(?:abbr|appr|approx|appt|asst|assoc|attn|avg|ca|cf|ch|chap|dept|eq|esp|excl|ext|figs?|govt|incl|intl"
    r"|natl|para|pp|qty|ref|resp|tbsp|tel|tsp|viz|vol|vs)\.[^\S\n]+)",
    regex.IGNORECASE,
)

# Thai ends a sentence with a space, but also puts one between clauses, names and the items of a list.
THAI_SPACE = regex.compile(r"(?<=[ก-ฮะ-ๅ็-๎]) ++(?=[ก-ฮเ-ไ])")
# "That", "such as", "namely" and "is" before the space; "and", "or", "which", "in order to" and the like after it.
THAI_GOES_ON = regex.compile(
    r"(?<=(?:ว่า|เช่น|ได้แก่|คือ|และ|หรือ) +)|และ|หรือ|ซึ่ง|เพื่อ(?!น)|โดย|เช่น|ได้แก่|รวมทั้ง|รวมถึง|เพราะ|จึง|คือ|ว่า|ก็|จะ"
)
SHORTEST_THAI_SENTENCE = 20
# sentencex takes quadratic time over quotation marks, so it is given this many characters at once.
WINDOW = 4000


def sentence_ends(text: str, tag: str | None) -> Iterator[int]:
    """The position after each sentence and its spaces. The last is the end of the text."""
    language = parse(tag or "en")
    code = (language and language.language) or "en"
    bare = TAGS_AFTER_STOP.sub(lambda tags: " " * len(tags[0]), text) if "<" in text else text
    ends = {end for end in _punctuated_ends(bare, code) if not _after_abbreviation(bare, end, code)}
    if not text.isascii():
        ends.update(stop.end() for stop in SCRIPT_STOP.finditer(text))
        ends.update(_thai_ends(text))
    edges = [0, *sorted(ends - {0, len(text)}), len(text)]
    # A piece without letters, such as the number of a list's item, joins the next sentence, or else the last.
    worded = [end for start, end in pairwise(edges) if LETTER.search(bare, start, end)]
    yield from worded[:-1]
    yield len(text)


def _punctuated_ends(text: str, code: str) -> Iterator[int]:
    """A window's last sentence may go on, so the next window starts with it."""
    start = 0
    while len(text) - start > WINDOW:
        ends = [start + end for end in _ends_within(text[start : start + WINDOW], code)][:-1]
        yield from ends
        start = ends[-1] if ends and ends[-1] > start else start + WINDOW
    yield from (start + end for end in _ends_within(text[start:], code))


def _ends_within(text: str, code: str) -> Iterator[int]:
    end = 0
    for sentence in sentencex.segment(code, text):  # pyright: ignore[reportAttributeAccessIssue]
        if (start := text.find(sentence, end)) < 0:
            return
        end = start + len(sentence)
        yield end


def _after_abbreviation(text: str, end: int, code: str) -> bool:
    return bool(STOP_INSIDE_SENTENCE.match(text, end) or (code == "en" and AFTER_ENGLISH_ABBREVIATION.match(text, end)))


def _thai_ends(text: str) -> Iterator[int]:
    """The spaces that stand between two long stretches of Thai, with no word that joins them."""
    edges = [0, *(space.end() for space in THAI_SPACE.finditer(text)), len(text)]
    for (start, end), (_, following) in pairwise(pairwise(edges)):
        if min(end - start, following - end) >= SHORTEST_THAI_SENTENCE and not THAI_GOES_ON.match(text, end):
            yield end
