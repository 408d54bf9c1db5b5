"""What kind of text each strategy picks. (Appendix C of Zhao et al. 2020.)"""

from itertools import product

from ....selection import Budget, count_words
from ...translation.checks.vocabulary import profile, vocabulary
from ..report import Plot, Report, plots
from ..report.tables import Table, percent, written
from ..rows import Row
from ..session import Materials, Session
from ..statistics.estimates import mean_of
from . import runs

STRATEGIES = (
    *("random", "longest", "shortest", "token-probability", "margin"),
    *("token-entropy", "total-entropy", "delfy", "te-delfy"),
)
POOL, WORDS, PER_WORD = "pool vocabulary covered, %", "words", "distinct words in 100 paid"


def plan(materials: Materials) -> runs.Plan:
    if words := materials.experiment.words:  # as Zhao et al. compare
        runs.check_flags(materials, allowed="words")
        return runs.Plan([], 1, 1, {"words": words})
    return runs.plan_of(materials)


def run(lab: Session, plan: runs.Plan) -> Report:
    pool_words, test_words = (vocabulary(source for source, _ in lab.data[role]) for role in ("pool", "test"))

    budget = Budget(None, lab.experiment.words) if lab.experiment.words else Budget(plan.count, None)

    def one(which: tuple[str, int]) -> Row:
        def result() -> Row:
            sources = [source for source, _ in runs.selected(lab, which[0], budget, which[1])]
            sizes = {"words": sum(map(count_words, sources)), "vocabulary": len(vocabulary(sources))}
            return profile(sources, pool_words, test_words).model_dump() | sizes

        return lab.notebook.once({"strategy": which[0], "code": strategies[which[0]], "seed": which[1]}, result)

    strategies = runs.strategies(lab, STRATEGIES)
    rows = lab.each(one, product(strategies, lab.seeds))
    groups = {name: [row for row in rows if row["strategy"] == name] for name in strategies}
    table = [_means(name, group) for name, group in groups.items()]
    widest, richest = (max(table, key=lambda row: row[column].value) for column in (POOL, PER_WORD))
    size = f"{budget.words:,} words" if budget.words else f"{plan.count} sentences"
    findings = [
        f"With {size}, {widest['strategy']} covers the most of the pool's vocabulary: "
        f"{written(widest[POOL])} percent, for {widest[WORDS]:,} words.",
        f"For each 100 words paid, {richest['strategy']} brings the most distinct words: {written(richest[PER_WORD])}.",
    ]
    svg = plots.dots({name: [100 * row["pool_coverage"] for row in group] for name, group in groups.items()}, POOL)
    parts = [Table("selected-text", "The base model's first selection. Means over seeds.", table)]
    return Report("Selected text", findings, [*parts, Plot("coverage", "A dot for each seed.", svg)])


def _means(strategy: str, rows: list[Row]) -> Row:
    diversity = [row["mtld"] for row in rows if row["mtld"] is not None]
    return {
        "strategy": strategy,
        WORDS: round(mean_of([row["words"] for row in rows]).value),
        "mean length": mean_of([row["mean_words"] for row in rows]),
        POOL: percent(mean_of([row["pool_coverage"] for row in rows])),
        "test vocabulary covered, %": percent(mean_of([row["test_coverage"] or 0 for row in rows])),
        PER_WORD: percent(mean_of([row["vocabulary"] / row["words"] for row in rows])),
        "MTLD": mean_of(diversity) if diversity else None,
    }
