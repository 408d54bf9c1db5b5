"""A DOCX file. A delivery is the same document, with the translations in the places of their sources."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..document import Document
from ..records import Rendering, Unit
from ..rendering import Renderer
from ..xml_files import Element
from .direction import by_script, complete_table_styles, is_right_to_left, set_language, set_script, turn
from .marks import Marks
from .package import open_document, save, serialized, styles_of, text_parts
from .passages import Paragraph, paragraphs
from .pieces import Kind, Piece, cut, text_of
from .placement import place
from .properties import W
from .reading import read
from .styles import Styles
from .writing import write_paragraph

Sentences = list[tuple[int, int, Rendering]]


class Word(Document):
    def units(self) -> Iterator[Unit]:
        return read(self.path, self.options, self.left_out)

    def write(self, out: Path, renderer: Renderer) -> None:
        document = open_document(self.path)
        before, styles, language = serialized(document), styles_of(document), renderer.options.target_lang
        latest: dict[str, Sentences] = {}
        translated = [
            (paragraph.element, list(_translated(paragraph, styles, renderer, latest)))
            for paragraph in paragraphs(document, styles)
            if any(passage.unit for passage in paragraph.passages)
        ]
        right_to_left = is_right_to_left(language, "".join(text_of(pieces) for _, pieces in translated))
        marks, has_complex_script = Marks(document), False
        for paragraph, pieces in translated:
            _unbind_controls(paragraph)
            runs = write_paragraph(paragraph, list(by_script(pieces, right_to_left)))
            for piece, run in runs:
                if piece.script:
                    has_complex_script |= piece.script != "plain"
                    set_script(run, piece.script, styles.of_run(paragraph, piece.properties), right_to_left)
                    if language and piece.rendering:
                        set_language(run, piece.script, language)
            marks.add(paragraph, [(piece.rendering, run) for piece, run in runs if piece.script])
        roots = [root for root, _ in text_parts(document)]
        for root in roots:
            turn(root, styles, right_to_left)
        if has_complex_script:
            complete_table_styles(styles, {each.get(W + "val") for root in roots for each in root.iter(W + "tblStyle")})
        save(document, before, self.path, out)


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
