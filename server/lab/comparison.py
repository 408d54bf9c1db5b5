"""The report of a simulation: each arm against a baseline, at equal cost."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean, median

from ..wording import counted
from . import differences
from .differences import Facts
from .report import Plot, Report, plots
from .report.tables import Table, metric_name, written
from .rows import Row
from .statistics.curves import Curve, shared_reach
from .statistics.estimates import Estimate, holm, is_clear, mean_of, paired_p

RANDOM = "random"
COSTS = ("words", "sentences")
NOISE = "within the noise"

Runs = dict[int, list[Row]]
"""An arm's rounds, by seed."""


def compare(rows: list[Row], times: list[Row], facts: Mapping[str, Facts], baseline: str | None = None) -> Report:
    """The first of the rows' `test_metrics` decides, or with none their `test_score`."""
    finished = {(row["arm"], row["seed"]): row["seconds"] for row in times if row["finished"]}
    metric, *others = rows[0].get("test_metrics") or [rows[0]["metric"]]
    arms: dict[str, Runs] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if (row["arm"], row["seed"]) in finished:
            decided = {"test_score": row["test_metrics"][metric]} if "test_metrics" in row else {}
            arms[row["arm"]][row["seed"]].append(row | decided)
    at_random = [name for name in (RANDOM, *arms) if name in arms and facts[name]["strategy"] == RANDOM]
    baseline, score = baseline or [*at_random, *arms][0], f"test {metric_name(metric)}"
    parts: list[Table | Plot] = [_curves(arms, cost, score, baseline) for cost in COSTS]
    summary = [_summary(name, arms, others, [finished[name, seed] for seed in runs]) for name, runs in arms.items()]
    caption = (
        f"Means over seeds of {score}. The area under the curve is divided by its width, which is the cost that every "
        "run reached. Compute is one seed's, by the clock; the first run also scores the base model for all."
    )
    parts += [Table("summary", caption, summary), differences.table(facts)]
    rivals = {name: runs for name, runs in arms.items() if runs.keys() & arms[baseline].keys()}
    if len(rivals) < 2:
        findings = [f"{row['strategy']} ends at {score} {written(row['final score'])}." for row in summary]
        return Report("Simulation", [*findings, "Add a --strategy or an --arm to have them compared."], parts)
    reference = rivals.pop(baseline)
    tests = _paired_tests(rivals, reference)
    ahead = [_rounds_ahead(name, runs, reference) for name, runs in rivals.items()]
    parts += [
        Table(
            "against-random" if baseline in at_random else "against-the-baseline",
            f"The gain over {baseline} in area under the curve, up to the cost that both reached. Each is a t-test "
            "paired by seed, with Holm's correction for all the tests of this table.",
            tests,
        ),
        _words_needed({baseline: reference} | rivals, baseline),
        Table(
            "ahead-in-every-round",
            "The ordering paper's criterion. It ignores both the noise and the words paid.",
            ahead,
        ),
    ]
    findings = _findings(tests, ahead, score, baseline) + differences.findings(facts, baseline)
    return Report(f"Strategies against {baseline}", findings, parts)


def _curve(rounds: list[Row], cost: str) -> Curve:
    return Curve([row[cost] for row in rounds], [row["test_score"] for row in rounds])


def _curves(arms: dict[str, Runs], cost: str, score: str, baseline: str) -> Plot:
    series = {}
    for name, runs in arms.items():
        by_round = list(zip(*runs.values(), strict=False))
        series[name] = [
            (fmean(row[cost] for row in rows), mean_of([row["test_score"] for row in rows])) for rows in by_round
        ]
    caption = "Each point is a round, and each band the interval of its mean over seeds."
    return Plot(f"learning-curves-by-{cost}", caption, plots.lines(series, f"{cost} paid", score, baseline))


def _summary(name: str, arms: dict[str, Runs], other_metrics: list[str], seconds: list[float]) -> Row:
    runs = list(arms[name].values())
    row: Row = {"strategy": name, "seeds": len(runs)} | {
        cost: round(fmean(run[-1][cost] for run in runs)) for cost in COSTS
    }
    row["final score"] = mean_of([run[-1]["test_score"] for run in runs])
    for metric in other_metrics:
        row[f"final {metric_name(metric)}"] = mean_of([run[-1]["test_metrics"][metric] for run in runs])
    for cost in COSTS:
        reach = shared_reach([_curve(run, cost) for each in arms.values() for run in each.values()])
        row[f"area by {cost}"] = mean_of([_curve(run, cost).area(reach) for run in runs])
    return row | {"compute seconds": fmean(seconds)}


def _paired_tests(rivals: dict[str, Runs], reference: Runs) -> list[Row]:
    rows = []
    for cost in COSTS:
        for name, runs in rivals.items():
            pairs = [
                (_curve(run, cost), _curve(reference[seed], cost)) for seed, run in runs.items() if seed in reference
            ]
            reach = shared_reach([curve for pair in pairs for curve in pair])
            gains = [own.area(reach) - other.area(reach) for own, other in pairs]
            found = {"gain": mean_of(gains), "p": paired_p(gains)}
            rows.append({"strategy": name, "at equal": cost, "up to": reach, "seeds": len(pairs)} | found)
    return [
        row | {"corrected p": p, "verdict": _verdict(row["gain"], p)}
        for row, p in zip(rows, holm([row["p"] for row in rows]), strict=True)
    ]


def _verdict(gain: Estimate, p: float | None) -> str:
    if p is None:
        return "cannot be told from the noise without seeds that differ"
    return ("better" if gain.value > 0 else "worse") if is_clear(p) else NOISE


def _words_needed(arms: dict[str, Runs], baseline: str) -> Table:
    goal, rows = fmean(run[-1]["test_score"] for run in arms[baseline].values()), []
    for name, runs in arms.items():
        costs = [_curve(run, "words").cost_of(goal) for run in runs.values()]
        reached = [round(cost) for cost in costs if cost is not None]
        # A seed that never got there counts as the slowest, or failing would flatter a strategy.
        typical = median([*reached, *[float("inf")] * (len(costs) - len(reached))])
        rows.append(
            {
                "strategy": name,
                "seeds that reached it": f"{len(reached)} of {len(costs)}",
                "median words": round(typical) if typical < float("inf") else None,
                "fewest": min(reached, default=None),
                "most": max(reached, default=None),
            }
        )
    remark = "The median needs most seeds to reach it."
    if goal <= fmean(run[0]["test_score"] for run in arms[baseline].values()):
        remark = "That is no higher than its score before round 1, so this table cannot tell the arms apart."
    return Table("words-needed", f"To reach {baseline}'s mean final score, {goal:.2f}. {remark}", rows)


def _rounds_ahead(name: str, runs: Runs, reference: Runs) -> Row:
    leads = [
        [own["test_score"] - other["test_score"] for own, other in zip(run[1:], reference[seed][1:], strict=False)]
        for seed, run in runs.items()
        if seed in reference
    ]
    means = [fmean(round) for round in zip(*leads, strict=False)]
    return {
        "strategy": name,
        "ahead in every round": "yes" if means and min(means) > 0 else "no",
        "rounds ahead, on the mean": f"{sum(lead > 0 for lead in means)} of {len(means)}",
        "seeds ahead in every round": f"{sum(min(seed, default=0) > 0 for seed in leads)} of {len(leads)}",
    }


def _findings(tests: list[Row], ahead: list[Row], score: str, baseline: str) -> list[str]:
    findings = []
    for row in tests:
        if row["at equal"] == "words":
            verdict = f"is {row['verdict']}" if row["corrected p"] is not None else row["verdict"]
            findings.append(
                f"At equal words, {row['strategy']} minus {baseline} is {written(row['gain'])} in {score}, "
                f"averaged along the learning curve, with {counted(row['seeds'], 'seed')}. That {verdict}."
            )
    always = ", ".join(row["strategy"] for row in ahead if row["ahead in every round"] == "yes")
    return [*findings, f"Ahead of {baseline} in every round, on the mean over seeds: {always or 'none'}."]
