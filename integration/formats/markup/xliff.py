"""Read XLIFF 1.2 and 2."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import FormatError
from ..languages import SOURCE, TARGET, missing_language, side_of, wanted_tags
from ..options import ReadOptions
from ..records import BatchRow, LeftOut, Unit, ignore
from ..xml_files import Element, name_of, prefix_of, root_of, stream
from .inline import Codes
from .segments import Segment, first_version, second_version

AUTHOR = "Riffle"
NOT_TO_TRANSLATE = "marked as not to be translated"
PLACES = ("sourcefile", "linenumber", "x-mmq-structural-context")


@dataclass(frozen=True)
class Scope:
    """What a unit inherits from its file and groups."""

    source_tag: str | None
    target_tag: str | None
    translate: bool
    notes: list[str]


class Reader:
    """Turns `trans-unit` (1.2) and `unit` (2) elements into units, whether they are streamed or held whole."""

    def __init__(self, root: Element, options: ReadOptions, left_out: LeftOut = ignore, whole: bool = False) -> None:
        if name_of(root) != "xliff":
            raise FormatError(f"this is not XLIFF: it starts with <{name_of(root)}>. Check the extension.")
        self.prefix = prefix_of(root)
        self.second = root.get("version", "").startswith("2") or "document:2" in self.prefix
        self.unit_tag = self.prefix + ("unit" if self.second else "trans-unit")
        self.options, self.left_out, self.whole = options, left_out, whole
        self.remark_tags = {self.prefix + name for name in ("note", "notes", "context-group")}
        self.wanted = wanted_tags(options)
        self.reversed = False

    def units(self, elements: Iterable[Element]) -> Iterator[tuple[Unit, Segment]]:
        """Each unit, and where its source and target stand."""
        parent, scope, seen = None, Scope(None, None, True, []), set()
        has_source = has_target = any_source = any_target = False
        for element in elements:
            if element.tag != self.unit_tag:
                continue
            if element.getparent() is not parent:
                parent = element.getparent()
                scope = self._scope(parent)
                has_source, has_target = self._direction(scope)
                any_source, any_target = any_source or has_source, any_target or has_target
                seen |= {tag for tag in (scope.source_tag, scope.target_tag) if tag}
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

        groups = [each for each in reversed(nearest_first) if name_of(each) == "group"]
        notes = [note.text for group in groups for note in self._leading_notes(group) if note.text]
        names = ("srcLang", "trgLang") if self.second else ("source-language", "target-language")
        return Scope(inherited(names[0]), inherited(names[1]), inherited("translate") != "no", notes)

    def _leading_notes(self, group: Element) -> Iterator[Element]:
        for child in group:
            if name_of(child) in ("group", "unit", "trans-unit"):
                return
            yield from child.iter(self.prefix + "note")

    def _direction(self, scope: Scope) -> tuple[bool, bool]:
        """Whether the file has the wanted source and target. One that runs the other way is read in reverse."""
        first = side_of(scope.source_tag, *self.wanted)[0] if scope.source_tag else SOURCE
        second = side_of(scope.target_tag, *self.wanted)[0] if scope.target_tag else TARGET
        self.reversed = (first, second) == (TARGET, SOURCE)
        if self.reversed:
            return True, True
        return first == SOURCE or not self.wanted[0], second == TARGET or not self.wanted[1]

    def _segments(self, element: Element, scope: Scope, has_target: bool) -> Iterator[tuple[Unit, Segment]]:
        children = {child.tag: child for child in element}
        if self.second:
            segments = [second_version(each, self.prefix) for each in element if each.tag == self.prefix + "segment"]
        else:
            segments = first_version(element, children, self.prefix, self.whole)
        contexts, notes = [], list(scope.notes)
        if not self.remark_tags.isdisjoint(children):
            for child in element.iterchildren(*self.remark_tags):
                for remark in filter(_is_for_translators, child.iter(self.prefix + "note", self.prefix + "context")):
                    is_context = name_of(remark) == "context" or remark.get("category") == "context"
                    (contexts if is_context else notes).append(remark.text)
        context, note = "\n".join(contexts) or None, "\n".join(notes) or None
        unit_id = element.get("name" if self.second else "resname") or element.get("id")
        for number, segment in enumerate(segments, 1):
            row, codes = segment.holder.sourceline, Codes()
            source, target = _text(segment.source, codes), _text(segment.target, codes) if segment.finished else None
            if self.reversed:
                source, target = target, source
            if not source:
                self.left_out(row, "no source text")
            elif segment.trados is not None and segment.trados.get("locked") == "true":
                self.left_out(row, NOT_TO_TRANSLATE)
            else:
                name = f"{unit_id}/{segment.name or number}" if len(segments) > 1 else unit_id
                yield Unit(source, target if has_target else None, name, context, note, row), segment


def _text(element: Element | None, codes: Codes) -> str | None:
    if element is None:
        return None
    text = codes.text_of(element) if len(element) else element.text
    return None if not text or text.isspace() else text


def _is_for_translators(remark: Element) -> bool:
    """Not blank, not a place in the program's code, and not the mark of an earlier delivery."""
    is_mark = AUTHOR in (remark.get("from"), remark.get("category"))
    return bool((remark.text or "").strip()) and remark.get("context-type") not in PLACES and not is_mark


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
        draft = segment.holder.find("{*}alt-trans/{*}target")
        draft_text = "" if draft is None else Codes().text_of(draft)
        translation = (unit.target or "").strip()
        yield BatchRow(unit.unit_id or "", unit.source, draft_text, translation, unit.note or "", unit.row)
