"""What goes into and comes out of jobs, besides the trainer's own records."""

from dataclasses import dataclass, field
from pathlib import Path

from ...selection import Budget, Selection, SelectionSettings
from ...training.decoding.settings import DecodeSettings
from ...training.models.spec import ModelSpec


@dataclass(frozen=True)
class SelectRequest:
    spec: ModelSpec
    pool: list[str]
    budget: Budget
    settings: SelectionSettings
    decoding: DecodeSettings
    seed: int
    labeled: list[str] = field(default_factory=list)
    aim: list[str] = field(default_factory=list)
    references: list[str] | None = None
    cache: Path | None = None
    with_drafts: bool = True


@dataclass(frozen=True)
class SelectResult:
    selection: Selection
    drafts: list[str] | None
    """One for each pick."""
    too_long: int
    """Segments past the model's limit, which it read in pieces."""


@dataclass(frozen=True)
class Measures:
    """What the model makes of each of some texts."""

    scores: dict[str, list[float]]
    drafts: list[str]
    embeddings: list[list[float]]


@dataclass(frozen=True)
class SoupStep:
    """Write to `out` the mean of `count` runs: this one, and those whose mean is `so_far`."""

    so_far: ModelSpec
    count: int
    out: Path


@dataclass(frozen=True)
class Cluster:
    address: str
    cpus: float = 1
    gpus: float | None = None
    """For each task. None is one if the cluster has any."""
