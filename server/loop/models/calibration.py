"""Gives confidence a checkpoint's translations of the dev set to learn from."""

from random import Random

from ...store import checkpoints, held_out, neighbour_tunings, predictions, translations
from ...store.checkpoints import Checkpoint
from ...store.projects import Project
from ...text import fingerprint
from ...translation import confidence
from ...translation.matches import nearest
from ..context import Loop
from . import neighbours
from .decoding import Decoder

MOST_SOURCES = 300


def calibrate(loop: Loop, project: Project, checkpoint: Checkpoint) -> None:
    """It decodes again only for another dev set or way of decoding, or a memory of about twice or half the size."""
    db, checkpoint = loop.db, checkpoints.measurable(loop.db, project, checkpoint)
    if not (sources := sorted({source for source, _ in translations.references(db, project, "dev")})):
        return
    sources = Random(0).sample(sources, min(len(sources), MOST_SOURCES))
    strength = neighbours.in_force(loop, project, checkpoint, may_tune=False).strength
    size = neighbour_tunings.memory_size(db, project.id).bit_length()
    run = fingerprint(checkpoint.folder, sources, project.settings.signature(), ascii(strength), size)
    if not predictions.has_dev_run(db, checkpoint.id, run):
        decoder = Decoder(loop, project, checkpoint)
        is_in_memory = held_out.is_used(db, project)  # so each source is kept from its own translation
        outputs = decoder.decode(sources, decoder.hints(sources, without_own=is_in_memory))
        matches = nearest(db, project, sources, without_own=is_in_memory)
        confidence.remember_dev(db, project, checkpoint.id, run, sources, outputs, matches)
