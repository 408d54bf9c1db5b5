"""A round's shuffles and their soup. Only the best one's weights and the mean are held, so memory is flat in K."""

import random
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..metrics import Statistics
from ..models.translator import Translator
from ..progress import Progress
from ..results import Candidate, Evaluation, Schedule, Trial
from ..workers import Workers
from . import racing
from .choice import FEWEST_TO_CHOOSE_BY, Verdict, shuffle_beats_soup, verdict_on
from .shared_start import shared_steps, train_shared_start, train_shared_start_on_worker
from .shuffle import RoundSetup, ShuffleResult, train_shuffle, train_shuffle_on_worker
from .soup import Soup, Weights, restore, weights_of


@dataclass(frozen=True)
class ScoredModel:
    name: str
    dev: Evaluation
    weights: Weights


class Sweep:
    def __init__(
        self,
        translators: Sequence[Translator],
        setup: RoundSetup,
        seed: int,
        progress: Progress,
        workers: Workers | None = None,
    ) -> None:
        """`translators` holds a copy of the model on each device. With a cluster, they only score the soup."""
        self.translators, self.setup, self.progress, self.workers = translators, setup, progress, workers
        self.trials: list[Trial] = []
        self.steps = 0
        self._seeds = random.Random(f"shuffles {seed}")
        self._searched_dev: Evaluation | None = None
        self._shared: RoundSetup | None = None
        """Where the shuffles of the best schedule start."""
        self._clear()

    def _clear(self) -> None:
        self.candidates: list[Candidate] = []
        self.optimizer_state: Weights = {}
        """The best shuffle's state, which is also the one saved with a soup."""
        self._earlier_losses: list[racing.Losses] = []
        self._best: ScoredModel | None = None
        self._soup = Soup(self.setup.scratch)
        self._soup_dev: Evaluation | None = None

    def try_schedule(self, schedule: Schedule) -> Verdict:
        """Train one shuffle and compare it with the best schedule's. If clearly better, drop the earlier shuffles."""
        stage = f"trying schedule {len(self.trials) + 1}"
        shared = self._shared_start(schedule, stage)
        [(translator, result)] = self._train_together(shared, schedule, 1, stage, [])
        self.trials.append(Trial(**result.candidate.model_dump(include=set(Trial.model_fields))))
        verdict: Verdict = "worse"
        if result.dev and result.candidate.status == "finished":
            verdict = verdict_on(*self._lead(result.dev, self._searched_dev)) if self._searched_dev else "better"
        else:
            self.trials[-1] = self.trials[-1].model_copy(update={"dev_score": None})
        if verdict == "better":
            self._clear()
            self._searched_dev, self._shared = result.dev, shared
        else:
            result.race_losses = None  # Later shuffles race only against their own schedule.
        if self._usable_shuffles() < self.setup.settings.shuffles:
            self._record(translator, result, clearly_behind=verdict == "worse")
        return verdict

    def run_shuffles(self, schedule: Schedule) -> None:
        """Run shuffles until there are K. Those that collapse are replaced, at most K times."""
        wanted, at_once = self.setup.settings.shuffles, self.workers.size if self.workers else len(self.translators)
        while True:
            count = min(wanted - self._usable_shuffles(), 2 * wanted - len(self.candidates), at_once)
            if count <= 0:
                return
            shared = self._shared = self._shared or self._shared_start(schedule, "training the shuffles' shared start")
            stage = f"training shuffle {len(self.candidates) + 1}"
            for translator, result in self._train_together(shared, schedule, count, stage, list(self._earlier_losses)):
                self._record(translator, self._stopped_if_behind(result))
            if self._best is None:
                self._shared = None  # The start itself may be what collapsed.

    def finish(self, keep_soup: bool = False) -> ScoredModel | None:
        """The winner, whose weights are left in the first translator. None if no shuffle finished."""
        self._shared = None
        winner, soup = self._best, self._score_soup()
        if winner is None:
            return None
        if soup is not None and (keep_soup or not self._beats(winner, soup)):
            winner = soup
        restore(self.translators[0].model, winner.weights)
        self.candidates = [each.model_copy(update={"chosen": each.name == winner.name}) for each in self.candidates]
        return winner

    def _usable_shuffles(self) -> int:
        return sum(candidate.status != "collapsed" for candidate in self.candidates)

    def _shared_start(self, schedule: Schedule, stage: str) -> RoundSetup:
        """Train the steps that the shuffles of a schedule have in common."""
        if not shared_steps(self.setup, schedule):
            return self.setup
        seed = self._seeds.randrange(2**31)
        if self.workers:
            self.progress(stage, 0, 0)
            work = partial(train_shared_start_on_worker, replace(self.setup, start={}), seed, schedule)
            [shared] = self.workers.each([work])
        else:
            shared = train_shared_start(self.translators[0], self.setup, seed, schedule, partial(self.progress, stage))
        self.steps += shared.shared_steps
        return shared

    def _train_together(
        self, setup: RoundSetup, schedule: Schedule, count: int, stage: str, earlier_losses: list[racing.Losses]
    ) -> Iterator[tuple[Translator, ShuffleResult]]:
        """Train `count` shuffles at once. Yields each with a translator that holds its weights."""
        seeds = [self._seeds.randrange(2**31) for _ in range(count)]
        # Only the first can be stopped while it runs. `_stopped_if_behind` deals with the others.
        if self.workers:
            self.progress(stage, 0, 0)
            sent = setup if setup.shared_steps else replace(setup, start={})
            works = [
                partial(train_shuffle_on_worker, sent, seed, schedule, [] if at else earlier_losses)
                for at, seed in enumerate(seeds)
            ]
            for result, weights in self.workers.each(works):
                self.steps += result.candidate.steps - setup.shared_steps
                restore(self.translators[0].model, weights or self.setup.start)
                yield self.translators[0], result
            return
        with ThreadPoolExecutor(len(self.translators)) as pool:
            others = pool.map(
                lambda translator, seed: train_shuffle(translator, setup, seed, schedule, []),
                self.translators[1:],
                seeds[1:],
            )
            first = train_shuffle(
                self.translators[0], setup, seeds[0], schedule, earlier_losses, partial(self.progress, stage)
            )
            results = [first, *others]
        self.steps += sum(result.candidate.steps - setup.shared_steps for result in results)
        yield from zip(self.translators, results, strict=False)

    def _stopped_if_behind(self, result: ShuffleResult) -> ShuffleResult:
        """Race it against the shuffles that ran beside it, so that the number of devices changes no result."""
        behind = result.race_losses is not None and racing.clearly_behind(result.race_losses, self._earlier_losses)
        if not behind:
            return result
        stopped = {"status": "stopped", "note": behind, "dev_chrf": None, "dev_score": None}
        return ShuffleResult(result.candidate.model_copy(update=stopped))

    def _record(self, translator: Translator, result: ShuffleResult, clearly_behind: bool = False) -> None:
        settings, update = self.setup.settings, {"name": f"shuffle {len(self.candidates) + 1}"}
        if clearly_behind and result.candidate.status == "finished":
            update["note"] = "its schedule was clearly behind, so it is not in the soup"
        candidate = result.candidate.model_copy(update=update)
        self.candidates.append(candidate)
        state, result.optimizer_state = result.optimizer_state, {}
        if candidate.status != "finished" or result.dev is None or clearly_behind:
            return
        if result.race_losses is not None:
            self._earlier_losses.append(result.race_losses)
        if self._best is None or result.dev.score > self._best.dev.score:
            self._best = None  # Free the old copy before making the new one.
            self._best, self.optimizer_state = (
                ScoredModel(candidate.name, result.dev, weights_of(translator.model, self.setup.scratch)),
                state,
            )
        if settings.soup == "none" or settings.shuffles == 1:
            return
        if settings.soup == "uniform" or self._soup_dev is None:
            self._soup.add(candidate.name, translator.model)
            self._soup_dev = result.dev
            return
        self._soup.blend_into(translator.model)
        blend, dev = self.setup.score(translator, Candidate(name="soup", kind="soup"))
        if blend.status == "finished" and dev.score >= self._soup_dev.score:
            self._soup.adopt(candidate.name, translator.model)
            self._soup_dev = dev

    def _score_soup(self) -> ScoredModel | None:
        if len(self._soup.ingredients) < 2:
            return None
        self.progress("scoring the soup", 0, 1)
        restore(self.translators[0].model, self._soup.weights)
        soup = Candidate(name="soup", kind="soup", note=f"the mean of {', '.join(self._soup.ingredients)}")
        soup, dev = self.setup.score(self.translators[0], soup)
        self.candidates.append(soup)
        self.progress("scoring the soup", 1, 1)
        return ScoredModel(soup.name, dev, self._soup.weights) if soup.status == "finished" else None

    def _lead(self, ahead: Evaluation, behind: Evaluation) -> tuple[float, NDArray[np.float64]]:
        """The difference in score on dev, and on each of its bootstrap resamples."""
        (sources, references), metric = zip(*self.setup.dev, strict=True), self.setup.settings.dev_metric
        first, second = (Statistics(each.outputs, references, metric, sources).resampled() for each in (ahead, behind))
        return ahead.score - behind.score, first - second

    def _beats(self, shuffle: ScoredModel, soup: ScoredModel) -> bool:
        shuffles = sum(each.kind == "shuffle" and each.status == "finished" for each in self.candidates)
        if len(self.setup.dev) < FEWEST_TO_CHOOSE_BY:
            return False
        return shuffle_beats_soup(*self._lead(shuffle.dev, soup.dev), shuffles)
