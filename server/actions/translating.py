"""Translating with the champion."""

from collections.abc import Sequence

from ...training.decoding.settings import DecodeSettings
from ..errors import RiffleError
from ..jobs.runner import Runner
from ..loop.context import Loop
from ..loop.models.champions import ensure_champion, finished_champion
from ..store.projects import Project
from ..text import normalize

MOST_TRIED_CHARACTERS = 20_000


def translate(loop: Loop, project: Project, sources: Sequence[str]) -> list[str]:
    """Any number of sources, as a job that waits its turn for a device."""
    if not sources:
        return []
    spec, decoding = loop.spec(finished_champion(loop, project)), project.settings.only(DecodeSettings)
    return loop.run(project, "translate", spec=spec, sources=list(map(normalize, sources)), decoding=decoding)


def try_out(loop: Loop, runner: Runner, project: Project, sources: Sequence[str]) -> list[str]:
    """A few sources, on a runner of their own, so that the answer never waits for a training."""
    if sum(len(source) + 1 for source in sources) > MOST_TRIED_CHARACTERS:
        raise RiffleError(
            f"That is over {MOST_TRIED_CHARACTERS:,} characters. Send less at once, or use `riffle translate`."
        )
    champion = ensure_champion(Loop(loop.workspace, runner), project)
    decoding = project.settings.only(DecodeSettings)
    return runner.run("try_out", spec=loop.spec(champion), sources=list(map(normalize, sources)), decoding=decoding)
