"""Whether a checkpoint decodes with the project's memory, and how strongly. Held-out scores decide."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from random import Random

from ....training.decoding.hints import Hints, Strength
from ....training.decoding.settings import DecodeSettings
from ....training.models.spec import hosted_name
from ....training.neighbours.tuning import Tuning
from ....training.results import Pair
from ...jobs.neighbours import ReadExamples, TuneNeighbours
from ...store import checkpoints, events, neighbour_tunings, remembered, translations
from ...store.checkpoints import Checkpoint
from ...store.database import Database
from ...store.projects import Project
from ...text import fingerprint
from ...translation.examples import covering
from ..context import Loop

LEAST_PAIRS, MOST_PAIRS, MOST_CHARACTERS, LONGEST_SOURCE = 20, 200, 8000, 2000
"""Of the held-out pairs. The characters are those of their sources."""
GROWTH = 1.5
"""The memory must grow or shrink by this factor before it is tried again."""
READ_AHEAD = 10_000
"""The model reads a memory of up to this many pairs as soon as it wins, and a larger one as its pairs are needed."""


@dataclass(frozen=True)
class Setting:
    strength: Strength | None
    """None while nearest-neighbour decoding is off."""
    keys: Path
    """For `Translate.keys`."""

    def hints(self, db: Database, project: Project, sources: Sequence[str], without_own: bool = False) -> list[Hints]:
        """One for each source, from the memory as it stands. While it is off, nothing is looked up."""
        if self.strength is None:
            return [Hints()] * len(sources)
        return [Hints(own, strength=self.strength) for own in covering(db, project, sources, without_own=without_own)]


def fingerprint_of(hints: Hints) -> str:
    """With the source, the weights and the decoding settings, it names all that a machine text depends on."""
    return fingerprint(ascii(hints))


def in_force(loop: Loop, project: Project, checkpoint: Checkpoint, *, may_tune: bool) -> Setting:
    """Without `may_tune` it is one lookup and never waits, and a checkpoint that was never tuned has it off.

    A last run's model has learned the held-out text, so it takes its parent's strength.
    """
    measured = checkpoints.measurable(loop.db, project, checkpoint)
    if may_tune and is_due(loop.db, project, checkpoint):
        with loop.workspace.lock(f"neighbours-{project.id}"):
            if is_due(loop.db, project, checkpoint):
                _tune(loop, project, measured)
    tuned = neighbour_tunings.find(loop.db, project.id, model_key(project, measured))
    return Setting(tuned and tuned.strength, _keys(loop, checkpoint))


def is_due(db: Database, project: Project, checkpoint: Checkpoint) -> bool:
    """Whether `in_force` would tune. It counts the memory."""
    size, checkpoint = neighbour_tunings.memory_size(db, project.id), checkpoints.measurable(db, project, checkpoint)
    if tuned := neighbour_tunings.find(db, project.id, model_key(project, checkpoint)):
        return not tuned.memory_size / GROWTH <= size <= tuned.memory_size * GROWTH
    return size >= LEAST_PAIRS


def _tune(loop: Loop, project: Project, checkpoint: Checkpoint) -> None:
    db = loop.db
    with db.read():
        size, held_out = neighbour_tunings.memory_size(db, project.id), _held_out(db, project)
        examples = covering(db, project, [source for source, _ in held_out], without_own=True)
    spec, decoding, keys = loop.spec(checkpoint), project.settings.only(DecodeSettings), _keys(loop, checkpoint)
    tuning = Tuning(None)
    if len(held_out) >= LEAST_PAIRS and any(examples) and not hosted_name(spec.location):
        tuning = loop.run(project, TuneNeighbours(spec, held_out, examples, decoding, keys))
    with db.write(dispensable=True):
        neighbour_tunings.save(db, project.id, model_key(project, checkpoint), size, tuning)
        if tuning.pairs:
            events.record(db, project.id, "notice", _verdict(checkpoint, tuning))
    if tuning.strength and size <= READ_AHEAD:
        pairs = _pairs_of(db, neighbour_tunings.sample(db, project.id, READ_AHEAD, learned_too=True))
        loop.run(project, ReadExamples(spec, pairs, decoding, keys))


def _held_out(db: Database, project: Project) -> list[Pair]:
    """The dev set. If that is too small to decide, part of the memory is added, which no model has learned."""
    pairs = translations.references(db, project, "dev")
    Random(0).shuffle(pairs)
    if len(pairs) < LEAST_PAIRS:
        sample = neighbour_tunings.sample(db, project.id, 2 * MOST_PAIRS, learned_too=False)
        pairs = list((dict(pairs) | dict(_pairs_of(db, sample))).items())
    pairs = [pair for pair in pairs if len(pair[0]) <= LONGEST_SOURCE][:MOST_PAIRS]
    fitting = sum(total <= MOST_CHARACTERS for total in accumulate(len(source) for source, _ in pairs))
    return pairs[: max(fitting, LEAST_PAIRS)]


def _pairs_of(db: Database, segment_ids: Sequence[int]) -> list[Pair]:
    found = (remembered.best_of(db, segment_id) for segment_id in segment_ids)
    return [(each.source, each.target) for each in found if each]


def _verdict(checkpoint: Checkpoint, tuning: Tuning) -> str:
    scores = f"{tuning.best_chrf:.1f} chrF++ with the memory and {tuning.plain_chrf:.1f} without"
    verdict = "So it decodes with the memory." if tuning.strength else "That is no clear gain, so it decodes without."
    return f"On {tuning.pairs} held-out pairs, checkpoint {checkpoint.id} scores {scores}. {verdict}"


def model_key(project: Project, checkpoint: Checkpoint) -> str:
    """It names the weights and the decoding settings."""
    return f"{checkpoint.folder}|{project.settings.signature()}"


def _keys(loop: Loop, checkpoint: Checkpoint) -> Path:
    return loop.workspace.signals_path(checkpoint.folder) / "neighbours"
