"""Translate texts with a loaded model."""

from collections.abc import Sequence

from ..backends.choice import open_backend
from ..codes.guard import translate_guarded
from ..codes.output import Output
from ..models.translator import Translator
from ..progress import Progress, silent
from .hints import Hints
from .settings import DecodeSettings

_CHUNK = 8192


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
) -> list[Output]:
    """One output for each source, in order, with the source's codes, line breaks and outer white space.

    `hints` is empty, or has one for each source.

    A source without words is returned as it is. Safe in the middle of training: it reads the present weights, applies
    no dropout, and changes neither the model nor the random state.
    """
    backend, respell = open_backend(translator, settings), settings.speller().apply
    requests = list(zip(sources, hints or [Hints()] * len(sources), strict=True))
    distinct = list(dict.fromkeys(requests))
    outputs: dict[tuple[str, Hints], Output] = {}
    for start in range(0, len(distinct), _CHUNK):
        texts, own = zip(*distinct[start : start + _CHUNK], strict=True)
        for index, output in translate_guarded(
            backend, translator.code_form, texts, respell, settings.code_patterns, own
        ):
            outputs[distinct[start + index]] = output
            progress("translating", len(outputs), len(distinct))
    return [outputs[request] for request in requests]
