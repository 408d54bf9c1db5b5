"""An XLIFF file. A delivery fills in the targets that change, gives them states, and keeps all other bytes."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from ..document import Document
from ..errors import FormatError
from ..files import check_document_size
from ..languages import closeness, standard_tag
from ..records import BatchRow, Unit
from ..rendering import CONFIDENCE_NOTE, PROBLEM_NOTE, Renderer
from ..xml_files import XML, Element, first_attribute, prefix_of
from . import own_notes, states
from .editing import Editor, new_element, qualified, with_attributes
from .inline_writing import with_codes
from .segments import Segment, marks
from .spacing import is_preserved
from .states import Attributes, State
from .xliff import Reader, read, read_batch

BROKEN_CODES = "the inline codes differ from the source's"
SHARED_STATE = "it is finished, but its unit is marked for review because of another segment"
SHARED_APPROVAL = "its unit must be approved again, because another segment changed"


@dataclass(slots=True)
class Outcome:
    """What a segment has after the delivery. `state` is None if it has no text, and `markup` if its text stays."""

    segment: Segment
    row: int
    state: State | None
    changed: bool = False
    markup: str | None = None
    notes: tuple[str, ...] = ()
    has_lines: bool = False
    """Whether the new text has line breaks, which need `xml:space` to tell them from the XML's layout."""


class Xliff(Document):
    def units(self) -> Iterator[Unit]:
        return read(self.path, self.options, self.left_out)

    def write(self, out: Path, renderer: Renderer) -> None:
        check_document_size(self.path.stat().st_size)
        editor = Editor(self.path.read_bytes())
        reader = Reader(editor.root, renderer.options)
        language = reader.wanted[1]
        attribute = "trgLang" if reader.second else "target-language"
        for element, pairs in groupby(reader.units(editor.root.iter(reader.unit_tag)), lambda pair: pair[1].unit):
            if reader.reversed:
                raise FormatError("its source is in the target language already, so there is nothing to deliver.")
            outcomes = [_outcome(unit, segment, editor, renderer, reader.second) for unit, segment in pairs]
            if not any(each.changed for each in outcomes):
                continue
            if reader.second:
                _write_unit(editor, element, outcomes)
            else:
                _write_trans_unit(editor, element, outcomes, renderer)
            file = editor.root if reader.second else next(element.iterancestors("{*}file"), editor.root)
            if language and not _is_in(file.get(attribute, ""), language, reader.wanted[0]):
                editor.set(file, attribute, standard_tag(language))
        out.write_bytes(editor.result())

    def batch_rows(self) -> Iterator[BatchRow]:
        return read_batch(self.path, self.options)

    def stated_target(self) -> str | None:
        with self.path.open("rb") as file:
            return first_attribute(file, ("trgLang", "target-language"), until="file")


def _is_in(tag: str, target_lang: str, source_lang: str | None) -> bool:
    return closeness(tag, target_lang) > closeness(tag, source_lang)


def _outcome(unit: Unit, segment: Segment, editor: Editor, renderer: Renderer, second: bool) -> Outcome:
    own = unit.target or unit.unfinished

    def code_problem(text: str) -> str | None:
        return None if text == unit.target or with_codes(text, segment.source, editor, second)[1] else BROKEN_CODES

    rendering = renderer.whole(unit, code_problem)
    state = State.MACHINE if not rendering.human else State.DRAFT if rendering.problem else State.FINISHED
    if rendering.is_none and not own and segment.target is not None and "".join(segment.target.itertext()).strip():
        return Outcome(segment, unit.row, State.DRAFT, True, "")  # text in another language must not stay behind
    if rendering.kept or (state is State.FINISHED and rendering.text == unit.target):
        return Outcome(segment, unit.row, segment.state if own else None)
    said = (PROBLEM_NOTE, rendering.problem), (CONFIDENCE_NOTE, rendering.written_confidence)
    notes = tuple(label + text for label, text in said if text)
    if rendering.text == own:
        return Outcome(segment, unit.row, state, True, None, notes)
    markup, _ = with_codes(rendering.text, segment.source, editor, second)
    return Outcome(segment, unit.row, state, True, markup, notes, "\n" in rendering.text)


def _write_unit(editor: Editor, unit: Element, outcomes: list[Outcome]) -> None:
    for each in outcomes:
        if each.changed and each.state:
            _write_target(editor, each.segment.holder, each.markup, {}, each.has_lines)
            _set(editor, each.segment.holder, states.for_segment(each.state))
    own_notes.rewrite(editor, unit, _notes(unit, outcomes, []), None)


def _write_trans_unit(editor: Editor, unit: Element, outcomes: list[Outcome], renderer: Renderer) -> None:
    """Trados has a state for each segment. Elsewhere they share one, which is finished only if all of them are."""
    sharing = [each for each in outcomes if each.segment.trados is None and each.state]
    distinct = {State.DRAFT if each.state is State.NEW else each.state or State.DRAFT for each in sharing}
    is_mixed = len(distinct) > 1
    attributes: Attributes = {}
    if distinct:
        shared = State.DRAFT if is_mixed else next(iter(distinct))
        attributes = states.for_target(shared)
        _set(editor, unit, states.for_trans_unit(unit, shared))
    for each in outcomes:
        if each.segment.trados is not None and each.changed and each.state:
            _set(editor, each.segment.trados, states.for_trados(each.state))
        elif each.segment.trados is None and each.state is State.FINISHED:
            if is_mixed:
                renderer.flag(each.row, SHARED_STATE)
            elif not each.changed and states.is_approved(unit):
                renderer.flag(each.row, SHARED_APPROVAL)
    if outcomes[0].segment.mid is not None:
        last = _write_target(editor, unit, _marked_content(editor, unit, outcomes), attributes, False)
    else:
        last = _write_target(editor, unit, outcomes[0].markup, attributes, outcomes[0].has_lines)
    own_notes.rewrite(editor, unit, _notes(unit, outcomes, sharing if is_mixed else []), last)


def _notes(unit: Element, outcomes: list[Outcome], stated: list[Outcome]) -> dict[str | None, list[str]]:
    """A changed segment gets new notes, and any other keeps its own. Those in `stated` also get their state."""
    old, notes = own_notes.by_segment(unit), {}
    for each in outcomes:
        kept = [text for text in old.get(each.segment.name, []) if text not in own_notes.STATE_NOTES.values()]
        notes[each.segment.name] = list(each.notes) if each.changed else kept
    for each in stated:
        if each.state in own_notes.STATE_NOTES:
            notes[each.segment.name].append(own_notes.STATE_NOTES[each.state])
    # A note on the whole of a unit that has since been cut up stays.
    return notes if None in notes else {None: old.get(None, [])} | notes


def _marked_content(editor: Editor, unit: Element, outcomes: list[Outcome]) -> str:
    """A target with a mark for each segment. If the old one lacks any, the new one takes the source's frame."""
    segmented, target = _child(unit, "seg-source"), _child(unit, "target")
    sources, targets = marks(segmented), marks(target)
    has_all = sources.keys() <= targets.keys()
    places = targets if has_all else sources
    replacing = {} if has_all else {sources[key]: editor.markup(targets[key]) for key in sources if key in targets}
    for each in outcomes:
        key = each.segment.mid or ""
        if each.markup is not None or key not in targets:
            opening, closing = editor.tags(places[key])
            if each.has_lines and not is_preserved(target if has_all else unit):
                opening = with_attributes(opening, {"xml:space": "preserve"})
            replacing[places[key]] = opening + (each.markup or "") + closing
    return editor.content(target if has_all else segmented, replacing)


def _write_target(
    editor: Editor, holder: Element, markup: str | None, attributes: Attributes, has_lines: bool
) -> Element:
    """Change the holder's target or add one, and return the element that anything after the target must follow."""
    source, target = _child(holder, "source"), _child(holder, "target")
    around = holder if target is None else target
    if has_lines and not is_preserved(around):
        attributes = attributes | {XML + "space": "preserve"}
    # The codes are copied as they are written, so the prefixes that the source declares must hold here too.
    declared = {} if source is None else source.nsmap
    attributes = attributes | {f"xmlns:{key}": uri for key, uri in declared.items() if key and key not in around.nsmap}
    if target is None:
        before = next(holder.iterchildren(prefix_of(holder) + "seg-source"), source)
        written = {qualified(name, holder): value for name, value in attributes.items()}
        editor.insert_after(before, editor.gap_before(before) + new_element("target", holder, written, markup or ""))
        return before
    if markup is not None:
        editor.set_content(target, markup)
        # The language of the old text need not be that of the new, and the file states it anyway.
        editor.set(target, XML + "lang", None)
    _set(editor, target, attributes)
    return target


def _child(parent: Element, name: str) -> Element:
    return next(parent.iterchildren(prefix_of(parent) + name), None)


def _set(editor: Editor, element: Element, attributes: Attributes) -> None:
    for name, value in attributes.items():
        editor.set(element, name, value)
