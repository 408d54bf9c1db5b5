"""The tables of docs/saving.md, which are written into the page after its comments."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean, stdev

import numpy as np

from benchmarks.saving.design import ABLATED, LARGE_WORDS, SCHEDULES, SEEDS, WORDS
from benchmarks.saving.estimate import with_interval, words_needed
from benchmarks.saving.plain import read_part
from benchmarks.saving.rows import Curve, baseline_curve, scores

PAGE = Path(__file__).parents[2] / "docs" / "saving.md"
NOT_RUN = "not run"

Table = Iterator[Sequence[str]]


def write(tracks: Path) -> None:
    page = PAGE.read_text(encoding="utf-8")
    for name, table in ("scores", _scores()), ("savings", _savings(tracks)), ("ablation", _ablation()):
        header, *rows = (f"| {' | '.join(cells)} |\n" for cells in table)
        text = "".join([header, "|---" * (header.count("|") - 1) + "|\n", *rows])
        print(text)
        page = re.sub(rf"(<!-- {name} -->\n)(\|.*\n)*", rf"\g<1>{text}", page)
    PAGE.write_text(page, encoding="utf-8")


def _comparisons() -> list[tuple[str, int]]:
    return [*((track, WORDS) for track in SCHEDULES), (ABLATED, LARGE_WORDS)]


def _scores() -> Table:
    yield "Track", "N", "Baseline at N", "at 2N", "at 4N", "Riffle at N"
    for track, words in _comparisons():
        baseline = (_spread(baseline_curve(track).get(words * times, [])) for times in (1, 2, 4))
        yield f"`{track}`", f"{words:,}", *baseline, _spread(scores(track, words=words))


def _savings(tracks: Path) -> Table:
    yield "Track", "N", "Saving", "Dev words", "Saving with dev counted"
    for track, words in _comparisons():
        curve, own = baseline_curve(track), scores(track, words=words)
        dev_words = sum(len(source.split()) for source, _ in read_part(tracks / track, "dev"))
        alone, with_dev = (_saving(curve, own, words, extra) for extra in (0, dev_words))
        yield f"`{track}`", f"{words:,}", alone, f"{dev_words:,}", with_dev


def _ablation() -> Table:
    yield "Picks", "Plain fine-tune", "Riffle's training"
    yield "random", _spread(baseline_curve(ABLATED).get(WORDS, [])), _spread(scores(ABLATED, picks="random"))
    yield "`term-coverage`", _spread(scores(ABLATED, training="plain")), _spread(scores(ABLATED))


def _spread(values: Sequence[float]) -> str:
    if not values:
        return NOT_RUN
    deviation = f" ± {stdev(values):.1f}" if len(values) > 1 else ""
    return f"{mean(values):.1f}{deviation}" + (f" ({len(values)})" if len(values) < len(SEEDS) else "")


def _saving(curve: Curve, own: Sequence[float], words: int, extra_words: int) -> str:
    """Beyond the baseline's measured sizes, only a bound is given."""
    if not own or not {words, 2 * words} <= curve.keys():
        return NOT_RUN

    def ratio(needed: float) -> str:
        within = min(max(needed, min(curve)), max(curve))
        side = "over " if needed > within else "under " if needed < within else ""
        return f"{side}{(within + extra_words) / (words + extra_words):.1f}x"

    if len(own) > 1 and len(curve[2 * words]) > 1:
        return "{} ({} to {})".format(*map(ratio, with_interval(curve, own)))
    means = np.array([mean(values) for values in curve.values()])
    return f"{ratio(words_needed(list(curve), means, mean(own)))}, with no interval"
