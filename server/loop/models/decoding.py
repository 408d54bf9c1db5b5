"""Decoding with a checkpoint, helped by the project's memory and glossary."""

from dataclasses import replace

from ....training.codes.output import Output
from ....training.decoding.hints import Hints
from ....training.decoding.settings import DecodeSettings
from ...jobs.decoding import Translate
from ...store.checkpoints import Checkpoint
from ...store.projects import Project
from ...translation.terms import glossary_of
from ..context import Loop
from . import neighbours


class Decoder:
    """It uses the memory as strongly as the last tuning said, and never tunes."""

    def __init__(self, loop: Loop, project: Project, checkpoint: Checkpoint, *, keep_loaded: bool = False) -> None:
        self._loop, self._project, self._checkpoint, self._keep_loaded = loop, project, checkpoint, keep_loaded
        self.setting = neighbours.in_force(loop, project, checkpoint, may_tune=False)
        self.glossary = glossary_of(loop.db, project)

    def hints(self, sources: list[str], *, without_own: bool = False) -> list[Hints]:
        examples = self.setting.hints(self._loop.db, self._project, sources, without_own)
        return [
            replace(hints, terms=terms) if (terms := self.glossary.term_hints(source)) else hints
            for source, hints in zip(sources, examples, strict=True)
        ]

    def decode(self, sources: list[str], hints: list[Hints]) -> list[Output]:
        spec, decoding = self._loop.spec(self._checkpoint), self._project.settings.only(DecodeSettings)
        job = Translate(spec, sources, decoding, self._keep_loaded, hints, self.setting.keys)
        return self._loop.run(self._project, job)
