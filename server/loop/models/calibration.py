"""Gives confidence a checkpoint's translations of the dev set to learn from, and tries refining on them."""

from random import Random

from ...store import checkpoints, held_out, neighbour_tunings, predictions, translations
from ...store.checkpoints import Checkpoint
from ...store.projects import Project
from ...text import fingerprint
from ...translation import confidence
from ..context import Loop
from . import neighbours, refining
from .decoding import Decoder

MOST_SOURCES = 300


def calibrate(loop: Loop, project: Project, checkpoint: Checkpoint, *, retries_refining: bool = True) -> None:
    """It decodes again only for another dev set or way of decoding, or a memory of about twice or half the size."""
    db, checkpoint = loop.db, checkpoints.measurable(loop.db, project, checkpoint)
    if not (references := dict(translations.references(db, project, "dev"))):
        return
    sources = Random(0).sample(sorted(references), min(len(references), MOST_SOURCES))
    strength = neighbours.in_force(loop, project, checkpoint, may_tune=False).strength
    size = neighbour_tunings.memory_size(db, project.id).bit_length()
    run = fingerprint(checkpoint.folder, sources, project.settings.signature(), ascii(strength), size)
    if refiner := project.settings.refine_model:
        run = fingerprint(run, refiner, project.settings.prompt_examples, references)
    is_untried = refiner and retries_refining and not refining.trial_of(db, project, checkpoint)
    if is_untried or not predictions.has_dev_run(db, checkpoint.id, run):
        decoder = Decoder(loop, project, checkpoint)
        is_in_memory = held_out.is_used(db, project)  # so each source is kept from its own translation
        outputs = decoder.decode(sources, decoder.hints(sources, without_own=is_in_memory))
        if refiner:
            drafts = dict(zip(sources, outputs, strict=True))
            outputs = list(refining.try_on(loop, project, checkpoint, drafts, references).values())
        confidence.remember_dev(db, project, checkpoint.id, run, sources, outputs, without_own=is_in_memory)
