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

FINISHED = ("translated", "signed-off", "final", "reviewed")
UNFINISHED = ("new", "needs-", "initial")
GUESSED = ("fuzzy-match", "mt-suggestion", "leveraged-mt")
AUTHOR = "Riffle"
PLACES = ("sourcefile", "linenumber")


@dataclass(frozen=True)
class Scope:
    """What a unit inherits from its file and groups."""

    source_tag: str | None
    target_tag: str | None
    translate: bool
    notes: list[str]


class Reader:
    """Turns `trans-unit` (1.2) and `unit` (2) elements into units, whether they are streamed or held whole."""

    def __init__(self, root: Element, options: ReadOptions, left_out: LeftOut = ignore) -> None:
        if name_of(root) != "xliff":
            raise FormatError(f"this is not XLIFF: it starts with <{name_of(root)}>. Check the extension.")
        self.prefix = prefix_of(root)
        self.second = root.get("version", "").startswith("2") or "document:2" in self.prefix
        self.unit_tag = self.prefix + ("unit" if self.second else "trans-unit")
        self.options, self.left_out = options, left_out
        self.wanted = wanted_tags(options)
        self.reversed = False

    def units(self, elements: Iterable[Element]) -> Iterator[tuple[Unit, Element]]:
        """Each unit, and the element that holds its source and target."""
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
                self.left_out(element.sourceline, "marked as not to be translated")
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

    def _segments(self, element: Element, scope: Scope, has_target: bool) -> Iterator[tuple[Unit, Element]]:
        contexts, notes, holders = [], list(scope.notes), [] if self.second else [element]
        for child in element:
            name = name_of(child)
            if name == "segment":
                holders.append(child)
            elif name in ("note", "notes", "context-group"):
                for remark in child.iter(self.prefix + "note", self.prefix + "context"):
                    if _is_for_translators(remark):
                        is_context = name == "context-group" or remark.get("category") == "context"
                        (contexts if is_context else notes).append(remark.text)
        unit_id = element.get("name" if self.second else "resname") or element.get("id")
        for number, holder in enumerate(holders, 1):
            source, target = self._texts(holder)
            if self.reversed:
                source, target = target, source
            if not source:
                self.left_out(holder.sourceline, "no source text")
                continue
            name = f"{unit_id}/{holder.get('id', number)}" if len(holders) > 1 else unit_id
            context, note = "\n".join(contexts) or None, "\n".join(notes) or None
            yield Unit(source, target if has_target else None, name, context, note, holder.sourceline), holder

    def _texts(self, holder: Element) -> tuple[str | None, str | None]:
        source = target = ""
        codes = Codes()
        for child in holder:
            if child.tag == self.prefix + "source":
                source = codes.text_of(child) if len(child) else child.text or ""
            elif child.tag == self.prefix + "target":
                state = (holder if self.second else child).get("state", "")
                guessed = state not in FINISHED and child.get("state-qualifier") in GUESSED
                if not guessed and not state.startswith(UNFINISHED):
                    target = codes.text_of(child) if len(child) else child.text or ""
        return source if source.strip() else None, target if target.strip() else None


def _is_for_translators(remark: Element) -> bool:
    """Not blank, not a place in the program's code, and not the mark of an earlier delivery."""
    is_mark = AUTHOR in (remark.get("from"), remark.get("category"))
    return bool((remark.text or "").strip()) and remark.get("context-type") not in PLACES and not is_mark


def _streamed(path: Path, options: ReadOptions, left_out: LeftOut) -> Iterator[tuple[Unit, Element]]:
    with path.open("rb") as file:
        reader = Reader(root_of(file), options, left_out)
        # Groups and files are listed so that they too are discarded once read.
        yield from reader.units(stream(file, [reader.unit_tag, reader.prefix + "group", reader.prefix + "file"]))


def read(path: Path, options: ReadOptions, left_out: LeftOut) -> Iterator[Unit]:
    return (unit for unit, _ in _streamed(path, options, left_out))


def read_batch(path: Path, options: ReadOptions) -> Iterator[BatchRow]:
    for unit, holder in _streamed(path, options.model_copy(update={"need_targets": True}), ignore):
        draft = holder.find("{*}alt-trans/{*}target")
        draft_text = "" if draft is None else Codes().text_of(draft)
        translation = (unit.target or "").strip()
        yield BatchRow(unit.unit_id or "", unit.source, draft_text, translation, unit.note or "", unit.row)
