"""How the time and the memory of each format's reader and writer grow with ten times the input.

Each run is a process of its own, which first reads and delivers a tiny file so that no import is counted.
"""

import multiprocessing
import resource
import sys
import zipfile
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from time import process_time
from typing import Any

FACTOR, TINY = 10, 20
Sentences = Callable[[int], Iterable[str]]


def in_a_process(function: Callable[..., Any], *arguments: object) -> Any:
    """A child's peak memory starts at its parent's, so the parent does no work itself."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
        return child.submit(function, *arguments).result()


def written(work: Path, suffix: str, count: int, sentences: Sentences) -> Path:
    from tests.support.samples import sample

    (folder := work / f"sample-{suffix}-{count}").mkdir(exist_ok=True)
    return next(folder.glob("sample.*"), None) or sample(folder, f".{suffix}", sentences(count))


def megabytes(path: Path) -> float:
    """An Office file counts as its unpacked XML."""
    if not zipfile.is_zipfile(path):
        return path.stat().st_size / 10**6
    with zipfile.ZipFile(path) as archive:
        return sum(each.file_size for each in archive.infolist() if each.filename.endswith(".xml")) / 10**6


def run(step: str, tiny: Path, path: Path, count: int, sentences: Sentences) -> tuple[float, float]:
    """Seconds of processor time, and peak memory in MB."""
    from riffle.integration.formats import ReadOptions, Rendering, deliver, read_units

    options, seconds = ReadOptions(source_lang="en", target_lang="de"), 0.0
    for file, units in ((tiny, TINY), (path, count)):
        texts, started = sentences(units), process_time()
        if step == "deliver":
            deliver(file, options, file.with_stem("delivered"), (Rendering(each.upper(), False) for each in texts))
        elif (found := sum(1 for _ in read_units(file, options))) != units:
            raise SystemExit(f"{file} gave {found} units")
        seconds = process_time() - started
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def formats() -> dict[str, bool]:
    """One extension of each reader, and whether it can be delivered."""
    from riffle.integration.formats.registry import BUILT_IN

    first = {each.location: suffix for suffix, each in reversed(BUILT_IN.items())}
    return {suffix[1:]: each.delivers for suffix, each in BUILT_IN.items() if suffix in first.values()}


def growth(work: Path, suffix: str, delivers: bool, count: int, sentences: Sentences) -> dict[str, Any]:
    """The memory is what each further MB of the file adds to the peak."""
    counts = (count, FACTOR * count)
    tiny, *paths = (in_a_process(written, work, suffix, each, sentences) for each in (TINY, *counts))
    small, large = map(megabytes, paths)
    row: dict[str, Any] = {"format": suffix, "units": counts, "mb": [round(small, 2), round(large, 2)]}
    for step in ("read", "deliver") if delivers else ("read",):
        (short, low), (long, high) = (
            in_a_process(run, step, tiny, *each, sentences) for each in zip(paths, counts, strict=True)
        )
        row[step] = {"cpu_seconds": [round(short, 3), round(long, 3)], "times": round(long / short, 1)}
        row[step]["mb_per_mb"] = round((high - low) / (large - small), 1)
    return row
