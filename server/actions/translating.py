"""Translating any sentences with what a project knows."""

from collections.abc import Sequence

from ..errors import RiffleError
from ..loop.context import Loop
from ..loop.models.champions import finished_champion
from ..store.projects import Project
from ..translation import memory
from ..translation.pipeline import Model, Suggestion, suggest

MOST_TRIED_CHARACTERS = 20_000


def translate(loop: Loop, project: Project, sources: Sequence[str]) -> list[Suggestion]:
    """People's translations where there are any, and the champion's elsewhere. The model stays in memory."""
    known = memory.of_sources(loop.db, project, sources)
    return suggest(sources, _champion(loop, project), known)


def try_out(loop: Loop, project: Project, sources: Sequence[str]) -> list[Suggestion]:
    """For a caller over HTTP, who waits for the answer."""
    if sum(len(source) + 1 for source in sources) > MOST_TRIED_CHARACTERS:
        raise RiffleError(
            f"That is over {MOST_TRIED_CHARACTERS:,} characters. Send less at once, or use `riffle translate`."
        )
    return translate(loop, project, sources)


def _champion(loop: Loop, project: Project) -> Model:
    return lambda sources: loop.model(project, finished_champion(loop, project), keep_loaded=True)(sources)
