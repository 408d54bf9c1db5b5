"""Translating any sentences with what a project knows."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import RiffleError
from ..loop.context import Loop
from ..loop.models.suggesting import ProjectModel, Purpose
from ..store.database import Database
from ..store.projects import Project
from ..translation import memory
from ..translation.pipeline import Suggestion, suggest
from ..translation.terms import glossary_of

MOST_TRIED_CHARACTERS = 20_000
_MATCHES = ("memory", "adapted", "other_context")


def translate(loop: Loop, project: Project, sources: Sequence[str], purpose: Purpose = "lines") -> list[Suggestion]:
    """People's translations where there are any, and the champion's elsewhere. The model stays in memory."""
    known = with_term_problems(loop.db, project, sources, memory.of_sources(loop.db, project, sources))
    return [
        replace(each, problems=(*each.problems, "The model wrote nothing.")) if _is_lost(each) else each
        for each in suggest(sources, ProjectModel(loop, project, purpose), known)
    ]


def try_out(loop: Loop, project: Project, sources: Sequence[str]) -> list[Suggestion]:
    """For a caller over HTTP, who waits for the answer."""
    if is_too_long(sources):
        raise RiffleError(
            f"That is over {MOST_TRIED_CHARACTERS:,} characters. Send less at once, or use `riffle translate`."
        )
    return translate(loop, project, sources, "request")


def is_too_long(sources: Sequence[str]) -> bool:
    """An empty source counts as one character, so that their number is limited too."""
    return sum(len(source) or 1 for source in sources) > MOST_TRIED_CHARACTERS


def with_term_problems(
    db: Database, project: Project, sources: Sequence[str], written: Sequence[Suggestion | None]
) -> list[Suggestion | None]:
    """Nobody chose a match for this place, and it may be older than the glossary, so its terms are checked."""
    found = list(written)
    matches = {at: each for at, each in enumerate(found) if each and each.origin in _MATCHES}
    if matches:
        glossary = glossary_of(db, project)
        for at, match in matches.items():
            if problem := glossary.problem(sources[at], match.text):
                found[at] = replace(match, problems=(*match.problems, problem))
    return found


def _is_lost(suggestion: Suggestion) -> bool:
    """In a delivery, the format says so."""
    return suggestion.origin == "model" and not suggestion.text.strip()
