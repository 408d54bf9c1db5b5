"""How good the champion's texts for some segments are expected to be."""

from collections.abc import Sequence

from ....training.decoding.settings import DecodeSettings
from ....training.models.spec import hosted_name
from ...jobs.decoding import Translate
from ...store import estimates, neighbour_tunings, segments, translations
from ...store.checkpoints import Checkpoint
from ...store.estimates import Estimate
from ...store.projects import Project
from ...text import fingerprint
from ...translation import confidence
from ..context import Loop
from .decoding import Decoder
from .suggesting import tune


def characters(text: str) -> int:
    """As chrF++ counts them."""
    return len("".join(text.split()))


def estimate(loop: Loop, project: Project, segment_ids: Sequence[int], *, stores: bool = True) -> dict[int, Estimate]:
    """It decodes only what has no estimate from the same model and memory. With no champion, it asks the base model."""
    db = loop.db
    champion = loop.champion(project) if loop.fresh(project).champion_id else None
    learned_from = neighbour_tunings.memory_size(db, project.id), len(translations.references(db, project, "dev"))
    inputs = fingerprint(champion.folder if champion else project.model, project.settings.signature(), *learned_from)
    known = estimates.find(db, inputs, segment_ids)
    if not (missing := [segment_id for segment_id in segment_ids if segment_id not in known]):
        return known
    sources = [segments.by_id(db, segment_id).source for segment_id in missing]
    if hosted_name(loop.spec(champion).location if champion else project.model):  # Decoding would cost tokens.
        sure = confidence.of_sources(db, project, champion.id if champion else 0, sources)
        made = dict(zip(missing, map(Estimate, map(characters, sources), sure), strict=True))
    else:
        made = dict(zip(missing, _by_decoding(loop, project, champion, sources, stores), strict=True))
    if stores:
        estimates.save(db, champion and champion.id, inputs, made)
    return known | made


def _by_decoding(
    loop: Loop, project: Project, champion: Checkpoint | None, sources: list[str], stores: bool
) -> list[Estimate]:
    if champion and stores:
        tune(loop, project, champion)
    if champion:
        decoder = Decoder(loop, project, champion)
        outputs = decoder.decode(sources, decoder.hints(sources))
    else:
        job = Translate(project.base_spec, sources, project.settings.only(DecodeSettings))
        outputs = loop.run_unrecorded(project, job)
    sure = confidence.of_project(loop.db, project, champion.id if champion else 0, sources, outputs)
    # A text that stops short has left out characters which the translation needs.
    return [
        Estimate(max(characters(output.text), characters(source)), each)
        for source, output, each in zip(sources, outputs, sure, strict=True)
    ]
