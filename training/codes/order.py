"""The orders in which a passage's slots may come back.

Each slot comes once, inside the pair that it stood in. Ordered slots keep their order, and the others may move.
"""

from collections import Counter
from collections.abc import Sequence

from .passage import TOP, Marked, Passage, Slot


class Order:
    """Follows an output from left to right."""

    def __init__(self, slots: Sequence[Slot]) -> None:
        self._slots, self._open = slots, TOP
        self.missing = set(range(len(slots)))
        self._ordered = [index for index in reversed(range(len(slots))) if slots[index].ordered]
        self._inside = Counter(slot.parent for slot in slots)
        self._wordless = False

    def allows(self, index: int) -> bool:
        if index not in self.missing or (slot := self._slots[index]).parent != self._open:
            return False
        if slot.role == "close":
            return self._inside[self._open] == 1 and not self._wordless
        return not slot.ordered or self._ordered[-1] == index

    def allowed(self) -> list[int]:
        return [index for index in self.missing if self.allows(index)]

    def follow(self, marked: Marked) -> bool:
        """Takes in more of the output, and says whether all of it was allowed."""
        for piece in marked:
            if isinstance(piece, str):
                self._wordless &= not any(map(str.isalnum, piece))
            elif self.allows(piece):
                self._take(piece)
            else:
                return False
        return True

    def _take(self, index: int) -> None:
        slot = self._slots[index]
        self.missing.remove(index)
        self._inside[slot.parent] -= 1
        if slot.ordered:
            self._ordered.pop()
        if slot.role == "open":
            self._open, self._wordless = index, True
        elif slot.role == "close":
            self._open = self._slots[slot.parent].parent


def is_complete(passage: Passage, marked: Marked) -> bool:
    """Whether every slot is there in an allowed order, with words inside every pair."""
    order = Order(passage.slots)
    return order.follow(marked) and not order.missing
