"""How much of the variance comes from the order of a subset, and how much from the subset? (Figures 3 to 5.)"""

from itertools import product
from statistics import fmean

from ..report import Plot, Report, plots
from ..report.tables import Table, percent, written
from ..rows import Row
from ..session import Materials, Session
from ..statistics.components import components
from ..statistics.estimates import is_clear
from . import runs


def plan(materials: Materials) -> runs.Plan:
    return runs.plan_of(materials, subsets=6, shuffles=6)


def run(lab: Session, plan: runs.Plan) -> Report:
    experiment, settings = lab.experiment, lab.settings
    findings, table, spreads, parts = [], [], [], list[Table | Plot]()
    for size, rate in product(
        experiment.batch_sizes or [settings.batch_size], experiment.learning_rates or [settings.learning_rate]
    ):
        scores = _scores(lab, plan, {"batch_size": size, "learning_rate": rate})
        recipe = f"batch {size}" + (f", rate {rate:g}" if rate else "")
        spreads += (
            {"recipe": recipe, "subset": number, "mean": fmean(row), "lowest": min(row), "highest": max(row)}
            for number, row in enumerate(scores)
        )
        svg = plots.dots({f"subset {number}": row for number, row in enumerate(scores)}, runs.score_name(lab))
        parts.append(
            Plot(
                f"orders-at-batch-{size}" + (f"-rate-{rate:g}" if rate else ""),
                f"A dot for each order, at {recipe}.",
                svg,
            )
        )
        if (found := components(scores)) is None:
            findings.append(
                f"At {recipe}, every order of a subset scored the same, so none of the variance is due to order."
            )
            continue
        subsets = "differ by more than the noise" if is_clear(found.subset_p) else "differ within the noise"
        findings.append(
            f"At {recipe}, the paper's share due to order is {found.within_share:.0%}; with no effect of subsets it "
            f"would be {found.null_share:.0%}. By variance components, order has "
            f"{written(percent(found.order_share))} percent. The subsets {subsets} (p {written(found.subset_p)})."
        )
        table.append(
            {
                "recipe": recipe,
                "paper's share, %": 100 * found.within_share,
                "its null value, %": 100 * found.null_share,
                "variance of order": found.order,
                "variance of subsets": found.subset,
                "order's share, %": percent(found.order_share),
                "p of subsets": found.subset_p,
            }
        )
    caption = (
        f"{plan.subsets} subsets of {plan.count} pairs, in {plan.shuffles} orders each, with one dropout seed. "
        "The paper's share is the sum of squares within subsets over the total. The components are a one-way ANOVA's."
    )
    return Report(
        "Variance",
        findings,
        [
            Table("variance-components", caption, table),
            *parts,
            Table("subsets", f"The {runs.score_name(lab)} of each subset's orders.", spreads),
        ],
    )


def _scores(lab: Session, plan: runs.Plan, recipe: Row) -> list[list[float]]:
    def one(cell: tuple[int, int]) -> float:
        key = recipe | {"subset": cell[0], "shuffle": cell[1]}
        pairs = runs.shuffled(lab, runs.subset(lab, cell[0], plan.count), *cell)
        return lab.notebook.once(key, lambda: runs.outcome(pairs, runs.train(lab, key, pairs, changes=recipe)))[
            "test_score"
        ]

    scores = lab.each(one, product(range(plan.subsets), range(plan.shuffles)))
    return [scores[start : start + plan.shuffles] for start in range(0, len(scores), plan.shuffles)]
