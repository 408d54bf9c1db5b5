"""Translate texts with a loaded model."""

from collections.abc import Sequence

from ..models.translator import Translator
from ..progress import Progress, silent
from .beam import beam_search
from .greedy import Greedy
from .pieces import by_text, join_outputs, pieces_of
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
    greedy, spelling = Greedy(translator, settings), Spelling(settings.spelling)
    distinct = list(dict.fromkeys(sources))
    translations: dict[str, str] = {}
    for start in range(0, len(distinct), _CHUNK):
        texts = distinct[start : start + _CHUNK]
        pieces = pieces_of(translator, texts, settings)
        if settings.beam > 1:
            results = beam_search(translator, pieces, settings)
        else:
            results = ((index, decoded.tokens) for index, decoded in greedy.decode(pieces))
        for index, _, outputs in by_text(len(texts), pieces, results):
            translations[texts[index]] = spelling.apply(join_outputs(translator, outputs))
            progress("translating", len(translations), len(distinct))
    return [translations[source] for source in sources]
