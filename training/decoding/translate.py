"""Translate texts with a loaded model."""

from collections.abc import Sequence

from ..models.translator import Translator
from ..progress import Progress, silent
from .beam import beam_search
from .greedy import Greedy
from .pieces import join_outputs, pieces_of
from .settings import DecodeSettings

_CHUNK = 8192


def translate(
    translator: Translator, sources: Sequence[str], settings: DecodeSettings, progress: Progress = silent
) -> list[str]:
    """One translation for each source, in order. A blank source gives "".

    Safe in the middle of training: it reads the present weights, applies no dropout, and changes neither the model
    nor the random state.
    """
    greedy = Greedy(translator, settings)
    distinct = list(dict.fromkeys(sources))
    translations: dict[str, str] = {}
    for start in range(0, len(distinct), _CHUNK):
        texts = distinct[start : start + _CHUNK]
        pieces = pieces_of(translator, texts, settings)
        if settings.beam > 1:
            results = beam_search(translator, pieces, settings)
        else:
            results = ((index, decoded.tokens) for index, decoded in greedy.decode(pieces))
        outputs: list[list[int]] = [[] for _ in pieces]
        for done, (index, tokens) in enumerate(results, start=1):
            outputs[index] = tokens
            progress("translating", start + done * len(texts) // len(pieces), len(distinct))
        translations.update(zip(texts, join_outputs(translator, len(texts), pieces, outputs), strict=True))
    return [translations[source] for source in sources]
