"""Read XLIFF 1.2 and 2."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

from ..errors import FormatError
from ..languages import SOURCE, TARGET, missing_language, side_of, wanted_tags
from ..options import ReadOptions
from ..po.plurals import usual_rule
from ..records import BatchRow, LeftOut, Unit, ignore
from ..xml_files import Element, name_of, prefix_of, root_of, stream
from .inline import Codes, has_only_codes, legend, unshown
from .remarks import Remarks, size_profile
from .segments import Segment, first_version, second_version
from .spacing import unfolded
from .states import State

NOT_TO_TRANSLATE = "marked as not to be translated"
ONLY_A_KEY = "the source is a key, and the file does not have the text that it stands for"
KEY = re.compile(r"[\w-]++(?:[.:/][\w-]++)++|[^\W_]++(?:_++[^\W_]++)++")
PLURAL_FORM = re.compile(r"\[(\w+)\]$")


@dataclass(frozen=True)
class Scope:
    """What a unit inherits from its file and groups."""

    tags: tuple[str | None, str | None]
    """The languages of the sources and of the targets."""
    sides: tuple[str | None, str | None]
    """Which of the wanted languages each of those is."""
    translate: bool
    remarks: Remarks
    size_profile: str | None
    plurals: bool

    @property
    def reversed(self) -> bool:
        return self.sides == (TARGET, SOURCE)

    @property
    def may_have_keys(self) -> bool:
        """A catalogue in the source language, such as Symfony's, has keys as its sources and texts as its targets."""
        return self.sides == (SOURCE, SOURCE)


class Reader:
    """Turns `trans-unit` (1.2) and `unit` (2) elements into units, whether they are streamed or held whole."""

    def __init__(self, root: Element, options: ReadOptions, left_out: LeftOut = ignore, whole: bool = False) -> None:
        if name_of(root) != "xliff":
            raise FormatError(f"this is not XLIFF: it starts with <{name_of(root)}>. Check the extension.")
        self.prefix = prefix_of(root)
        self.second = root.get("version", "").startswith("2") or "document:2" in self.prefix
        self.unit_tag = self.prefix + ("unit" if self.second else "trans-unit")
        self.options, self.left_out, self.whole = options, left_out, whole
        self.wanted = wanted_tags(options)
        self.reversed = False

    def units(self, elements: Iterable[Element]) -> Iterator[tuple[Unit, Segment]]:
        """Each unit, and where its source and target stand."""
        parent, scope, seen = None, None, set()
        any_source = any_target = False
        for element in elements:
            if element.tag != self.unit_tag:
                continue
            if scope is None or element.getparent() is not parent:
                parent = element.getparent()
                scope = self._scope(parent)
                self.reversed = scope.reversed
                seen |= set(filter(None, scope.tags))
            has_source = scope.reversed or scope.sides[0] == SOURCE or not self.wanted[0]
            has_target = scope.reversed or scope.sides[1] == TARGET or not self.wanted[1]
            any_source, any_target = any_source or has_source, any_target or has_target
            translate = element.get("translate")
            if not has_source:
                self.left_out(element.sourceline, f"no text in {self.wanted[0]}")
            elif translate == "no" or not (translate or scope.translate):
                self.left_out(element.sourceline, NOT_TO_TRANSLATE)
            elif element.get("restype") != "x-gettext-domain-header":
                yield from self._segments(element, scope, has_target)
        if seen and not any_source:
            raise missing_language(SOURCE, self.wanted[0], seen)
        if seen and not any_target and self.options.need_targets:
            raise missing_language(TARGET, self.wanted[1], seen)

    def _scope(self, parent: Element) -> Scope:
        nearest_first = [parent, *parent.iterancestors()]

        def inherited(name: str) -> str | None:
            return next((each.get(name) for each in nearest_first if each.get(name)), None)

        source, target = map(
            inherited, ("srcLang", "trgLang") if self.second else ("source-language", "target-language")
        )
        first = side_of(source, *self.wanted)[0] if source else SOURCE
        second = side_of(target, *self.wanted)[0] if target else TARGET
        groups = [each for each in reversed(nearest_first) if name_of(each) == "group"]
        profile = next((size_profile(each) for each in nearest_first if name_of(each) == "file"), None)
        remarks, plurals = reduce(Remarks.adding, groups, Remarks()), parent.get("restype") == "x-gettext-plurals"
        return Scope((source, target), (first, second), inherited("translate") != "no", remarks, profile, plurals)

    def _segments(self, element: Element, scope: Scope, has_target: bool) -> Iterator[tuple[Unit, Segment]]:
        if self.second:
            segments = second_version(element, self.prefix)
        else:
            segments = first_version(element, self.prefix, self.whole)
        remarks = scope.remarks.adding(element)
        max_length, size_notes = remarks.sizes(scope.size_profile)
        if max_length and len(segments) > 1:
            size_notes.append(f"Size limit: {max_length} characters for all {len(segments)} segments together")
        originals = element.iter(self.prefix + "data") if self.second else ()
        data = {each.get("id"): Codes().text_of(each) for each in originals}
        name = element.get("name" if self.second else "resname")
        for segment in segments:
            key = self._take_source(segment, scope, name)
            if (unit := self._unit(segment, has_target, [*remarks.notes, *size_notes], data)) is None:
                continue
            unit_id = name or key or element.get("id")
            unit.unit_id = f"{unit_id}/{segment.name}" if segment.name else unit_id
            unit.context, unit.max_length = "\n".join(remarks.contexts) or None, max_length
            if unit.source == name and KEY.fullmatch(name):
                unit.problem = ONLY_A_KEY
            if scope.plurals and (form := PLURAL_FORM.search(element.get("id", ""))):
                unit.form, unit.plural = _form_label(form[1], self.wanted[1]), form[1] not in ("0", "one")
            yield unit, segment

    def _take_source(self, segment: Segment, scope: Scope, name: str | None) -> str | None:
        """Make the target the source, if it is what holds the source language. Returns the key that stood for it."""
        if scope.reversed:
            text = segment.target if segment.state is State.FINISHED else None
            segment.source, segment.target = text, segment.source
        elif scope.may_have_keys and not self.whole and _text(segment.target, Codes()):
            key = _text(segment.source, Codes()) or ""
            if key == name or KEY.fullmatch(key) or (key.isidentifier() and key.islower()):
                segment.source = segment.target
                return key
        return None

    def _unit(self, segment: Segment, has_target: bool, notes: list[str], data: dict[str, str]) -> Unit | None:
        row, codes = segment.holder.sourceline, Codes()
        source, text = _text(segment.source, codes), _text(segment.target, codes)
        pieces = codes.pieces_of(segment.source) if segment.source is not None and len(segment.source) else []
        if not source:
            return self.left_out(row, "no source text")
        if segment.locked:
            return self.left_out(row, NOT_TO_TRANSLATE)
        if pieces and text in (None, source) and has_only_codes(pieces):
            return self.left_out(row, "only inline codes")
        unit = Unit(source, row=row, problem=unshown(pieces))
        unit.note = "\n".join(notes + legend(pieces, data)) or None
        if has_target and text and not (segment.state is State.NEW and text == source):
            if segment.state is State.FINISHED:
                unit.target = text
            else:
                unit.unfinished, unit.machine = text, segment.state is State.MACHINE
        return unit


def _form_label(form: str, language: str | None) -> str:
    """The file has no plural rule of its own, so a numbered form gets the label of the language's usual rule."""
    labels = {str(index): each.label for index, each in enumerate(usual_rule(language).forms)}
    return labels.get(form, f"plural form {form}")


def _text(element: Element | None, codes: Codes) -> str | None:
    text = "" if element is None else unfolded(codes.text_of(element), element)
    return text if text.strip() else None


def _streamed(path: Path, options: ReadOptions, left_out: LeftOut, whole: bool) -> Iterator[tuple[Unit, Segment]]:
    with path.open("rb") as file:
        reader = Reader(root_of(file), options, left_out, whole)
        # Groups and files are listed so that they too are discarded once read.
        yield from reader.units(stream(file, [reader.unit_tag, reader.prefix + "group", reader.prefix + "file"]))


def read(path: Path, options: ReadOptions, left_out: LeftOut) -> Iterator[Unit]:
    return (unit for unit, _ in _streamed(path, options, left_out, whole=False))


def read_batch(path: Path, options: ReadOptions) -> Iterator[BatchRow]:
    # A task stays one task, however the translator's tool cut it up.
    for unit, segment in _streamed(path, options.model_copy(update={"need_targets": True}), ignore, whole=True):
        draft = _text(segment.holder.find("{*}alt-trans/{*}target"), Codes()) or ""
        # Some tools write approved="no" on all that is translated and not yet reviewed, which is what a batch asks for.
        is_translated = segment.target is not None and segment.target.get("state") == "translated"
        answer = unit.target or (is_translated and segment.unit.get("approved") == "no" and unit.unfinished) or ""
        answer = answer if unit.source != unit.source.strip() else answer.strip()
        yield BatchRow(unit.unit_id or "", unit.source, draft, answer, unit.note or "", unit.row)
