"""The last resort: puts the slots that a model lost or misplaced where they stood in the source."""

import re
from bisect import bisect_left
from collections import Counter
from itertools import groupby

from .layout import one_line
from .order import is_complete
from .passage import Marked, Passage, has_words, is_word_letter

_TOKEN = re.compile(r"\s+|\w+(?:[-'’]\w+)*|.")
_QUOTES = set("\"'„“”‚‘’«»‹›「」")
_REACH = 12
"""How many tokens either side of the proportional place are searched for the words that stood next to a slot."""

Tokens = list[str | int]


def place(passage: Passage, marked: Marked) -> tuple[Marked, list[int]]:
    """The output with every slot once, in the source's order, and the slots that are not simply where it had them."""
    marked = _without_invented(marked, len(passage.slots))
    written = [piece for piece in marked if isinstance(piece, int)]
    if sorted(written) == list(range(len(passage.slots))):
        # Only their order is wrong, and the sentence has a place for each.
        in_order = iter(range(len(written)))
        refilled = [next(in_order) if isinstance(piece, int) else piece for piece in marked]
        if is_complete(passage, refilled):
            return refilled, [index for index, was in enumerate(written) if index != was]
    kept = _longest_rising(list(dict.fromkeys(written)))
    kept -= _in_empty_pairs(passage, marked)
    source, output = _tokens(passage.marked, set(range(len(passage.slots)))), _tokens(marked, set(kept))
    places = {token: place for place, token in enumerate(source) if isinstance(token, int)}
    anchors = [(places[token], place) for place, token in enumerate(output) if isinstance(token, int)]
    result: Tokens = []
    source_start = output_start = 0
    for source_end, output_end in (*anchors, (len(source), len(output))):
        opens = bool(result) and passage.slots[int(result[-1])].role == "open"
        result += _spread(passage, source[source_start:source_end], output[output_start:output_end], opens)
        result += output[output_end : output_end + 1]
        source_start, output_start = source_end + 1, output_end + 1
    sure = kept - {index for index, count in Counter(written).items() if count > 1}
    return _pieces(passage, result), [index for index in range(len(passage.slots)) if index not in sure]


def _without_invented(marked: Marked, slots: int) -> Marked:
    known = [" " if isinstance(piece, int) and piece >= slots else piece for piece in marked]
    joined: Marked = []
    for is_words, group in groupby(known, lambda piece: isinstance(piece, str)):
        pieces = list(group)
        joined += ["".join(map(str, pieces))] if is_words else pieces
    return joined


def _longest_rising(indices: list[int]) -> set[int]:
    """The most indices that are in order already."""
    ends: list[int] = []
    before: dict[int, int | None] = {}
    for index in indices:
        length = bisect_left(ends, index)
        before[index] = ends[length - 1] if length else None
        ends[length : length + 1] = [index]
    kept, last = set(), ends[-1] if ends else None
    while last is not None:
        kept.add(last)
        last = before[last]
    return kept


def _in_empty_pairs(passage: Passage, marked: Marked) -> set[int]:
    """The slots of pairs around no word."""
    words, words_before = 0, {}
    for piece in marked:
        if isinstance(piece, int):
            words_before.setdefault(piece, words)
        else:
            words += has_words([piece])
    closings = ((slot.parent, index) for index, slot in enumerate(passage.slots) if slot.role == "close")
    return {end for pair in closings if words_before.get(pair[0], -1) == words_before.get(pair[1]) for end in pair}


def _tokens(marked: Marked, wanted: set[int]) -> Tokens:
    """Words, marks, spaces, and the first of each wanted slot. A script without spaces has a token for each letter."""
    tokens: Tokens = []
    for piece in marked:
        if isinstance(piece, str):
            tokens += [part for word in _TOKEN.findall(piece) for part in ([word] if is_word_letter(word[0]) else word)]
        elif piece in wanted:
            wanted.remove(piece)
            tokens.append(piece)
        else:
            tokens.append(" ")
    return tokens


def _spread(passage: Passage, source: Tokens, output: Tokens, opens: bool) -> Tokens:
    """Puts the slots of a stretch of the source into the stretch of the output that matches it.

    `opens` says that a pair has just opened, so that a word must come before it closes.
    """
    solid = [(place, token) for place, token in enumerate(output) if isinstance(token, str) and not token.isspace()]
    said = [token for token in source if isinstance(token, str) and not token.isspace()]
    # An empty text marks each end, so that a slot at an end of the source is drawn to that end of the output.
    written, beside = ["", *(token for _, token in solid), ""], ["", *said, ""]
    result: Tokens = []
    passed = earliest = copied = 0
    for place, token in enumerate(source):
        if isinstance(token, str):
            passed += not token.isspace()
            continue
        role = passage.slots[token].role
        if opens:
            earliest = next((at + 1 for at in range(earliest, len(solid)) if solid[at][1][0].isalnum()), earliest)
        latest = max(earliest, len(solid) - (role == "open"))
        aim = passed * len(solid) / max(1, len(said))
        near = min(max(round(aim), earliest), latest)
        gap = max(
            range(max(earliest, near - _REACH), min(latest, near + _REACH) + 1),
            key=lambda gap: (
                _alike(beside[passed], written[gap]) + _alike(beside[passed + 1], written[gap + 1]),
                role == "open" and written[gap + 1][:1].isalnum(),
                -abs(gap - aim),
            ),
        )
        end = max(copied, solid[gap - 1][0] + 1 if gap else 0)
        spaces = [" " if _is_space(source, side) else "" for side in (place - 1, place + 1)]
        result += [*output[copied:end], spaces[0], token, spaces[1]]
        copied, earliest, opens = end, gap, role == "open"
    return [*result, *output[copied:]]


def _is_space(tokens: Tokens, place: int) -> bool:
    return 0 <= place < len(tokens) and isinstance(token := tokens[place], str) and token.isspace()


def _alike(said: str, written: str) -> bool:
    said, written = said.casefold(), written.casefold()
    return said[:4] == written[:4] or {said, written} <= _QUOTES


def _pieces(passage: Passage, tokens: Tokens) -> Marked:
    """Tokens joined again. A pair that is still empty gets the source's words: a link needs a title."""
    marked: Marked = []
    words: list[str] = []
    for token in tokens:
        if isinstance(token, str):
            words.append(token)
            continue
        slot = passage.slots[token]
        if slot.role == "close" and slot.parent == token - 1 and not has_words(words):
            words = [str(passage.marked[2 * token])]
        marked += [_joined(words), token]
        words = []
    return [*marked, _joined(words)]


def _joined(words: list[str]) -> str:
    """Without the spaces that a removed stand-in leaves behind."""
    return re.sub(r" (?=[.,](?: |$))", "", one_line("".join(words)))
