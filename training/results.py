"""What goes into a round of training and what comes out. Importing this does not import torch."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from .decoding.settings import DecodeSettings
from .models.spec import ModelSpec
from .settings import TrainSettings

Pair = tuple[str, str]
"""A source and its translation."""


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Schedule(_Record):
    learning_rate: float
    epochs: int
    pairs: int | None = None
    """The pairs per epoch that a search picked this for. None if it was set by hand."""
    with_adapters: bool = False
    """Adapters need another rate than a model's own weights, so a schedule for one is not reused for the other."""


class Evaluation(_Record):
    chrf: float
    """Always corpus chrF++, as are `interval` (95%, bootstrap) and `signature`."""
    interval: tuple[float, float]
    signature: str
    metric: str
    score: float
    """The corpus score in `metric`."""
    outputs: list[str]


class Candidate(_Record):
    name: str
    kind: Literal["shuffle", "soup"]
    seed: int | None = None
    status: Literal["finished", "stopped", "collapsed"] = "finished"
    dev_chrf: float | None = None
    dev_score: float | None = None
    dev_loss: float | None = None
    steps: int = 0
    learning_rate: float | None = None
    epochs: int | None = None
    chosen: bool = False
    """The round's winner, whether or not it then beat the champion."""
    note: str = ""
    """Why it was stopped, how it collapsed, or what a soup is made of."""


class Trial(_Record):
    """One run of the search for a schedule. The score is None if it collapsed."""

    learning_rate: float
    epochs: int
    seed: int
    steps: int
    dev_score: float | None
    dev_loss: float | None


class TrainRequest(_Record):
    base: ModelSpec
    champion: ModelSpec
    new: list[Pair]
    earlier: list[Pair] = []
    """Pairs that the champion has learned."""
    dev: list[Pair]
    test: list[Pair] = []
    settings: TrainSettings = TrainSettings()
    decoding: DecodeSettings = DecodeSettings()
    seed: int = 0
    out: Path
    remembered: Schedule | None = None
    """The last round's schedule, which saves a search."""
    champion_dev: Evaluation | None = None
    """The champion's scores on this dev set with this decoding, which saves translating it again."""
    always_promote: bool = False
    """Promote the winner even if the champion scores higher. A collapsed run is still never promoted."""
    promote_unless_worse: bool = False
    """Promote the winner unless its whole paired interval lies below the champion."""
    keeps_guess: bool = False
    """Train with the first guess at a schedule, and try no other."""
    learns_dev: bool = False
    """The dev pairs are among those to learn, so they only show a collapse. The soup is promoted, with no dev score."""

    @property
    def start(self) -> ModelSpec:
        """The model that the round's candidates are made from."""
        return self.base if self.settings.start_from == "base" else self.champion

    def promotes(self, winner: Evaluation, champion: Evaluation, gain: tuple[float, float]) -> bool:
        """Whether the round's winner takes the champion's place, from their dev scores and the paired interval."""
        return self.always_promote or (self.promote_unless_worse and gain[1] >= 0) or winner.score > champion.score


class TrainResult(_Record):
    """If promoted, `out` holds the winner, and `dev` and `test` are its scores.

    If not, `out` is not written, `dev` is the champion's and `test` is None.
    """

    promoted: bool
    started_from: Literal["champion", "base"]
    candidates: list[Candidate]
    champion_dev: Evaluation
    dev: Evaluation
    test: Evaluation | None
    gain_interval: tuple[float, float] | None
    """The winner's gain in dev chrF++ over the old champion: a 95% paired-bootstrap interval."""
    schedule: Schedule | None
    """None for a hosted model, which is not trained."""
    label_smoothing: float
    """The value that was used, whether or not it was set."""
    steps: int
    """Optimizer steps in all, the search included."""
    added_characters: list[str]
    too_long: list[str]
    """Sources of the pairs that were left out of training, because a side is longer than the model takes."""
    search: list[Trial] = []


class OrderedRun(_Record):
    pairs: list[Pair]
    """In the order of every epoch."""
    settings: TrainSettings
    decoding: DecodeSettings
    dropout_seed: int
    scored: dict[str, list[Pair]]
    """The sets to score at the end, by name."""
    snapshots: int = 0
    """How often, after the first step, `watched` is translated and `embedded` is embedded."""
    watched: list[str] = []
    embedded: list[str] = []


class Snapshot(_Record):
    step: int
    outputs: list[str]
    embeddings: list[list[float]]


class OrderedResult(_Record):
    scores: dict[str, Evaluation]
    snapshots: list[Snapshot]
