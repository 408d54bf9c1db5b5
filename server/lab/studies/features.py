"""Features of pairs, and the report on whether they explain the runs' scores."""

from collections.abc import Sequence

import numpy as np

from ....selection import Budget, SelectionSettings, select
from ....training.decoding.settings import DecodeSettings
from ....training.results import Pair
from ...jobs.selecting import Measure, Measures
from ..report import Plot, Report, plots
from ..report.tables import Table, written
from ..rows import Row
from ..session import Session
from ..statistics.estimates import holm, is_clear
from ..statistics.regression import Fit, least_squares, spearman
from .runs import score_name


def measures(lab: Session, pairs: Sequence[Pair]) -> Measures:
    """The base model's uncertainty about each source."""
    settings = lab.settings
    return lab.run(
        "measuring",
        Measure(
            spec=lab.spec,
            texts=[source for source, _ in pairs],
            decoding=settings.only(DecodeSettings),
            passes=settings.dropout_passes,
            seed=settings.seed,
            cache=lab.notebook.out / "signals",
        ),
    )


def delfy_scores(texts: list[str]) -> dict[str, float]:
    """Each text's delfy within the whole pool."""
    settings = SelectionSettings(strategy="delfy", hold_back_junk=False)
    return {texts[pick.index]: pick.score or 0.0 for pick in select(texts, Budget(len(texts)), settings, None).picks}


def explain(lab: Session, title: str, rows: list[Row], unit: str, features: str) -> Report:
    """Each row has its features under the key `features`, and is one of the `unit`, such as subsets."""
    score, scores, names = score_name(lab), [row["test_score"] for row in rows], list(rows[0][features])
    found = {name: spearman([row[features][name] for row in rows], scores) for name in names}
    corrected = dict(zip(names, holm([each and each[1] for each in found.values()]), strict=True))
    correlations = [
        {"feature": name, "Spearman": each and each[0], "p": each and each[1], "corrected p": corrected[name]}
        for name, each in found.items()
    ]
    fit = least_squares([[row[features][name] for name in names] for row in rows], scores)
    clear = ", ".join(name for name in names if is_clear(corrected[name]))
    findings = [
        f"Over {len(rows)} {unit}, {score} has a mean of {np.mean(scores):.2f} and a standard deviation of "
        f"{np.std(scores, ddof=1):.2f}, from {min(scores):.2f} to {max(scores):.2f}.",
        _on_fit(fit, features) if fit else f"The {unit} are too few, or too alike, to fit {len(names)} {features}.",
        f"Correlated with the score, after correction: {clear}."
        if clear
        else "No correlation stands out from the noise.",
    ]
    parts: list[Table | Plot] = [
        Plot("scores", f"The spread over {unit}.", plots.histogram(scores, score, unit)),
        Table("correlations", f"With {score}. Holm's correction is for all the rows.", correlations),
        Table(
            "variance-explained",
            f"Least squares on all the {features}. Chance is what as many features explain when they mean nothing.",
            [{name.replace("_", " "): value for name, value in fit._asdict().items()}] if fit else [],
        ),
    ]
    if drawn := {name: each[0] for name, each in found.items() if each}:
        svg = plots.intervals(drawn, f"Spearman correlation with {score}")
        parts.insert(1, Plot("correlation-intervals", "Before correction.", svg))
    return Report(title, findings, parts)


def _on_fit(fit: Fit, features: str) -> str:
    verdict = "more than chance" if is_clear(fit.p) else "within the noise"
    return (
        f"Together the {features} explain {fit.r_squared:.1%} of the variance, where chance alone gives "
        f"{fit.chance:.1%}. Adjusted, that is {fit.adjusted:.1%}, which is {verdict} "
        f"(permutation p {written(fit.p)})."
    )
