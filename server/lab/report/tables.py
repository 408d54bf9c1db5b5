"""A report's tables, and how their numbers are written."""

from dataclasses import dataclass

from ....training.metric_names import BUILT_IN
from ..rows import Row
from ..statistics.estimates import Estimate


@dataclass(frozen=True)
class Table:
    name: str
    caption: str
    rows: list[Row]

    def shown(self) -> list[list[str]]:
        return [[written(value) for value in row.values()] for row in self.rows]

    def flat(self) -> list[Row]:
        """With three columns for each estimate, and numbers to six figures."""
        estimated = {name for row in self.rows for name, value in row.items() if isinstance(value, Estimate)}
        rows = []
        for row in self.rows:
            cells: Row = {}
            for name, value in row.items():
                names = (name, f"{name} low", f"{name} high")
                cells |= dict(zip(names, value or [None] * 3, strict=True)) if name in estimated else {name: value}
            rows.append({name: float(f"{v:.6g}") if isinstance(v, float) else v for name, v in cells.items()})
        return rows


def written(value: object) -> str:
    if isinstance(value, Estimate):
        interval = (
            "" if value.low is None or value.low == value.high else f" ({written(value.low)} to {written(value.high)})"
        )
        return written(value.value) + interval
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.2g}" if 0 < abs(value) < 0.1 else f"{value:.2f}"
    return f"{value:,}" if isinstance(value, int) else "" if value is None else str(value)


def percent(share: Estimate) -> Estimate:
    return Estimate(100 * share.value, *(None if end is None else 100 * end for end in share[1:]))


def metric_name(metric: str) -> str:
    return "BLEU" if metric == "bleu" else metric.replace("chrf", "chrF") if metric in BUILT_IN else metric
