"""A prompted model's round: try numbers and orders of examples on held-out text, and keep the best if it wins."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ..backends.prompted import PromptedBackend
from ..metrics import gain_interval
from ..models.folders import writing
from ..progress import Progress
from ..results import Candidate, Evaluation, Pair, TrainRequest, TrainResult
from ..sweep.choice import FEWEST_TO_CHOOSE_BY
from ..sweep.collapse import collapse_of
from .model import PromptedModel, Recipe, read_model
from .translating import HintsBySource, evaluate

USUAL, MORE, FEWER = 16, 32, 4
"""Numbers of examples in a prompt. Fewer are tried only if more did not win, as tokens cost money."""

OpenBackend = Callable[[PromptedModel], PromptedBackend]


class _Contest:
    def __init__(
        self, request: TrainRequest, open_backend: OpenBackend, hints: HintsBySource, progress: Progress
    ) -> None:
        self._request, self._open_backend, self._hints, self._progress = request, open_backend, hints, progress
        self.model = _taught(request)
        self.candidates: dict[Recipe, Candidate] = {}
        self.best: tuple[Recipe, Evaluation] | None = None

    def score(self, model: PromptedModel, pairs: Sequence[Pair], stage: str) -> Evaluation:
        def report(_: str, done: int, total: int) -> None:
            self._progress(stage, done, total)

        return evaluate(self._open_backend(model), pairs, self._hints, self._request.settings.dev_metric, report)

    def gain(self, own: Evaluation, other: Evaluation) -> tuple[float, float]:
        return gain_interval(own.outputs, other.outputs, [target for _, target in self._request.dev])

    def run(self) -> None:
        """`shuffles` is the number of orders."""
        settings = self._request.settings
        self._enter(USUAL if settings.prompt_examples is None else settings.prompt_examples)
        if self._request.keeps_guess:
            return
        if settings.prompt_examples is None and not self._enter(MORE):
            self._enter(FEWER)
        if self.best and (count := self.best[0].examples) > 1:
            for order in range(1, settings.shuffles):
                self._enter(count, order)

    def _enter(self, count: int, order: int = 0) -> bool:
        """Whether it is the best so far."""
        request, recipe = self._request, Recipe(examples=min(count, len(self.model.pairs)), order=order)
        if recipe in self.candidates:
            return False
        dev = self.score(replace(self.model, recipe=recipe), request.dev, f"trying {recipe}")
        collapse = collapse_of(dev.outputs, request.dev) if request.settings.check_collapse else None
        self.candidates[recipe] = Candidate(
            name=str(recipe),
            kind="shuffle",
            status="collapsed" if collapse else "finished",
            dev_chrf=dev.chrf,
            dev_score=dev.score,
            note=collapse or "",
        )
        if collapse or (self.best and not self._beats(dev, self.best[1])):
            return False
        self.best = recipe, dev
        return True

    def _beats(self, own: Evaluation, other: Evaluation) -> bool:
        """On a small dev set, the lead must be more than noise."""
        return own.score > other.score and (len(own.outputs) >= FEWEST_TO_CHOOSE_BY or self.gain(own, other)[0] > 0)


def choose(request: TrainRequest, open_backend: OpenBackend, hints: HintsBySource, progress: Progress) -> TrainResult:
    """What `train` does for a model with weights. A last run only adds its pairs to the recipe that has won."""
    contest, champion_dev = _Contest(request, open_backend, hints, progress), request.champion_dev
    if champion_dev is None or not request.learns_dev:
        # The glossary may have changed since its last score. If it has not, every reply is in the cache.
        champion_dev = contest.score(read_model(request.champion), request.dev, "scoring the champion")

    def result(promoted: Recipe | None, candidates: list[Candidate], **scores: Any) -> TrainResult:
        test = None
        if promoted:
            winner = replace(contest.model, recipe=promoted)
            test = contest.score(winner, request.test, "scoring test") if request.test else None
            with writing(request.out) as folder:
                winner.write(folder)
        return TrainResult(
            promoted=promoted is not None,
            started_from=request.settings.start_from,
            candidates=candidates,
            champion_dev=champion_dev,
            test=test,
            schedule=None,
            label_smoothing=0.0,
            steps=0,
            added_characters=[],
            too_long=[],
            **{"dev": champion_dev, "gain_interval": None} | scores,
        )

    if request.learns_dev:
        recipe = read_model(request.champion).recipe
        return result(recipe, [Candidate(name=str(recipe), kind="shuffle", status="finished", chosen=True)])
    contest.run()
    if contest.best is None:
        return result(None, list(contest.candidates.values()))
    recipe, dev = contest.best
    candidates = [each.model_copy(update={"chosen": own == recipe}) for own, each in contest.candidates.items()]
    gain = contest.gain(dev, champion_dev)
    if request.promotes(dev, champion_dev, gain):
        return result(recipe, candidates, dev=dev, gain_interval=gain)
    return result(None, candidates, gain_interval=gain)


def _taught(request: TrainRequest) -> PromptedModel:
    """A new translation of a source takes the place of the old one. No source that is scored on is an example."""
    start, respell = read_model(request.start), request.decoding.speller().apply
    held_out = {source for source, _ in (*request.test, *(() if request.learns_dev else request.dev))}
    known = dict([*start.pairs, *request.earlier, *request.new])
    return replace(start, pairs=[(source, respell(known[source])) for source in known if source not in held_out])
