"""A project's checkpoint as the translation pipeline calls it."""

from typing import Literal

from ....training.codes.output import Output
from ....training.decoding.hints import Hints
from ...store import machine_texts
from ...store.checkpoints import Checkpoint
from ...store.projects import Project
from ...translation import confidence
from ...translation.pipeline import Suggestion, checked
from ..context import Loop
from . import neighbours, refining
from .calibration import calibrate
from .champions import finished_champion
from .decoding import Decoder

Purpose = Literal["draft", "delivery", "lines", "request"]
"""Drafts are stored for confidence to learn from. A delivery reuses what was decoded for an earlier one.

For lines and requests the model stays in memory. A request over HTTP does not wait for a tuning.
"""


def tune(loop: Loop, project: Project, checkpoint: Checkpoint, *, retries_refining: bool = True) -> None:
    """Fit the memory's strength, refining and confidence to the checkpoint. It decodes only if one is out of date."""
    neighbours.in_force(loop, project, checkpoint, may_tune=True)
    calibrate(loop, project, checkpoint, retries_refining=retries_refining)


class ProjectModel:
    """Without a checkpoint it is the champion, which is looked for only once there is something to translate."""

    def __init__(self, loop: Loop, project: Project, purpose: Purpose, checkpoint: Checkpoint | None = None) -> None:
        self._loop, self._project, self._purpose, self._checkpoint = loop, project, purpose, checkpoint
        self._keep_loaded = purpose in ("lines", "request")
        self.decoded = 0
        """How many sources a delivery could not reuse."""

    def __call__(self, sources: list[str]) -> list[Suggestion]:
        loop, project, purpose = self._loop, self._project, self._purpose
        checkpoint = self._checkpoint or finished_champion(loop, project)
        if purpose != "request":
            tune(loop, project, checkpoint)
        decoder = Decoder(loop, project, checkpoint, keep_loaded=self._keep_loaded)
        hints = decoder.hints(sources)
        if purpose == "delivery":
            outputs = self._reusing(decoder, checkpoint, dict(zip(sources, hints, strict=True)))
        else:
            outputs = decoder.decode(sources, hints)
        outputs = self._refined(checkpoint, dict(zip(sources, outputs, strict=True)))
        sure = confidence.of_project(loop.db, project, checkpoint.id, sources, outputs, are_drafts=purpose == "draft")
        languages = project.source_lang, project.target_lang
        return [checked(*each, languages, decoder.glossary) for each in zip(sources, outputs, sure, strict=True)]

    def _refined(self, checkpoint: Checkpoint, drafts: dict[str, Output]) -> list[Output]:
        refined = refining.if_on(self._loop, self._project, checkpoint, drafts, keep_loaded=self._keep_loaded)
        changed = {source: output for source, output in refined.items() if output.text != drafts[source].text}
        if changed and self._purpose == "delivery":
            machine_texts.save(self._loop.db, self._project.id, dict.fromkeys(changed, "refined"), changed)
        return list(refined.values())

    def _reusing(self, decoder: Decoder, checkpoint: Checkpoint, hints: dict[str, Hints]) -> list[Output]:
        db, project = self._loop.db, self._project
        model = neighbours.model_key(project, checkpoint)
        inputs = {source: f"{model}|{neighbours.fingerprint_of(own)}" for source, own in hints.items()}
        known = {source: machine_texts.find(db, project.id, inputs[source], source) for source in hints}
        new: dict[str, Output] = {}
        if missing := [source for source, output in known.items() if output is None]:
            new = dict(zip(missing, decoder.decode(missing, [hints[source] for source in missing]), strict=True))
            machine_texts.save(db, project.id, inputs, new)
            self.decoded += len(new)
        return [output or new[source] for source, output in known.items()]
