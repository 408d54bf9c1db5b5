"""Translate texts with a loaded model."""

from collections.abc import Sequence

from ..backends.choice import open_backend
from ..models.translator import Translator
from ..progress import Progress, silent
from .settings import DecodeSettings
from .spelling import Spelling

_CHUNK = 8192


def translate(
    translator: Translator, sources: Sequence[str], settings: DecodeSettings, progress: Progress = silent
) -> list[str]:
    """One translation for each source, in order. A blank source gives "".

    Safe in the middle of training: it reads the present weights, applies no dropout, and changes neither the model
    nor the random state.
    """
    backend, spelling = open_backend(translator, settings), Spelling(settings.spelling)
    distinct = list(dict.fromkeys(sources))
    translations: dict[str, str] = {}
    for start in range(0, len(distinct), _CHUNK):
        texts = distinct[start : start + _CHUNK]
        for index, output in backend.translate(texts):
            translations[texts[index]] = spelling.apply(output)
            progress("translating", len(translations), len(distinct))
    return [translations[source] for source in sources]
