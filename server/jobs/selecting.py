"""Jobs that ask a model how sure it is of some texts."""

from dataclasses import dataclass, field
from pathlib import Path

from ...selection import Budget, Selection, SelectionSettings, select
from ...selection.documents import Needs
from ...selection.picking import select_for_documents
from ...training.decoding.settings import DecodeSettings
from ...training.models.spec import ModelSpec
from .job import Job, JobContext


@dataclass(frozen=True)
class Selected:
    selection: Selection
    too_long: int
    """Segments past the model's limit, which it read in pieces."""


@dataclass(frozen=True)
class Select(Job[Selected]):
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
    fill: bool = False
    labeled_targets: list[str | None] | None = None
    round: int = 1
    needs: Needs | None = None
    """If given, they decide in place of the strategy."""

    def run(self, context: JobContext) -> Selected:
        if self.needs:
            return Selected(select_for_documents(self.pool, self.budget, self.settings, self.needs, self.labeled), 0)
        signals = context.signals(self.spec, self.decoding, self.cache)
        context.progress("selecting", 0, 0)
        selection = select(
            self.pool,
            self.budget,
            self.settings,
            signals,
            labeled=self.labeled,
            aim=self.aim,
            references=self.references,
            seed=self.seed,
            fill=self.fill,
            labeled_targets=self.labeled_targets,
            round=self.round,
        )
        return Selected(selection, signals.too_long)


@dataclass(frozen=True)
class Measures:
    """A model's uncertainty scores, draft and embedding for each of some texts."""

    scores: dict[str, list[float]]
    drafts: list[str]
    embeddings: list[list[float]]


@dataclass(frozen=True)
class Measure(Job[Measures]):
    spec: ModelSpec
    texts: list[str]
    decoding: DecodeSettings
    passes: int
    seed: int
    cache: Path

    def run(self, context: JobContext) -> Measures:
        from ...selection.strategies.dropout import mean_meteor  # NLTK is slow to import.

        signals, texts = context.signals(self.spec, self.decoding, self.cache), self.texts
        entropy = signals.statistic("mean_entropy", texts)
        scores = {
            "token probability": signals.statistic("mean_p1", texts).tolist(),
            "token entropy": entropy.tolist(),
            "BALD": (entropy - signals.dropout_entropy(texts, self.passes, self.seed).mean(axis=1)).tolist(),
            "lexical similarity": list(map(mean_meteor, signals.dropout_drafts(texts, self.passes, self.seed))),
        }
        return Measures(scores, signals.drafts(texts), signals.embeddings(texts).tolist())
