"""Translates with any model so that every code survives. Each step takes only the passages that the last one failed."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import Literal, Protocol

from .assembling import assemble
from .order import is_complete
from .output import Output
from .passage import Marked, Passage, has_words
from .template import template_of

CodeForm = Literal["stand-ins", "raw"]
"""How a model is first shown codes: as stand-ins, or as they are if Riffle has never taught it stand-ins."""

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
        if is_complete(passage, marked := passage.read(text)) and not _is_forced(passage, text, failed[index]):
            del failed[index]
            yield index, marked
    yield from ((index, passages[index].read(text)) for index, text in failed.items())


def _is_forced(passage: Passage, searched: str, free: str) -> bool:
    """Whether a search reached its stand-ins only by rambling on, or by adding one after the last word."""
    if len(searched) > 1.3 * max(len(free), len(passage.masked)) + 10:
        return True
    last = _after_last_word(passage.read(searched))
    return not last <= _after_last_word(passage.read(free)) | _after_last_word(passage.marked)


def _after_last_word(marked: Marked) -> set[int]:
    tail = takewhile(lambda piece: not has_words([piece]), reversed(marked))
    return {piece for piece in tail if isinstance(piece, int)}


def _may_be_shown_raw(passage: Passage) -> bool:
    return bool(passage.slots) and not any(slot.kind == "icu" for slot in passage.slots)
