"""Matches a paragraph that was not split, sentence by sentence, against what people have translated."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

from ...integration.formats.rendering import NO_TRANSLATION, PARTLY_TRANSLATED
from ...integration.formats.sentences import join_sentences, sentence_spans
from ..store import units
from ..store.database import Database
from ..store.projects import Project
from . import memory
from .pipeline import Origin, Suggestion


@dataclass(frozen=True)
class Parts:
    """A source as the pieces that are translated apart, with what people wrote for each."""

    source: str
    spans: list[tuple[int, int]]
    written: list[Suggestion | None]

    @property
    def texts(self) -> list[str]:
        return [self.source[start:end] for start, end in self.spans]

    def joined(self, project: Project, suggestions: Sequence[Suggestion], min_confidence: float = 0) -> Suggestion:
        """Its origin and its confidence are those of its least trusted sentence.

        A machine sentence below `min_confidence` stays untranslated, so that people's sentences are still delivered.
        """
        if len(suggestions) == 1:
            return suggestions[0]
        suggestions = [_usable(*each, min_confidence) for each in zip(self.texts, suggestions, strict=True)]
        text = join_sentences(self.source, self.spans, [each.text for each in suggestions], project.target_lang)
        least = max(
            suggestions, key=lambda each: -1 if each.origin == "source" else get_args(Origin).index(each.origin)
        )
        problems = tuple(dict.fromkeys(problem for each in suggestions for problem in each.problems))
        confidence = min(each.confidence for each in suggestions if each.origin == least.origin)
        return Suggestion(text, least.origin, problems, confidence)


def _usable(source: str, suggestion: Suggestion, min_confidence: float) -> Suggestion:
    if suggestion.origin == "model" and suggestion.confidence < min_confidence:
        return Suggestion(source, "source", (PARTLY_TRANSLATED,))
    if suggestion.text.strip():
        return suggestion
    return replace(suggestion, text=source, problems=(". ".join([NO_TRANSLATION, *suggestion.problems]),))


def whole(source: str, written: Suggestion | None) -> Parts:
    return Parts(source, [(0, len(source))], [written])


def by_sentence(db: Database, project: Project, source: str) -> Parts:
    """It stays whole if people have translated none of its sentences."""
    spans = sentence_spans(source, project.source_lang)
    written = memory.of_sources(db, project, [source[start:end] for start, end in spans]) if len(spans) > 1 else []
    return Parts(source, spans, written) if any(written) else whole(source, None)


def finished_by_sentence(db: Database, project: Project) -> set[int]:
    """The ids of documents' paragraphs that need no translator, as every sentence of theirs is finished or matched."""

    def is_had(written: Suggestion | None) -> bool:
        is_match = written and written.origin in ("memory", "adapted") and len(written.problems) == 1
        return bool(written and (not written.problems or (is_match and not project.settings.buy_matches)))

    return {
        segment_id
        for segment_id, text in units.free_in_prose(db, project.id)
        if all(map(is_had, by_sentence(db, project, text).written))
    }
