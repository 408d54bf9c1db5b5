"""Translate an evaluation set and score it."""

from collections.abc import Sequence

from .decoding.settings import DecodeSettings
from .decoding.translate import translate
from .metric_names import Metric
from .metrics import score_outputs
from .models.translator import Translator
from .progress import Progress, silent
from .results import Evaluation, Pair


def evaluate(
    translator: Translator,
    pairs: Sequence[Pair],
    decoding: DecodeSettings,
    metric: Metric = "chrf++",
    progress: Progress = silent,
) -> Evaluation:
    outputs = translate(translator, sources := [source for source, _ in pairs], decoding, progress)
    return score_outputs(outputs, [target for _, target in respelled(pairs, decoding)], metric, sources)


def respelled(pairs: Sequence[Pair], decoding: DecodeSettings) -> list[Pair]:
    """The pairs with the project's spelling rules applied to their targets, as they are to the model's outputs."""
    spelling = decoding.speller()
    return [(source, spelling.apply(target)) for source, target in pairs]
