"""A DOCX file. A delivery is the same document, with the translations in the places of their sources."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ..document import Document
from ..office import Package, opening_package, serialized
from ..records import Rendering, Unit
from ..rendering import Renderer
from ..xml_files import Element
from .batches import Shelf, batches
from .direction import by_script, complete_table_styles, set_language, set_script, turn
from .marks import Marks
from .package import styles_of, text_parts
from .passages import Paragraph, Reader
from .pieces import Kind, Piece, cut
from .placement import place
from .properties import W
from .reading import read
from .styles import Styles
from .writing import write_paragraph

Sentences = list[tuple[int, int, Rendering]]


class Word(Document):
    def units(self) -> Iterator[Unit]:
        return read(self.path, self.left_out)

    def write(self, out: Path, renderer: Renderer) -> None:
        with opening_package(self.path) as package:
            parts, delivery = text_parts(package), _Delivery(package, renderer)
            for part, part_name in parts:
                delivery.translate(part, part_name)
            package.save(out, delivery.changed_parts())


class _Delivery:
    def __init__(self, package: Package, renderer: Renderer) -> None:
        self._package, self._renderer, self._right_to_left = package, renderer, renderer.is_right_to_left()
        self._styles, self._marks = styles_of(package), Marks(package)
        self._reader = Reader(self._styles)
        self._latest: dict[str, Sentences] = {}
        self._changed: dict[str, Iterable[bytes]] = {}
        self._table_styles: set[str] = set()
        self._has_complex_script = False

    def translate(self, part: str, part_name: str | None) -> None:
        shelf, is_changed, batch = Shelf(), False, None
        with self._package.open(part) as file:
            for batch in batches(file, shelf):
                before = None if is_changed else serialized(batch)
                # All are read before any is written, as a text box's paragraphs lie within another.
                translated = [
                    (paragraph.element, list(_translated(paragraph, self._styles, self._renderer, self._latest)))
                    for paragraph in self._reader.paragraphs(batch, part_name)
                    if any(passage.unit for passage in paragraph.passages)
                ]
                for paragraph, pieces in translated:
                    self._write(paragraph, pieces)
                turn(batch, self._styles, self._right_to_left)
                self._table_styles.update(each.get(W + "val") for each in batch.iter(W + "tblStyle"))
                is_changed = is_changed or serialized(batch) != before
        if is_changed:
            self._changed[part] = shelf.serialized(batch)

    def changed_parts(self) -> dict[str, Iterable[bytes]]:
        if self._has_complex_script and (part := self._package.first_related(self._package.main, "styles")):
            before = serialized(self._styles.root)
            complete_table_styles(self._styles, self._table_styles)
            if (after := serialized(self._styles.root)) != before:
                self._changed[part] = [after]
        return self._changed | self._marks.changed_parts()

    def _write(self, paragraph: Element, pieces: list[Piece]) -> None:
        _unbind_controls(paragraph)
        runs = write_paragraph(paragraph, list(by_script(pieces, self._right_to_left)))
        for piece, run in runs:
            if piece.script:
                self._has_complex_script |= piece.script != "plain"
                set_script(run, piece.script, self._styles.of_run(paragraph, piece.properties), self._right_to_left)
                if (language := self._renderer.options.target_lang) and piece.rendering:
                    set_language(run, piece.script, language)
        self._marks.add(paragraph, [(piece.rendering, run) for piece, run in runs if piece.script])


def _translated(
    paragraph: Paragraph, styles: Styles, renderer: Renderer, latest: dict[str, Sentences]
) -> Iterator[Piece]:
    """The paragraph's new pieces. `latest` remembers each source's texts for the spare copies of text boxes."""
    for passage in paragraph.passages:
        if passage.unit is None:
            yield from passage.pieces
            continue
        if not passage.spare:
            latest[passage.unit.source] = list(renderer.sentences(passage.unit))
        sentences = latest[passage.unit.source]
        groups = cut(passage.pieces, [(start, end) for start, end, _ in sentences])
        yield from groups[0]
        for (_, _, rendering), source, gap in zip(sentences, groups[1::2], groups[2::2], strict=True):
            if rendering.is_none:
                yield from (*source, *gap)
                continue
            pieces, problem = place(
                source, rendering.text, lambda piece: styles.of_run(paragraph.element, piece.properties)
            )
            if problem and not rendering.problem and not passage.spare:
                renderer.flag(paragraph.row, problem)
            sentence = replace(rendering, problem=rendering.problem or problem)
            yield from (replace(piece, rendering=sentence) if piece.kind is Kind.TEXT else piece for piece in pieces)
            yield from gap


def _unbind_controls(paragraph: Element) -> None:
    """Word would fill a control that is bound to the document's data with the source's words again."""
    for control in [*paragraph.iterancestors(W + "sdt"), *paragraph.iter(W + "sdt")]:
        for binding in control.findall(W + "sdtPr/{*}dataBinding"):
            if any(any(map(str.isalpha, text.text or "")) for text in control.iter(W + "t")):
                binding.getparent().remove(binding)
