"""The status that a sheet or a JSON Lines file gives a translation."""

import re

from .records import Rendering, Unit

# What a delivery writes.
MARK = re.compile(r"(human|machine)(; check: .*)?", re.DOTALL)
UNFINISHED = re.compile(r"(machine|fuzzy)\b|(human; )?check(:|$)", re.IGNORECASE)


def mark_for(rendering: Rendering) -> str:
    return ("human" if rendering.human else "machine") + (f"; check: {rendering.problem}" if rendering.problem else "")


def is_unfinished(status: str) -> bool:
    return bool(UNFINISHED.match(status.strip()))


def apply_statuses(unit: Unit, *statuses: str) -> None:
    """The unit's translation is unfinished if any of them says so. The first that does tells who made it."""
    if unit.target and (status := next(filter(is_unfinished, statuses), None)):
        unit.target, unit.unfinished = None, unit.target
        unit.machine = status.strip().lower().startswith("machine")
