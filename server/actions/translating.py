"""Translating any sentences with what a project knows."""

from collections.abc import Sequence

from ..errors import RiffleError
from ..loop.context import Loop
from ..loop.models.suggesting import ProjectModel, Purpose
from ..store.projects import Project
from ..translation import memory
from ..translation.pipeline import Suggestion, suggest

MOST_TRIED_CHARACTERS = 20_000


def translate(loop: Loop, project: Project, sources: Sequence[str], purpose: Purpose = "lines") -> list[Suggestion]:
    """People's translations where there are any, and the champion's elsewhere. The model stays in memory."""
    known = memory.of_sources(loop.db, project, sources)
    return suggest(sources, ProjectModel(loop, project, purpose), known)


def try_out(loop: Loop, project: Project, sources: Sequence[str]) -> list[Suggestion]:
    """For a caller over HTTP, who waits for the answer."""
    if sum(len(source) + 1 for source in sources) > MOST_TRIED_CHARACTERS:
        raise RiffleError(
            f"That is over {MOST_TRIED_CHARACTERS:,} characters. Send less at once, or use `riffle translate`."
        )
    return translate(loop, project, sources, "request")
