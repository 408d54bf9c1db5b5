"""A PO file. In a delivery, the model's work, and anything that needs a look, is fuzzy and has a comment."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ..document import Document
from ..errors import FormatError
from ..files import read_lines
from ..line_edits import fits, line_end, write_edited
from ..records import BatchRow, Unit
from ..rendering import Renderer
from . import editing, keys
from .batches import read_batch
from .catalogue import Catalogue
from .entries import Entry
from .header import UTF8, new_fields, new_header, with_fields
from .marks import State, marks_for, state_of
from .placeholders import format_problem
from .reading import read, sources_of, units_of


class Po(Document):
    def units(self) -> Iterator[Unit]:
        return read(self.path, self.options, self.left_out)

    def write(self, out: Path, renderer: Renderer) -> None:
        catalogue = Catalogue(self.path, renderer.options)
        if catalogue.reversed:
            raise FormatError("its message ids are in the target language already, so there is nothing to deliver.")
        edits: dict[int, str] = {}
        new_plurals = False
        for entry in catalogue.entries:
            if units := units_of(entry, catalogue):
                changes = _changes(entry, _translated(entry, units, catalogue, renderer))
                new_plurals = new_plurals or bool(changes and units[0].form)
                edits |= changes
            elif not catalogue.has_target:
                edits |= _changes(entry, _without_translation(entry, catalogue))
        if edits:
            _edit_header(catalogue, edits, new_plurals)
        write_edited(self.path, out, edits, catalogue.encoding, renderer)

    def batch_rows(self) -> Iterator[BatchRow]:
        return read_batch(self.path, self.options)

    def stated_target(self) -> str | None:
        return Catalogue(self.path, self.options).language


def _translated(entry: Entry, units: list[Unit], catalogue: Catalogue, renderer: Renderer) -> list[str]:
    """The entry's new lines. It is fuzzy if any of its forms is unfinished."""
    sources, key = sources_of(entry, catalogue)
    texts, states, kept = [], [], True
    for form, unit in enumerate(units):
        rare = bool(unit.form) and catalogue.target_rule.forms[form].rare
        rendering = renderer.whole(unit, partial(format_problem, entry.flags, sources, rare))
        if rendering.kept:
            own = unit.target or unit.unfinished or ""
            texts.append(own)
            states.append(state_of(entry, form, own))
        else:
            kept = False
            texts.append(rendering.text)
            finished = rendering.human and not rendering.problem
            states.append(State(finished, not rendering.human, rendering.problem, rendering.written_confidence))
    if kept:
        return entry.lines if catalogue.has_target else _without_translation(entry, catalogue)
    # Forms that the header's rule has no place for are still someone's work.
    extra = entry.translations[len(units) :]
    if catalogue.has_target and any(extra):
        texts += extra
    lines = list(entry.lines)
    editing.set_translations(entry, lines, texts)
    editing.set_fuzzy(entry, lines, not all(state.finished for state in states))
    if key and not keys.commented_sources(entry):
        editing.add_extracted(entry, lines, [keys.source_comment(source) for source in sources])
    editing.set_marks(entry, lines, marks_for(entry, texts, states))
    return lines


def _without_translation(entry: Entry, catalogue: Catalogue) -> list[str]:
    """Text in another language must not stay behind, even in an obsolete entry, which msgmerge could bring back."""
    if entry.obsolete:
        return [""] * len(entry.lines)
    lines = list(entry.lines)
    count = len(catalogue.target_rule.forms) if "msgid_plural" in entry.texts else 1
    editing.set_translations(entry, lines, [""] * count)
    return lines


def _changes(entry: Entry, lines: list[str]) -> dict[int, str]:
    old, new = "".join(entry.lines), "".join(lines)
    if not line_end(old):
        new = new.rstrip("\r\n")
    return {} if new == old else dict.fromkeys(range(entry.row, entry.row + len(lines)), "") | {entry.row: new}


def _edit_header(catalogue: Catalogue, edits: dict[int, str], new_plurals: bool) -> None:
    """A translation's own header gets only what the new texts cannot do without."""
    header, rule, fields = catalogue.header, catalogue.target_rule.text, {}
    if catalogue.is_template or not header:
        # The people that the header names worked on another language.
        old = catalogue.fields | ({"Last-Translator": "", "Language-Team": ""} if catalogue.language else {})
        # The original's time, so that two deliveries of the same texts are equal.
        fields = new_fields(old, catalogue.target_lang, rule, catalogue.path.stat().st_mtime)
    elif new_plurals and not catalogue.stated_rule:
        fields["Plural-Forms"] = rule
    if not fits(edits.values(), catalogue.charset or "ascii") or (catalogue.is_template and not catalogue.charset):
        fields |= UTF8
    if not header:
        first = next(read_lines(catalogue.path, catalogue.encoding))
        end = line_end(first)
        charset = {"Content-Type": f"text/plain; charset={catalogue.charset or 'UTF-8'}"}
        edits[1] = new_header(charset | fields, end) + end + edits.get(1, first)
    elif fields:
        lines = with_fields(header, fields)
        if catalogue.is_template:
            editing.set_fuzzy(header, lines, False)
        edits |= _changes(header, lines)
