"""How XLIFF and the tools that extend it mark a translation as finished, as a person's draft or as a machine's."""

from enum import Enum, auto

from ..xml_files import Element

FINISHED_STATES = ("translated", "signed-off", "final", "reviewed")
MACHINE_QUALIFIERS = ("mt-suggestion", "leveraged-mt")
HUMAN_SUBSTATE, MACHINE_SUBSTATE = "riffle:human", "riffle:machine"
# memoQ and Trados keep their own states, and leave XLIFF's unset.
MEMOQ = "{MQXliff}"
TRADOS = "{http://sdl.com/FileTypes/SdlXliff/1.0}"

# An attribute's new value, or None to remove it.
Attributes = dict[str, str | None]


class State(Enum):
    FINISHED = auto()
    DRAFT = auto()
    MACHINE = auto()
    NEW = auto()
    """Not finished, and with no sign that anyone has worked on it. Its target may be a mere copy of the source."""


def of_target(unit: Element, target: Element | None) -> State:
    """The state of an XLIFF 1.2 `trans-unit`."""
    if target is None:
        return State.NEW
    if status := unit.get(MEMOQ + "status"):
        if "Confirmed" in status or status == "Proofread":
            return State.FINISHED
        return {"MachineTranslated": State.MACHINE, "PartiallyEdited": State.DRAFT}.get(status, State.NEW)
    state, qualifier, approved = target.get("state", ""), target.get("state-qualifier", ""), unit.get("approved")
    is_guess = qualifier in MACHINE_QUALIFIERS or qualifier.startswith(("fuzzy-match", "rejected-"))
    is_open = state.startswith(("new", "needs-", "initial")) or (is_guess and approved != "yes")
    if approved != "no" and (state in FINISHED_STATES or not is_open):
        return State.FINISHED
    if qualifier in MACHINE_QUALIFIERS and state not in FINISHED_STATES:
        return State.MACHINE
    return State.DRAFT if state.startswith("needs-review") or state in FINISHED_STATES else State.NEW


def is_approved(unit: Element) -> bool:
    signed = (target.get("state") in ("signed-off", "final") for target in unit.iterchildren("{*}target"))
    return unit.get("approved") == "yes" or any(signed)


def of_segment(segment: Element) -> State:
    """The state of an XLIFF 2 `segment`. Many tools write none, so only a stated `initial` is unfinished."""
    if not segment.get("state", "").startswith(("initial", "new", "needs-")):
        return State.FINISHED
    return {MACHINE_SUBSTATE: State.MACHINE, HUMAN_SUBSTATE: State.DRAFT}.get(segment.get("subState", ""), State.NEW)


def of_trados(definition: Element) -> State:
    if definition.get("conf", "").startswith(("Translated", "Approved")):
        return State.FINISHED
    origin = definition.get("origin", "")
    return State.MACHINE if origin in ("mt", "nmt", "amt") else State.DRAFT if origin == "interactive" else State.NEW


def for_target(state: State) -> Attributes:
    return {
        "state": "translated" if state is State.FINISHED else "needs-review-translation",
        "state-qualifier": "mt-suggestion" if state is State.MACHINE else None,
    }


def for_trans_unit(unit: Element, state: State) -> Attributes:
    """An approval was given to the old text, and a refusal would make finished text read as unfinished."""
    changes: Attributes = {"approved": None} if state is State.FINISHED or unit.get("approved") == "yes" else {}
    if unit.get(MEMOQ + "status"):
        statuses = {State.FINISHED: "ManuallyConfirmed", State.MACHINE: "MachineTranslated"}
        changes[MEMOQ + "status"] = statuses.get(state, "PartiallyEdited")
    return changes


def for_segment(state: State) -> Attributes:
    return {
        "state": "translated" if state is State.FINISHED else "initial",
        "subState": MACHINE_SUBSTATE if state is State.MACHINE else HUMAN_SUBSTATE,
    }


def for_trados(state: State) -> Attributes:
    changes: Attributes = dict.fromkeys(["percent", "origin-system", "text-match", "struct-match"])
    changes["conf"] = "Translated" if state is State.FINISHED else "Draft"
    changes["origin"] = "mt" if state is State.MACHINE else "interactive"
    return changes
