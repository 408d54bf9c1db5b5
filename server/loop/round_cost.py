"""What a round with a model will take on this machine, worked out from the model's size."""

from dataclasses import dataclass

from ...training.errors import ModelError
from ...training.models.inspection import family_of
from ...training.models.proposals import OPUS_MT_SIZE, commercial_choices, opus_mt_name
from ...training.models.spec import ModelSpec, hosted_name
from ...training.models.weight_files import ModelSize, size_of
from ..settings import ProjectSettings
from ..store.database import Database, free_bytes_beside
from ..wording import counted, size_in_bytes
from . import machine

USUAL_WORDS, SENTENCE_WORDS, USUAL_EPOCHS = 600, 10, 8
OPERATIONS, CAUSAL_OPERATIONS = 25, 60
"""For each weight, source word and pass, at `machine.core_speed`. A decoder-only model also reads a long prompt."""
DECODE_PASSES = 0.5
"""What translating the held-out text once costs, in passes over a round's words."""
CORES_POWER = 0.75
"""Batches of 8 short sentences do not keep many cores busy."""
MOST_MINUTES = 30


@dataclass(frozen=True)
class RoundCost:
    words: int
    minutes: float
    """On the CPU."""
    memory_bytes: int
    disk_bytes: int
    """Of every checkpoint that is kept, and of the download."""


def round_cost(size: ModelSize, settings: ProjectSettings, *, is_causal: bool = False) -> RoundCost:
    words = settings.round_words or SENTENCE_WORDS * (settings.round_sentences or 0) or USUAL_WORDS
    runs = settings.shared_start + (1 - settings.shared_start) * settings.shuffles
    passes = (settings.epochs or USUAL_EPOCHS) * runs * (1 + min(settings.replay, 1))
    passes += DECODE_PASSES * (settings.shuffles + 2)
    operations = (CAUSAL_OPERATIONS if is_causal else OPERATIONS) * size.weights * words * passes
    seconds = operations / (machine.core_speed() * machine.cores() ** CORES_POWER)
    # The base, the champion and the one that is being written, besides those that are kept.
    disk = size.download_bytes + (settings.keep_checkpoints + 3) * size.checkpoint_bytes
    return RoundCost(words, seconds / 60, machine.training_bytes(size, is_causal, settings), disk)


def cost_notices(db: Database, spec: ModelSpec, settings: ProjectSettings) -> list[str]:
    """The cost, and a lighter model if this one is impractical. A hosted model costs this machine nothing."""
    if hosted_name(spec.location):
        return []
    try:
        size = size_of(spec.location)
    except ModelError:
        return [f"Riffle cannot tell the size of {spec.location}, so it cannot say what a round will cost."]
    cost = round_cost(size, settings, is_causal=family_of(spec.location).is_causal)
    gpu = " Its GPU should be much faster." if machine.has_gpu() else ""
    download = f", of which {size_in_bytes(size.download_bytes)} is a download" if size.download_bytes else ""
    said = [
        f"A round of {counted(cost.words, 'word')} should take roughly {_duration(cost.minutes)} on this machine's "
        f"{counted(machine.cores(), 'core')}.{gpu} It needs about {size_in_bytes(cost.memory_bytes)} of memory, and "
        f"the project up to {size_in_bytes(cost.disk_bytes)} of disk{download}."
    ]
    if obstacles := _obstacles(cost, free_bytes_beside(db)):
        said.append(f"That is {' and '.join(obstacles)}. {_lighter(spec, size, settings)}")
    return said


def _obstacles(cost: RoundCost, free_bytes: int) -> list[str]:
    memory = machine.memory_bytes()
    found = {
        "slow": cost.minutes > MOST_MINUTES and not machine.has_gpu(),
        f"more than the {size_in_bytes(memory)} of memory": cost.memory_bytes > memory,
        f"more than the {size_in_bytes(free_bytes)} of free disk": cost.disk_bytes > free_bytes,
    }
    return [obstacle for obstacle, applies in found.items() if applies]


def _lighter(spec: ModelSpec, size: ModelSize, settings: ProjectSettings) -> str:
    """The hub is not asked, so that creating a project needs no network."""
    languages = spec.source_lang, spec.target_lang
    known = {name: size_of(name) for name in commercial_choices(*languages)}
    sizes = known | {f"{opus_mt_name(*languages)}, if the hub has it": OPUS_MT_SIZE}
    costs = {name: round_cost(each, settings) for name, each in sizes.items() if each.weights < size.weights / 2}
    if not costs:
        return "Riffle knows of no much lighter model for these languages, but a hosted one needs nothing here."
    listed = "; or ".join(
        f"{name}, at roughly {_duration(cost.minutes)} and {size_in_bytes(cost.memory_bytes)} of memory"
        for name, cost in costs.items()
    )
    return f"A lighter base model is {listed}."


def _duration(minutes: float) -> str:
    """No more exact than the estimate is."""
    if minutes >= 120:
        return counted(round(minutes / 60), "hour")
    return counted(max(1, round(minutes)) if minutes < 15 else 5 * round(minutes / 5), "minute")
