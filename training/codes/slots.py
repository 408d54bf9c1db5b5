"""Turns one line of words and codes into a passage, with as few stand-ins as will do."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from .code import Code
from .layout import one_line
from .passage import TOP, Marked, Part, Passage, Slot, has_words

_TAKES_NEXT_ARGUMENT = re.compile(r"%(?![%(]|L?\d+[$!]|L?\d+\b(?!\.\d))|\{(?:[:!][^{}]*+)?\}")
_JOINER = re.compile(r"[-/:.,_=+|@]*")


@dataclass(frozen=True)
class Wrap:
    """A line break inside a sentence."""

    text: str


Item = str | Slot | Wrap


def slot_of(code: Code, text: str) -> Slot:
    """`text` is the code with whatever else must stay with it."""
    ordered = code.kind == "literal" or bool(_TAKES_NEXT_ARGUMENT.search(code.text))
    return Slot((text,), (code.text,), code.kind, code.role, code.name, ordered)


def parts_of(items: Sequence[Item], passages: list[Passage]) -> list[Part]:
    """What the line becomes in a template. If it has words, its passage is added to `passages`."""
    if not has_words(items):
        return _verbatim(items)
    items, partners = _paired(items)
    start, end = _without_frame(items, partners)
    passages.append(_passage(_joined(items[start:end])))
    return [*_verbatim(items[:start]), len(passages) - 1, *_verbatim(items[end:])]


def _paired(items: Sequence[Item]) -> tuple[list[Item], dict[int, int]]:
    """The items with each wordless pair as one slot, and where the other pairs close. Unpaired tags are `between`."""
    result: list[Item] = []
    opened: list[tuple[int, Slot]] = []
    partners: dict[int, int] = {}
    last_word = -1
    for item in items:
        result.append(item)
        if not isinstance(item, Slot):
            last_word = len(result) - 1 if has_words([item]) else last_word
        elif item.role == "open":
            opened.append((len(result) - 1, item))
        elif item.role == "close" and opened and opened[-1][1].name == item.name:
            start, opening = opened.pop()
            if last_word < start:
                result[start:] = [_merged(result[start:], opening)]
            else:
                partners[start] = len(result) - 1
        elif item.role != "alone":
            opened.clear()
    in_pairs = {*partners, *partners.values()}
    for place, item in enumerate(result):
        if isinstance(item, Slot) and item.role != "alone" and place not in in_pairs:
            result[place] = replace(item, role="between", ordered=True)
    return result, partners


def _without_frame(items: list[Item], partners: dict[int, int]) -> tuple[int, int]:
    """Leaves out the spaces and unpaired tags at either end, and a pair around the whole: their place is certain."""

    def is_frame(item: Item) -> bool:
        return item.role == "between" if isinstance(item, Slot) else isinstance(item, Wrap) or item.isspace()

    start, end = 0, len(items)
    while True:
        if is_frame(items[start]):
            start += 1
        elif is_frame(items[end - 1]):
            end -= 1
        elif partners.get(start) == end - 1:
            start, end = start + 1, end - 1
        else:
            return start, end


def _joined(items: Sequence[Item]) -> list[Item]:
    """With one slot for codes that touch, such as %d%% and %Y-%m-%d."""
    groups: list[list[Item]] = []
    for item in items:
        if _is_alone(item) and len(groups) > 1 and _is_alone(groups[-2][-1]) and _is_joiner(groups[-1][-1]):
            joiner = groups.pop()
            groups[-1] += [*joiner, item]
        elif _is_alone(item) and groups and _is_alone(groups[-1][-1]):
            groups[-1].append(item)
        else:
            groups.append([item])
    return [_merged(group, group[0]) if isinstance(group[0], Slot) and group[1:] else group[0] for group in groups]


def _passage(items: Sequence[Item]) -> Passage:
    marked: Marked = [""]
    slots: list[Slot] = []
    opened = [TOP]
    for item in items:
        if isinstance(item, Slot):
            marked += [len(slots), ""]
            slots.append(replace(item, parent=opened[-1]))
            if item.role == "open":
                opened.append(len(slots) - 1)
            elif item.role == "close":
                opened.pop()
        else:
            marked[-1] = f"{marked[-1]}{' ' if isinstance(item, Wrap) else one_line(item)}"
    # A pair that holds an ordered slot cannot move either.
    for index in reversed(range(len(slots))):
        if slots[index].ordered and (parent := slots[index].parent) != TOP:
            slots[parent] = replace(slots[parent], ordered=True)
    ends = list(accumulate(len(item) if isinstance(item, str) else 1 for item in items))
    wraps = [(end / ends[-1], item.text) for item, end in zip(items, ends, strict=True) if isinstance(item, Wrap)]
    return Passage(marked, slots, wraps)


def _merged(items: Sequence[Item], first: Slot) -> Slot:
    slots = [item for item in items if isinstance(item, Slot)]
    codes = tuple(code for slot in slots for code in slot.codes)
    # A pair around a field reads as a word, and takes the spaces of one.
    kind = "brace" if first.kind == "tag" and any(slot.kind != "tag" for slot in slots) else first.kind
    return Slot(tuple(_verbatim(items)), codes, kind, ordered=any(slot.ordered for slot in slots))


def _verbatim(items: Sequence[Item]) -> list[Part]:
    return [
        part
        for item in items
        for part in (item.parts if isinstance(item, Slot) else [item.text if isinstance(item, Wrap) else item])
    ]


def _is_alone(item: Item) -> bool:
    return isinstance(item, Slot) and item.role == "alone"


def _is_joiner(item: Item) -> bool:
    return isinstance(item, str) and bool(_JOINER.fullmatch(item))
