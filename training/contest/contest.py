"""A round's shuffles and their soup. Only the best one's weights and the mean are held, so memory is flat in K."""

import random
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from ..metrics import Statistics
from ..models.translator import Translator
from ..progress import Progress
from ..results import Candidate, Evaluation, Schedule
from . import racing
from .attempt import Attempt, Course, attempt
from .choice import shuffle_beats_soup
from .soup import Soup, Weights, restore, weights_of


@dataclass(frozen=True)
class Finalist:
    name: str
    dev: Evaluation
    weights: Weights


class Contest:
    def __init__(self, translators: Sequence[Translator], course: Course, seed: int, progress: Progress) -> None:
        """`translators` holds a copy of the model on each device."""
        self.translators, self.course, self.progress = translators, course, progress
        self.candidates: list[Candidate] = []
        self.optimizer_state: Weights = {}
        """The best shuffle's, which also serves a soup."""
        self._seeds = random.Random(f"shuffles {seed}")
        self._rivals: list[racing.Losses] = []
        self._best: Finalist | None = None
        self._soup = Soup()
        self._soup_dev: Evaluation | None = None

    def run_shuffles(self, schedule: Schedule) -> None:
        """Run shuffles until there are K. Those that collapse are replaced, at most K times."""
        wanted = self.course.settings.shuffles
        while True:
            standing = sum(candidate.status != "collapsed" for candidate in self.candidates)
            count = min(wanted - standing, 2 * wanted - len(self.candidates), len(self.translators))
            if count <= 0:
                return
            for translator, result in zip(self.translators, self._heat(schedule, count), strict=False):
                self._enter(translator, result)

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

    def _heat(self, schedule: Schedule, count: int) -> list[Attempt]:
        """One shuffle on each of `count` devices at once. Only the first, on the caller's thread, reports progress."""
        first = len(self.candidates) + 1
        seeds = [self._seeds.randrange(2**31) for _ in range(count)]

        def run(index: int) -> Attempt:
            name = f"shuffle {first + index}"

            def on_step(done: int, total: int) -> None:
                if index == 0:
                    self.progress(f"training {name}", done, total)

            return attempt(self.translators[index], self.course, name, seeds[index], schedule, self._rivals, on_step)

        with ThreadPoolExecutor(len(self.translators)) as pool:
            others = pool.map(run, range(1, count))
            return [run(0), *others]

    def _enter(self, translator: Translator, result: Attempt) -> None:
        candidate, settings = result.candidate, self.course.settings
        self.candidates.append(candidate)
        state, result.optimizer_state = result.optimizer_state, {}
        if candidate.status != "finished" or result.dev is None:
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

    def _beats(self, shuffle: Finalist, soup: Finalist) -> bool:
        references, metric = [target for _, target in self.course.dev], self.course.settings.dev_metric
        ahead, behind = (Statistics(each.dev.outputs, references, metric).resampled() for each in (shuffle, soup))
        shuffles = sum(each.kind == "shuffle" and each.status == "finished" for each in self.candidates)
        return shuffle_beats_soup(shuffle.dev.score - soup.dev.score, ahead - behind, shuffles)
