"""Translate texts with a loaded model."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..backends.choice import open_backend
from ..backends.protocol import Backend
from ..codes.guard import translate_guarded
from ..codes.output import Output
from ..models.translator import Translator
from ..progress import Progress, silent
from .hints import Hints
from .settings import DecodeSettings

Request = tuple[str, Hints]

_CHUNK = 8192
_EXAMPLE_CHARACTERS = 500_000
"""A chunk's keys are held together, at a kilobyte or two for each token of its examples."""


def translate(
    translator: Translator, sources: Sequence[str], settings: DecodeSettings, progress: Progress = silent
) -> list[str]:
    """The texts of `translate_outputs`."""
    return [output.text for output in translate_outputs(translator, sources, settings, progress)]


def translate_outputs(
    translator: Translator,
    sources: Sequence[str],
    settings: DecodeSettings,
    progress: Progress = silent,
    hints: Sequence[Hints] = (),
    keys: Path | None = None,
    backend: Backend | None = None,
) -> list[Output]:
    """One output for each source, in order, with the source's codes, line breaks and outer white space.

    `hints` is empty, or has one for each source. `keys` is a folder of this checkpoint's own, to keep the keys of
    their examples in. `backend` is one that was opened earlier with the same weights, settings and folder.

    A source without words is returned as it is. Safe in the middle of training: it reads the present weights, applies
    no dropout, and changes neither the model nor the random state.
    """
    backend, respell = backend or open_backend(translator, settings, keys), settings.speller().apply
    requests = list(zip(sources, hints or [Hints()] * len(sources), strict=True))
    distinct = list(dict.fromkeys(requests))
    outputs: dict[Request, Output] = {}
    for chunk in _chunks(distinct):
        texts, own = zip(*chunk, strict=True)
        results = translate_guarded(backend, translator.code_form, texts, respell, settings.code_patterns, own)
        for index, output in results:
            outputs[chunk[index]] = output
            progress("translating", len(outputs), len(distinct))
    return [outputs[request] for request in requests]


def _chunks(requests: Sequence[Request]) -> Iterator[list[Request]]:
    chunk: list[Request] = []
    characters = 0
    for source, hints in requests:
        chunk.append((source, hints))
        characters += sum(len(target) for _, target in hints.examples) if hints.strength else 0
        if len(chunk) == _CHUNK or characters >= _EXAMPLE_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
