"""The kinds of plot that reports have, as SVG."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle, product
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..statistics.estimates import Estimate

Series = Sequence[tuple[float, Estimate]]

# Okabe and Ito's colours, which people with colour blindness can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
MOST_OVERLAID = 4
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "riffle",
    "text.parse_math": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
}


def lines(series: Mapping[str, Series], x_label: str, y_label: str, reference: str = "") -> str:
    """Each with its band. Many are drawn in a panel each, beside `reference`."""
    others = [name for name in series if name != reference]
    panels = [[name] for name in others] if reference in series and len(others) > MOST_OVERLAID else [others]
    columns = min(3, len(panels))
    rows = -(-len(panels) // columns)
    with _drawing(4.2 if len(panels) == 1 else 2.3 * rows + 0.5) as (figure, svg):
        grid = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
        for axes, names in zip(grid, panels, strict=False):
            if reference in series:
                _line(axes, series[reference], reference, "#444444", "--")
            for name, (style, colour) in zip(names, cycle(product(("-", ":", "-."), COLOURS)), strict=False):
                _line(axes, series[name], name, colour, style)
            axes.xaxis.set_major_locator(MaxNLocator(12 // columns, integer=True))
            axes.legend(fontsize=9, loc="lower right" if len(panels) > 1 else "best")
        for axes in grid[len(panels) :]:
            axes.remove()
        for axes in grid[: len(panels)][-columns:]:
            axes.tick_params(labelbottom=True)
        figure.supxlabel(x_label, fontsize=10)
        figure.supylabel(y_label, fontsize=10)
    return svg.getvalue()


def dots(
    groups: Mapping[str, Sequence[float]], x_label: str, marks: Mapping[str, Mapping[str, float]] | None = None
) -> str:
    """A row of dots for each group. Each of `marks` has a value for some of the groups."""
    place = {name: row for row, name in enumerate(groups)}
    with _drawing(1.2 + 0.34 * len(groups)) as (figure, svg):
        axes = figure.subplots()
        for name, values in groups.items():
            axes.plot(values, [place[name]] * len(values), "o", color=COLOURS[0], alpha=0.45, markeredgewidth=0)
        for (label, values), shape, colour in zip((marks or {}).items(), "DXs", COLOURS[1:], strict=False):
            axes.plot(list(values.values()), [place[name] for name in values], shape, color=colour, label=label)
        axes.set(yticks=list(place.values()), yticklabels=list(place), ylim=(len(place) - 0.5, -0.5), xlabel=x_label)
        if marks:
            figure.legend(loc="outside upper right", ncols=len(marks))
    return svg.getvalue()


def intervals(estimates: Mapping[str, Estimate], x_label: str) -> str:
    with _drawing(1.0 + 0.3 * len(estimates)) as (figure, svg):
        axes = figure.subplots()
        axes.axvline(0, color="#444444", linewidth=1)
        for row, (value, low, high) in enumerate(estimates.values()):
            axes.plot(value, row, "o", color=COLOURS[0])
            axes.plot([value if end is None else end for end in (low, high)], [row, row], color=COLOURS[0])
        axes.set(yticks=range(len(estimates)), yticklabels=list(estimates), xlabel=x_label)
        axes.invert_yaxis()
    return svg.getvalue()


def histogram(values: Sequence[float], x_label: str, y_label: str) -> str:
    with _drawing(3) as (figure, svg):
        axes = figure.subplots()
        axes.hist(values, bins="sqrt", color=COLOURS[0], edgecolor="white")
        axes.set(xlabel=x_label, ylabel=y_label)
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    return svg.getvalue()


def paired_points(panels: Mapping[str, Sequence[Sequence[float]]]) -> str:
    """In each panel, points 0 and 1 are a pair, then 2 and 3, and so on."""
    with _drawing(4) as (figure, svg):
        for axes, (title, points) in zip(
            figure.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True
        ):
            for number, pair in enumerate(np.reshape(points, (-1, 2, 2)), 1):
                axes.plot(*pair.T, color="#999999", linewidth=1)
                for point, colour in zip(pair, COLOURS, strict=False):
                    axes.plot(*point, "o", color=colour)
                axes.annotate(str(number), pair[0], xytext=(5, 4), textcoords="offset points")
            axes.set(title=title, xticks=[], yticks=[])
    return svg.getvalue()


def _line(axes: Any, series: Series, name: str, colour: str, style: str) -> None:
    costs, estimates = [cost for cost, _ in series], [estimate for _, estimate in series]
    axes.plot(
        costs, [each.value for each in estimates], linestyle=style, marker="o", markersize=3.5, color=colour, label=name
    )
    if all(each.low is not None for each in estimates):
        band = [each.low for each in estimates], [each.high for each in estimates]
        axes.fill_between(costs, *band, color=colour, alpha=0.13, linewidth=0)


@contextmanager
def _drawing(height: float) -> Iterator[tuple[Any, io.StringIO]]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser draws the text, with its own fonts
        figure, svg, drawn = Figure((8, height), layout="constrained"), io.StringIO(), io.StringIO()
        yield figure, svg
        figure.savefig(drawn, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
        svg.write("<svg" + drawn.getvalue().partition("<svg")[2])
