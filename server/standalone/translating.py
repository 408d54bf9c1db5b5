"""Translating with a model that belongs to no project."""

from ...training.decoding.settings import DecodeSettings
from ...training.models.spec import ModelSpec
from ...training.progress import Progress
from ..jobs.decoding import Translate
from ..jobs.runner import InlineRunner
from ..translation.pipeline import Suggestion, suggest


def translate_with(
    spec: ModelSpec, decoding: DecodeSettings, sources: list[str], progress: Progress
) -> list[Suggestion]:
    """The model stays in memory for the next call."""
    return suggest(
        sources, lambda left: InlineRunner().run(Translate(spec, left, decoding, keep_loaded=True), progress)
    )
