"""Translates with any model so that every code survives. Each step takes only the passages that the last one failed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Literal, Protocol

from ..decoding.certainty import Certainty, Written
from ..decoding.hints import Hints
from ..terms.drafts import Draft
from ..terms.revising import Reviser, revise
from .assembling import assemble
from .order import is_complete
from .output import Output
from .passage import Marked, Passage, has_words
from .template import template_of

CodeForm = Literal["stand-ins", "raw"]
"""How a model is first shown codes: as stand-ins, or as they are if Riffle has never taught it stand-ins."""

_MOST_SEARCHED_SLOTS = 24


class Model(Reviser, Protocol):
    """The part of a back end that is used here."""

    def translate(self, texts: Sequence[str], hints: Sequence[Hints]) -> Iterator[tuple[int, Written]]: ...

    def search(self, passages: Sequence[Passage]) -> Iterator[tuple[int, Written]]: ...


def translate_guarded(
    model: Model,
    form: CodeForm,
    sources: Sequence[str],
    respell: Callable[[str], str],
    patterns: Sequence[str],
    hints: Sequence[Hints] = (),
) -> Iterator[tuple[int, Output]]:
    """Yields each source's index and output as soon as all its passages are translated.

    `hints` is empty, or has one for each source.
    """
    templates = [template_of(source, patterns) for source in sources]
    owners = [(index, place) for index, template in enumerate(templates) for place in range(len(template.passages))]
    outputs: list[dict[int, tuple[Marked, Certainty]]] = [{} for _ in templates]
    passages = [templates[index].passages[place] for index, place in owners]
    if hints:
        passages = [replace(one, hints=hints[index]) for one, (index, _) in zip(passages, owners, strict=True)]
    yield from ((index, Output(template.source)) for index, template in enumerate(templates) if not template.passages)
    for number, marked, certainty in _with_terms(model, passages, _translated(model, form, passages)):
        index, place = owners[number]
        outputs[index][place] = marked, certainty
        if len(own := outputs[index]) == len(templates[index].passages):
            output = assemble(templates[index], [own[place][0] for place in sorted(own)], respell, patterns)
            yield index, replace(output, certainty=Certainty.of_all(own[place][1] for place in sorted(own)))


def _with_terms(
    model: Model, passages: Sequence[Passage], translated: Iterator[tuple[int, Marked, Certainty]]
) -> Iterator[tuple[int, Marked, Certainty]]:
    """A text that goes against its terms waits to be revised. It keeps the certainty of what the model wrote freely."""
    faulty: dict[int, tuple[Draft, Certainty]] = {}
    for index, marked, certainty in translated:
        draft = Draft(passages[index], marked)
        if draft.passage.hints.terms and draft.faults and is_complete(draft.passage, marked):
            faulty[index] = draft, certainty
        else:
            yield index, marked, certainty
    for index, draft in zip(
        faulty, revise(model, [draft for draft, _ in faulty.values()]) if faulty else (), strict=True
    ):
        yield index, draft.marked, faulty[index][1]


def _translated(model: Model, form: CodeForm, passages: Sequence[Passage]) -> Iterator[tuple[int, Marked, Certainty]]:
    left = dict(enumerate(passages))
    if form == "raw":
        raw = [index for index, passage in left.items() if _may_be_shown_raw(passage)]
        for place, (text, certainty) in model.translate(
            [passages[at].raw for at in raw], [passages[at].hints for at in raw]
        ):
            passage = passages[index := raw[place]]
            if is_complete(passage, marked := passage.read_raw(text)):
                del left[index]
                yield index, marked, certainty

    failed: dict[int, Written] = {}
    indices = list(left)
    for place, (text, certainty) in model.translate(
        [one.masked for one in left.values()], [one.hints for one in left.values()]
    ):
        passage = passages[index := indices[place]]
        if is_complete(passage, marked := passage.read(text)) or not 0 < len(passage.slots) <= _MOST_SEARCHED_SLOTS:
            yield index, marked, certainty
        else:
            failed[index] = Written(text, certainty)

    indices = sorted(failed)
    for place, (text, certainty) in model.search([passages[index] for index in indices]):
        passage = passages[index := indices[place]]
        if is_complete(passage, marked := passage.read(text)) and not _is_forced(passage, text, failed[index].text):
            del failed[index]
            yield index, marked, certainty
    yield from ((index, passages[index].read(text), certainty) for index, (text, certainty) in failed.items())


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
