"""Where an XLIFF unit keeps its sources and targets, and whether the tool that saved it counts them as done."""

from dataclasses import dataclass

from ..xml_files import Element

FINISHED = ("translated", "signed-off", "final", "reviewed")
UNFINISHED = ("new", "needs-", "initial")
GUESSED = ("fuzzy-match", "mt-suggestion", "leveraged-mt")
# memoQ and Trados keep their own states, and leave XLIFF's unset.
MEMOQ_STATUS = "{MQXliff}status"
TRADOS = "{http://sdl.com/FileTypes/SdlXliff/1.0}"


@dataclass(slots=True)
class Segment:
    """`holder` is the `trans-unit` or `segment`. If it is cut by `seg-source`, `source` and `target` are marks."""

    holder: Element
    source: Element | None
    target: Element | None
    finished: bool
    name: str | None = None
    marked: bool = False
    trados: Element | None = None


def second_version(segment: Element, prefix: str) -> Segment:
    children = {child.tag: child for child in segment}
    finished = not segment.get("state", "").startswith(UNFINISHED)
    source, target = children.get(prefix + "source"), children.get(prefix + "target")
    return Segment(segment, source, target, finished, segment.get("id"))


def first_version(unit: Element, children: dict[str, Element], prefix: str, whole: bool) -> list[Segment]:
    """The segments that a translation tool marked in a `trans-unit`, unless it is wanted `whole`."""
    source, target = children.get(prefix + "source"), children.get(prefix + "target")
    finished = target is not None and _is_finished(unit, target)
    if (segmented := children.get(prefix + "seg-source")) is None:
        return [Segment(unit, source, target, finished)]
    sources, targets = marks(segmented), marks(target)
    if whole or not sources or (not targets and _has_content(target)):
        return [Segment(unit, source, target, finished and all(map(_has_content, targets.values())))]
    states = {each.get("id", "").replace(" ", "_x0020_"): each for each in unit.iter(TRADOS + "seg")}
    segments = []
    for name, mark in sources.items():
        state = states.get(name)
        confirmed = finished if state is None else state.get("conf", "").startswith(("Translated", "Approved"))
        segments.append(Segment(unit, mark, targets.get(name), confirmed, name, True, state))
    return segments


def marks(element: Element | None) -> dict[str, Element]:
    found = () if element is None else element.iter("{*}mrk")
    return {mark.get("mid", ""): mark for mark in found if mark.get("mtype") == "seg"}


def _is_finished(unit: Element, target: Element) -> bool:
    if status := unit.get(MEMOQ_STATUS):
        return "Confirmed" in status or status == "Proofread"
    state = target.get("state", "")
    return state in FINISHED or not (state.startswith(UNFINISHED) or target.get("state-qualifier") in GUESSED)


def _has_content(element: Element | None) -> bool:
    return element is not None and bool(len(element) or (element.text or "").strip())
