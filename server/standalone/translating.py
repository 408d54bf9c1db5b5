"""Translating with a model that belongs to no project."""

from ...training.decoding.settings import DecodeSettings
from ...training.models.spec import ModelSpec
from ...training.progress import Progress
from ..jobs.decoding import Translate
from ..jobs.runner import InlineRunner
from ..translation import confidence
from ..translation.pipeline import Suggestion, checked, suggest


def translate_with(
    spec: ModelSpec, decoding: DecodeSettings, sources: list[str], progress: Progress
) -> list[Suggestion]:
    """The model stays in memory for the next call."""
    languages = spec.source_lang, spec.target_lang

    def model(left: list[str]) -> list[Suggestion]:
        outputs = InlineRunner().run(Translate(spec, left, decoding, keep_loaded=True), progress)
        sure = confidence.of_bare_model(left, outputs, *languages)
        return [checked(*each, languages) for each in zip(left, outputs, sure, strict=True)]

    return suggest(sources, model)
