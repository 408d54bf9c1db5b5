"""What trying several orders of a strategy's picks is worth. (Table 2.)"""

import shutil
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product
from statistics import fmean

from ....selection import Budget
from ....training.decoding.settings import DecodeSettings
from ....training.models.spec import ModelSpec
from ....training.results import OrderedResult
from ...jobs.decoding import Evaluate
from ...jobs.training import SoupStep
from ...text import fingerprint
from ..report import Plot, Report, plots
from ..report.tables import Table, written
from ..rows import Row
from ..session import Materials, Session
from ..statistics.estimates import Estimate, expected_best, holm, is_clear, mean_of, paired_p
from . import runs

STRATEGIES = ("random", "token-entropy", "delfy")
RULES = ("unshuffled", "best on test", "best on dev", "soup")
_SETS = ("dev", "test")


@dataclass(frozen=True)
class Cell:
    strategy: str
    count: int
    unshuffled: Row
    shuffles: list[Row]
    soup: Row

    @property
    def name(self) -> str:
        return f"{self.strategy}, {self.count}"

    def scores(self, role: str = "test") -> list[float]:
        return [row[f"{role}_score"] for row in self.shuffles]

    def by_rule(self) -> dict[str, float]:
        on_dev = max(self.shuffles, key=lambda row: row["dev_score"])
        kept = self.unshuffled["test_score"], max(self.scores()), on_dev["test_score"], self.soup["test_score"]
        return dict(zip(RULES, kept, strict=True))


def plan(materials: Materials) -> runs.Plan:
    sizes = runs.plan_of(materials, shuffles=10, many_counts=True)
    # A soup is deleted once it is scored, so no shuffle can be added to it later.
    return replace(sizes, fixed=sizes.fixed | {"shuffles": sizes.shuffles})


def run(lab: Session, plan: runs.Plan) -> Report:
    cells = lab.each(partial(_cell, lab, plan), product(runs.strategies(lab, STRATEGIES).items(), plan.counts))
    score, gains, winners = runs.score_name(lab), _gains(cells), _winners(cells)
    table = [
        {"strategy": cell.strategy, "count": cell.count, "words": cell.unshuffled["words"]}
        | {"mean shuffle": mean_of(cell.scores())}
        | cell.by_rule()
        for cell in cells
    ]
    marks = {rule: {cell.name: cell.by_rule()[rule] for cell in cells} for rule in RULES if rule != "best on test"}
    tried = {
        f"chosen on {role}": [
            (
                count,
                Estimate(fmean(expected_best(c.scores(), c.scores(role), count) - fmean(c.scores()) for c in cells)),
            )
            for count in range(1, plan.shuffles + 1)
        ]
        for role in _SETS
    }
    changed = [row for row in winners if len({row[rule] for rule in RULES}) > 1]
    findings = [
        *(f"Over the mean shuffle, {row['rule']} gains {written(row['gain'])}: {row['verdict']}." for row in gains),
        f"The winning strategy changes with the rule at {len(changed)} of {len(winners)} sizes. "
        "Each strategy made one selection, of equal sentences and unequal words, so this does not rank them.",
    ]
    parts: list[Table | Plot] = [
        Table(
            "kept-models",
            f"The {score} of the model that each rule keeps. Unshuffled is the order of selection.",
            table,
        ),
        Plot(
            "shuffles", "A dot for each order.", plots.dots({cell.name: cell.scores() for cell in cells}, score, marks)
        ),
        Table("gains", "Over the mean shuffle, paired by strategy and size, with Holm's correction.", gains),
        Plot(
            "gain-by-shuffles-tried",
            "The mean over every choice of so many of the orders.",
            plots.lines(tried, "shuffles tried", f"gain in {score}"),
        ),
        Table("winners", "The strategy with the highest score under each rule.", winners),
    ]
    return Report("Shuffles", findings, parts)


def _cell(lab: Session, plan: runs.Plan, which: tuple[tuple[str, str], int]) -> Cell:
    (strategy, code), count = which
    cell, folder = (
        {"strategy": strategy, "code": code, "count": count},
        lab.notebook.out / "soups" / fingerprint(*which),
    )
    picks = cache(lambda: runs.selected(lab, strategy, Budget(count, None), lab.settings.seed))

    def mean_of_first(shuffles: int) -> ModelSpec:
        return replace(lab.spec, location=str(folder / str(shuffles))) if shuffles else lab.spec

    def train(key: Row, number: int) -> Row:
        shutil.rmtree(out := folder / str(number), ignore_errors=True)  # left by a run that was cut short
        pairs = runs.shuffled(lab, picks(), number) if number else picks()
        soup = SoupStep(mean_of_first(number - 1), number, out) if number else None
        return runs.outcome(pairs, runs.train(lab, key, pairs, scored=_SETS, soup=soup))

    def score_soup() -> Row:
        decoding, metric = lab.settings.only(DecodeSettings), lab.settings.dev_metric
        spec = mean_of_first(plan.shuffles)
        scores = {role: lab.run("soup", Evaluate(spec, lab.data[role], decoding, metric)) for role in _SETS}
        return runs.outcome(picks(), OrderedResult(scores=scores, snapshots=[]))

    rows = []
    for number in range(plan.shuffles + 1):
        key = cell | {"kind": "shuffle" if number else "unshuffled", "shuffle": number or None}
        rows.append(lab.notebook.once(key, partial(train, key, number)))
        shutil.rmtree(folder / str(number - 1), ignore_errors=True)
    soup = lab.notebook.once(cell | {"kind": "soup", "shuffle": None}, score_soup)
    shutil.rmtree(folder, ignore_errors=True)
    return Cell(strategy, count, rows[0], rows[1:], soup)


def _gains(cells: list[Cell]) -> list[Row]:
    gains = {rule: [cell.by_rule()[rule] - fmean(cell.scores()) for cell in cells] for rule in RULES}
    # The best on test is above the mean by construction, so there is nothing to test.
    tested = holm([None if rule == "best on test" else paired_p(gains[rule]) for rule in RULES])
    rows = []
    for rule, p in zip(RULES, tested, strict=True):
        verdict = (
            "more than the noise"
            if is_clear(p)
            else "within the noise"
            if p
            else "too few cases to tell from the noise"
        )
        verdict = "an upper bound, and no method" if rule == "best on test" else verdict
        rows.append({"rule": rule, "gain": mean_of(gains[rule]), "corrected p": p, "verdict": verdict})
    return rows


def _winners(cells: list[Cell]) -> list[Row]:
    return [
        {"count": count}
        | {
            rule: max((c for c in cells if c.count == count), key=lambda c: c.by_rule()[rule]).strategy
            for rule in RULES
        }
        for count in dict.fromkeys(cell.count for cell in cells)
    ]
