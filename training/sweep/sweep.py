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
from .attempt import Attempt, Course, attempt, attempt_elsewhere
from .choice import Verdict, shuffle_beats_soup, verdict_on
from .soup import Soup, Weights, restore, weights_of


@dataclass(frozen=True)
class Finalist:
    name: str
    dev: Evaluation
    weights: Weights


class Sweep:
    def __init__(
        self,
        translators: Sequence[Translator],
        course: Course,
        seed: int,
        progress: Progress,
        workers: Workers | None = None,
    ) -> None:
        """`translators` holds a copy of the model on each device. With workers, they only judge the soup."""
        self.translators, self.course, self.progress, self.workers = translators, course, progress, workers
        self.trials: list[Trial] = []
        self.steps = 0
        self._seeds = random.Random(f"shuffles {seed}")
        self._searched_dev: Evaluation | None = None
        self._clear()

    def _clear(self) -> None:
        self.candidates: list[Candidate] = []
        self.optimizer_state: Weights = {}
        """The best shuffle's, which also serves a soup."""
        self._rivals: list[racing.Losses] = []
        self._best: Finalist | None = None
        self._soup = Soup()
        self._soup_dev: Evaluation | None = None

    def try_schedule(self, schedule: Schedule) -> Verdict:
        """Run one shuffle against the best schedule so far. A clearly better one displaces all the earlier shuffles."""
        [(translator, result)] = self._heat(schedule, 1, races=False)
        self.trials.append(Trial(**result.candidate.model_dump(include=set(Trial.model_fields))))
        verdict: Verdict = "worse"
        if result.dev and result.candidate.status == "finished":
            verdict = verdict_on(*self._lead(result.dev, self._searched_dev)) if self._searched_dev else "better"
        else:
            self.trials[-1] = self.trials[-1].model_copy(update={"dev_score": None})
        if verdict == "better":
            self._clear()
            self._searched_dev = result.dev
        else:
            result.race_losses = None  # Later shuffles race only against their own schedule.
        if self._standing() < self.course.settings.shuffles:
            self._enter(translator, result, clearly_behind=verdict == "worse")
        return verdict

    def run_shuffles(self, schedule: Schedule) -> None:
        """Run shuffles until there are K. Those that collapse are replaced, at most K times."""
        wanted, at_once = self.course.settings.shuffles, self.workers.size if self.workers else len(self.translators)
        while True:
            count = min(wanted - self._standing(), 2 * wanted - len(self.candidates), at_once)
            if count <= 0:
                return
            for translator, result in self._heat(schedule, count):
                self._enter(translator, self._raced(result))

    def finish(self) -> Finalist | None:
        """The winner, whose weights are left in the first translator. None if no shuffle finished."""
        winner, soup = self._best, self._judge_soup()
        if winner is None:
            return None
        if soup is not None and not self._beats(winner, soup):
            winner = soup
        restore(self.translators[0].model, winner.weights)
        self.candidates = [each.model_copy(update={"chosen": each.name == winner.name}) for each in self.candidates]
        return winner

    def _standing(self) -> int:
        return sum(candidate.status != "collapsed" for candidate in self.candidates)

    def _heat(self, schedule: Schedule, count: int, races: bool = True) -> Iterator[tuple[Translator, Attempt]]:
        """`count` shuffles at once, each with a translator that holds its weights. Only the first races as it runs."""
        stage = f"training shuffle {len(self.candidates) + 1}" if races else f"trying schedule {len(self.trials) + 1}"
        seeds = [self._seeds.randrange(2**31) for _ in range(count)]
        rivals = list(self._rivals) if races else []
        if self.workers:
            self.progress(stage, 0, 0)
            shared = replace(self.course, start={})
            works = [
                partial(attempt_elsewhere, shared, seed, schedule, [] if at else rivals)
                for at, seed in enumerate(seeds)
            ]
            for result, weights in self.workers.each(works):
                self.steps += result.candidate.steps
                restore(self.translators[0].model, weights or self.course.start)
                yield self.translators[0], result
            return
        with ThreadPoolExecutor(len(self.translators)) as pool:
            others = pool.map(
                lambda translator, seed: attempt(translator, self.course, seed, schedule, []),
                self.translators[1:],
                seeds[1:],
            )
            first = attempt(self.translators[0], self.course, seeds[0], schedule, rivals, partial(self.progress, stage))
            results = [first, *others]
        self.steps += sum(result.candidate.steps for result in results)
        yield from zip(self.translators, results, strict=False)

    def _raced(self, result: Attempt) -> Attempt:
        """As if it had run after the shuffles beside it, so that the winner owes nothing to the number of devices."""
        behind = result.race_losses is not None and racing.clearly_behind(result.race_losses, self._rivals)
        if not behind:
            return result
        stopped = {"status": "stopped", "note": behind, "dev_chrf": None, "dev_score": None}
        return Attempt(result.candidate.model_copy(update=stopped))

    def _enter(self, translator: Translator, result: Attempt, clearly_behind: bool = False) -> None:
        settings, update = self.course.settings, {"name": f"shuffle {len(self.candidates) + 1}"}
        if clearly_behind and result.candidate.status == "finished":
            update["note"] = "its schedule was clearly behind, so it is not in the soup"
        candidate = result.candidate.model_copy(update=update)
        self.candidates.append(candidate)
        state, result.optimizer_state = result.optimizer_state, {}
        if candidate.status != "finished" or result.dev is None or clearly_behind:
            return
        if result.race_losses is not None:
            self._rivals.append(result.race_losses)
        if self._best is None or result.dev.score > self._best.dev.score:
            self._best = None  # Free the old copy before making the new one.
            self._best, self.optimizer_state = Finalist(candidate.name, result.dev, weights_of(translator.model)), state
        if settings.soup == "none" or settings.shuffles == 1:
            return
        if settings.soup == "uniform" or self._soup_dev is None:
            self._soup.add(candidate.name, translator.model)
            self._soup_dev = result.dev
            return
        self._soup.blend_into(translator.model)
        blend, dev = self.course.judge(translator, Candidate(name="soup", kind="soup"))
        if blend.status == "finished" and dev.score >= self._soup_dev.score:
            self._soup.adopt(candidate.name, translator.model)
            self._soup_dev = dev

    def _judge_soup(self) -> Finalist | None:
        if len(self._soup.ingredients) < 2:
            return None
        self.progress("scoring the soup", 0, 1)
        restore(self.translators[0].model, self._soup.weights)
        soup = Candidate(name="soup", kind="soup", note=f"the mean of {', '.join(self._soup.ingredients)}")
        soup, dev = self.course.judge(self.translators[0], soup)
        self.candidates.append(soup)
        self.progress("scoring the soup", 1, 1)
        return Finalist(soup.name, dev, self._soup.weights) if soup.status == "finished" else None

    def _lead(self, ahead: Evaluation, behind: Evaluation) -> tuple[float, NDArray[np.float64]]:
        """On dev, and on its bootstrap resamples."""
        references, metric = [target for _, target in self.course.dev], self.course.settings.dev_metric
        first, second = (Statistics(each.outputs, references, metric).resampled() for each in (ahead, behind))
        return ahead.score - behind.score, first - second

    def _beats(self, shuffle: Finalist, soup: Finalist) -> bool:
        shuffles = sum(each.kind == "shuffle" and each.status == "finished" for each in self.candidates)
        return shuffle_beats_soup(*self._lead(shuffle.dev, soup.dev), shuffles)
