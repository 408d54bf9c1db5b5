"""What HTML and Markdown share: a text whose passages are replaced, with their markup copied as it was written."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ..records import Unit
from ..rendering import Renderer
from ..text_document import Edit, Slot, TextDocument
from .html_tokens import escaped_attribute
from .passages import Passage, has_letters, passages
from .tokens import Token, fold_spaces

Markup = Callable[[Token], str]


@dataclass(slots=True)
class _Place(Slot):
    passage: Passage | None = None
    tag: Token | None = None
    """For an attribute, the markup that holds it."""


class MarkedUp(TextDocument):
    def tokens(self) -> Iterable[Token]:
        raise NotImplementedError

    def written(self, passage: Passage, parts: list[str | Token], markup: Markup) -> str:
        """What replaces all the tokens of a passage, given the parts of its translation."""
        raise NotImplementedError

    def slots(self) -> list[Slot]:
        places: list[Slot] = []

        def noting_attributes() -> Iterator[Token]:
            for token in self.tokens():
                for value in token.attributes:
                    unit = Unit(fold_spaces(value.text).strip(), note=f"the attribute {value.name}")
                    places.append(_Place(unit, value.start, value.end, escaped_attribute, tag=token))
                yield token

        for passage in passages(noting_attributes()):
            start, end = passage.tokens[0].start, passage.tokens[-1].end
            if has_letters(passage.words):
                unit = passage.unit(row=self.row_at(passage.inside[0].start))
                places.append(_Place(unit, start, end, check=passage.check, passage=passage))
            elif any(map(str.isdigit, passage.words)):
                self.left_out(self.row_at(passage.inside[0].start), "no words")
        return sorted(places, key=lambda place: place.start)

    def edits(self, renderer: Renderer) -> Iterator[Edit]:
        """An attribute's translation moves with its tag, if the passage around the tag is written anew."""
        attributes: defaultdict[Token, list[Edit]] = defaultdict(list)
        translated = []
        for place, text in self.translations(renderer):
            assert isinstance(place, _Place)
            if place.tag:
                attributes[place.tag].append(Edit(place.start, place.end, place.encode(text)))
            elif place.passage:
                translated.append((place, place.passage, text))

        def markup(token: Token) -> str:
            parts, position = [], token.start
            for start, end, text in attributes.get(token, ()):
                parts += [self.text[position:start], text]
                position = end
            return token.markup or "".join(parts) + self.text[position : token.end]

        for place, passage, text in translated:
            yield Edit(place.start, place.end, self.written(passage, passage.parts(passage.mended(text)), markup))
            for token in passage.tokens:
                attributes.pop(token, None)
        for edits in attributes.values():
            yield from edits
