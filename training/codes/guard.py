"""Translates with any model so that every code survives. Each step takes only the passages that the last one failed."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, Protocol

from .assembling import assemble
from .order import is_complete
from .output import Output
from .passage import Marked, Passage
from .template import template_of

CodeForm = Literal["stand-ins", "raw"]
"""How a model is first shown codes: as stand-ins, or as they are if that is all that it was trained on."""

_MOST_SEARCHED_SLOTS = 24


class Model(Protocol):
    """The part of a back end that is used here."""

    def translate(self, texts: Sequence[str]) -> Iterator[tuple[int, str]]: ...

    def search(self, passages: Sequence[Passage]) -> Iterator[tuple[int, str]]: ...


def translate_guarded(
    model: Model, form: CodeForm, sources: Sequence[str], respell: Callable[[str], str], patterns: Sequence[str]
) -> Iterator[tuple[int, Output]]:
    """Yields each source's index and output as soon as all its passages are translated."""
    templates = [template_of(source, patterns) for source in sources]
    owners = [(index, place) for index, template in enumerate(templates) for place in range(len(template.passages))]
    outputs: list[dict[int, Marked]] = [{} for _ in templates]
    yield from ((index, Output(template.source)) for index, template in enumerate(templates) if not template.passages)
    for number, marked in _translated(model, form, [passage for each in templates for passage in each.passages]):
        index, place = owners[number]
        outputs[index][place] = marked
        if len(own := outputs[index]) == len(templates[index].passages):
            yield index, assemble(templates[index], [own[place] for place in sorted(own)], respell, patterns)


def _translated(model: Model, form: CodeForm, passages: Sequence[Passage]) -> Iterator[tuple[int, Marked]]:
    left = dict(enumerate(passages))
    if form == "raw":
        raw = [index for index, passage in left.items() if _may_be_shown_raw(passage)]
        for place, text in model.translate([passages[index].raw for index in raw]):
            passage = passages[index := raw[place]]
            if is_complete(passage, marked := passage.read_raw(text)):
                del left[index]
                yield index, marked

    failed: dict[int, str] = {}
    indices = list(left)
    for place, text in model.translate([passages[index].masked for index in indices]):
        passage = passages[index := indices[place]]
        if is_complete(passage, marked := passage.read(text)) or not 0 < len(passage.slots) <= _MOST_SEARCHED_SLOTS:
            yield index, marked
        else:
            failed[index] = text

    indices = sorted(failed)
    for place, text in model.search([passages[index] for index in indices]):
        passage = passages[index := indices[place]]
        # A search that had to ramble before it reached a stand-in has found no translation.
        is_to_the_point = len(text) <= 1.5 * max(len(failed[index]), len(passage.masked)) + 10
        if is_to_the_point and is_complete(passage, marked := passage.read(text)):
            del failed[index]
            yield index, marked
    yield from ((index, passages[index].read(text)) for index, text in failed.items())


def _may_be_shown_raw(passage: Passage) -> bool:
    return bool(passage.slots) and not any(slot.kind == "icu" for slot in passage.slots)
