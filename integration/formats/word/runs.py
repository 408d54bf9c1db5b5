"""Put a translation into the runs that held its source, with as much of their formatting as can be placed."""

import re
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass
from itertools import groupby

from docx.oxml.ns import qn

from ..xml_files import XML, Element, name_of, storable
from .passages import TEXT, Slot

PROPERTIES = qn("w:rPr")
# What a reader would miss. Word also splits runs for spelling, language and fonts, which say nothing.
EMPHASIS = frozenset({"b", "i", "u", "strike", "color", "highlight", "vertAlign", "rStyle", "vanish"})
LOST_FORMATTING = "a link or emphasis inside the sentence needs putting on the right words"


@dataclass
class Span:
    """Neighbouring slots that look alike."""

    look: tuple[object, ...]
    slots: list[Slot]
    text: str


def cut(slots: list[Slot], places: list[tuple[int, int]]) -> list[list[Slot]]:
    """The slots of each place in the passage's text, after splitting runs so that each has a run to itself."""
    found: list[list[Slot]] = [[] for _ in places]
    edges = [edge for place in places for edge in place]
    position = passed = 0
    for slot in slots:
        _isolate(slot.node)
        while slot.text:
            while passed < len(edges) and edges[passed] <= position:
                passed += 1
            size = min(len(slot.text), edges[passed] - position) if passed < len(edges) else len(slot.text)
            rest = Slot(slot.node, slot.text[size:], slot.link)
            if rest.text:
                rest.node = _copy_after(slot.node)
                _set(slot, slot.text[:size])
                _set(rest, rest.text)
            if passed % 2:
                found[passed // 2].append(slot)
            slot, position = rest, position + size
    return found


def rewrite(slots: list[Slot], text: str) -> bool:
    """Replace one sentence, and tell whether every link and emphasis found its words again."""
    spans = [
        Span(look, group := list(each), "".join(slot.text for slot in group)) for look, each in groupby(slots, _look)
    ]
    sizes: Counter[tuple[object, ...]] = Counter()
    for span in spans:
        sizes[span.look] += len(span.text)
    usual = max(spans, key=lambda span: (span.slots[0].link is None, sizes[span.look]))
    properties = deepcopy(usual.slots[0].node.getparent().find(PROPERTIES))
    texts, placed = _shares(spans, usual, text)
    for span, (share, own) in zip(spans, texts, strict=True):
        for slot in span.slots:
            _set(slot, "")
        _set(span.slots[0], share)
        if share and not own and span.look != usual.look:
            _restyle(span.slots[0].node.getparent(), properties)
    return placed


def _shares(spans: list[Span], usual: Span, text: str) -> tuple[list[tuple[str, bool]], bool]:
    """Each span's part of the text, and whether it keeps its own look.

    A span keeps words that came through unchanged, such as a name, an address or a page number.
    A link or field that finds none takes the word at the same point of the sentence, so that it is not lost.
    """
    shares = [("", False)] * len(spans)
    total, before = sum(len(span.text) for span in spans), 0
    placed, position, free, last = True, 0, None, 0
    for index, span in enumerate(spans):
        words, is_link = span.text.strip(), span.slots[0].link is not None
        match = None
        if span.look != usual.look and words:
            match = re.compile(rf"(?<![^\W\d]){re.escape(words)}(?![^\W\d])").search(text, position)
            placed = placed and (match is not None or not (is_link or any(map(str.isalnum, words))))
            if match is None and is_link:
                match = _word_near(text, position, len(text) * before // total)
        before += len(span.text)
        if match is None:
            if free is None and (not is_link or span.look == usual.look):
                free = index
            continue
        gap = text[position : match.start()]
        if free is not None:
            shares[free], gap = (gap, False), ""
        shares[index], position, free, last = (gap + match[0], True), match.end(), None, index
    if free is None:
        shares[last] = (shares[last][0] + text[position:], True)
    else:
        shares[free] = (text[position:], False)
    return shares, placed


def _word_near(text: str, start: int, point: int) -> re.Match[str] | None:
    words = re.compile(r"\w\S*(?<![.,;:!?])").finditer(text, start)
    return min(words, key=lambda word: abs(word.start() - point), default=None)


def _look(slot: Slot) -> tuple[object, ...]:
    properties = slot.node.getparent().find(PROPERTIES)
    settings = [] if properties is None else [(name_of(each), each.get(qn("w:val"))) for each in properties]
    marks = sorted((name, value or "") for name, value in settings if name in EMPHASIS)
    return slot.link, *(mark for mark in marks if mark[1] not in ("0", "false", "none", "auto", "000000"))


def _isolate(node: Element) -> None:
    """Move whatever shares the node's run into runs before and after it."""
    run = node.getparent()
    before = [each for each in node.itersiblings(preceding=True) if each.tag != PROPERTIES][::-1]
    for others, add in ((before, run.addprevious), (list(node.itersiblings()), run.addnext)):
        if others:
            twin = run.makeelement(run.tag, run.attrib)
            _restyle(twin, run.find(PROPERTIES))
            twin.extend(others)
            add(twin)


def _copy_after(node: Element) -> Element:
    twin = deepcopy(node.getparent())
    node.getparent().addnext(twin)
    return twin[-1]


def _restyle(run: Element, properties: Element | None) -> None:
    for old in run.findall(PROPERTIES):
        run.remove(old)
    if properties is not None:
        run.insert(0, deepcopy(properties))


def _set(slot: Slot, text: str) -> None:
    if slot.node.tag != TEXT:
        hyphen, slot.node = slot.node, slot.node.makeelement(TEXT)
        hyphen.getparent().replace(hyphen, slot.node)
    slot.text = text
    slot.node.text = storable(text)
    slot.node.set(XML + "space", "preserve")
