"""Puts the codes, the spaces around them and the line breaks back into a translated passage."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from .passage import Marked, Part, Passage, Slot, is_word_letter

_COUNT = re.compile(r"#|%(?:\(\w+\)|\d+\$)?[\d.,']*[hlz]*[diuf]")
_HYPHEN = re.compile(r"\A ?-(?=[A-ZÄÖÜ])")
_CODE = "\ud800"  # Half a character, which no text holds.
_NEEDS_SPACES = ("span", "link", "address")


def filled(parts: Sequence[Part], translations: Sequence[str]) -> str:
    return "".join(part if isinstance(part, str) else translations[part] for part in parts)


def restore(passage: Passage, marked: Marked, translations: Sequence[str], apart: bool = False) -> str | None:
    """The passage's text, or None if it is too short to fill the source's lines.

    `translations` are those of the earlier passages. `apart` sets every code off by spaces.
    """
    words = [piece for piece in marked if isinstance(piece, str)]
    indices = [piece for piece in marked if isinstance(piece, int)]
    for place, index in enumerate(indices):
        slot, before, after = passage.slots[index], str(passage.marked[2 * index]), str(passage.marked[2 * index + 2])
        if (slot.role == "open" and after[:1] != "-") or (after[:1].isspace() and _COUNT.fullmatch(slot.text)):
            # A model takes a stand-in for a name, and German joins a name to its noun: "X1-Dateien".
            words[place + 1] = _HYPHEN.sub(" ", words[place + 1])
        left = _space(slot, slot.role == "close", before[-1:], after[:1], words[place][-1:], apart)
        right = _space(slot, slot.role == "open", after[:1], before[-1:], words[place + 1][:1], apart)
        if left is not None:
            words[place] = words[place].rstrip() + left
        if right is not None:
            words[place + 1] = right + words[place + 1].lstrip()
    words[0] = words[0].lstrip()
    words[-1] = words[-1].rstrip()
    if passage.wraps and not _wrap(words, passage.wraps):
        return None
    codes = [filled(passage.slots[index].parts, translations) for index in indices]
    return "".join(piece for pair in zip(words, [*codes, ""], strict=True) for piece in pair)


def _space(slot: Slot, is_inside: bool, said: str, opposite: str, written: str, apart: bool) -> str | None:
    """The space on one side of a slot, or None to leave it as the model wrote it.

    `said` is the source's character on this side, `opposite` the one on the other side, and `written` the output's.
    """
    if is_inside:
        return said if said.isspace() else ""
    if apart or (slot.kind in _NEEDS_SPACES and written.isalnum()):
        return " "
    if slot.role in ("open", "close") and opposite.isspace() and not said:
        return ""  # The space between the two words is inside the pair.
    if is_word_letter(said):
        # Only the stand-in needed a space here. A code with words on both sides may come from a script without spaces.
        is_sign = slot.kind in ("escape", "entity", "literal") and slot.text != "%%"
        if is_sign or not is_word_letter(opposite):
            return ""
    return " " if said.isspace() and is_word_letter(written) else None


def _wrap(words: list[str], wraps: Sequence[tuple[float, str]]) -> bool:
    """Breaks the lines at the spaces nearest to where the source broke them, or between letters if there are none."""
    text = _CODE.join(words)
    places = [match.span() for match in re.finditer(r"(?<=\S) (?=\S)", text)]
    if len(places) < len(wraps):
        places = [match.span() for match in re.finditer(r"(?<=\w) ?(?=\w)", text)]
    if len(places) < len(wraps):
        return False
    pieces, position, first = [], 0, 0
    for done, (share, line_break) in enumerate(wraps):
        last = len(places) - len(wraps) + done
        chosen = bisect_left(places, (round(share * len(text)) - 3, 0), first, last)
        pieces += [text[position : places[chosen][0]], line_break]
        position, first = places[chosen][1], chosen + 1
    words[:] = "".join([*pieces, text[position:]]).split(_CODE)
    return True
