"""Core-set beside scikit-activeml, its time and memory on a million segments, and the approximate index's loss.

python -m benchmarks.core_set peer [--data clusters]       # needs scikit-activeml
python -m benchmarks.core_set million [--data clusters]
python -m benchmarks.core_set approximate TEXT_FILE [--cache DIR]
python -m benchmarks.core_set large-labeled [--data clusters]
"""

import argparse
import json
import resource
import string
from collections.abc import Sequence
from itertools import islice, product
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riffle.selection import Budget, SelectionSettings, select
from riffle.selection.vectors import load_faiss

RESULTS = Path(__file__).parent / "results" / "core_set.jsonl"
WIDTH = 512

Vectors = NDArray[np.float32]


class Stored:
    """Embeddings that are ready, so that only the selection is timed."""

    def __init__(self, pool: Vectors, labeled: Vectors) -> None:
        names = ("".join(letters) for letters in product(string.ascii_lowercase, repeat=5))
        self.pool, self.labeled = pool, labeled
        self.pool_texts, self.labeled_texts = list(islice(names, len(pool))), list(islice(names, len(labeled)))

    def embeddings(self, texts: Sequence[str]) -> Vectors:
        return self.labeled if texts is self.labeled_texts else self.pool


def timed_picks(stored: Any, count: int, index: Any = "exact") -> tuple[float, list[int]]:
    settings = SelectionSettings(strategy="core-set", core_set_index=index)
    started = perf_counter()
    selection = select(stored.pool_texts, Budget(sentences=count), settings, stored, labeled=stored.labeled_texts)
    return perf_counter() - started, [pick.index for pick in selection.picks]


def fill(vectors: Vectors, data: str) -> Vectors:
    """`clusters` has 1,000 clusters and equal norms, so a few centres say little about the nearest: a hard case."""
    rng = np.random.default_rng(0)
    centres = rng.standard_normal((1000, WIDTH), dtype=np.float32)
    for start in range(0, len(vectors), 10_000):
        rows = vectors[start : start + 10_000]
        rng.standard_normal(dtype=np.float32, out=rows)
        if data == "clusters":
            rows += centres[rng.integers(len(centres), size=len(rows))]
            rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return vectors


def peer(arguments: argparse.Namespace) -> dict[str, Any]:
    import skactiveml.pool

    vectors = fill(np.empty((101_000, WIDTH), np.float32), arguments.data)
    stored = Stored(vectors[:100_000], vectors[100_000:])
    labels = np.concatenate([np.full(100_000, np.nan), np.zeros(1000)])
    runs = [timed_picks(stored, 100) for _ in range(3)]
    seconds = median(seconds for seconds, _ in runs)
    started = perf_counter()
    theirs = skactiveml.pool.CoreSet(random_state=0).query(vectors, labels, batch_size=100).tolist()
    peer_seconds = perf_counter() - started
    return {
        "data": arguments.data,
        "seconds": seconds,
        "peer": f"scikit-activeml {skactiveml.__version__}",
        "peer_seconds": peer_seconds,
        "speedup": peer_seconds / seconds,
        "same_picks_in_order": runs[0][1] == theirs,
    }


def million(arguments: argparse.Namespace) -> dict[str, Any]:
    with TemporaryFile() as file:
        vectors = fill(np.memmap(file, np.float32, "w+", shape=(1_001_000, WIDTH)), arguments.data)
        seconds, picks = timed_picks(Stored(vectors[:1_000_000], vectors[1_000_000:]), 1000)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return {"data": arguments.data, "seconds": seconds, "picks": len(picks), "peak_gb": peak}


def large_labeled(arguments: argparse.Namespace) -> dict[str, Any]:
    vectors = fill(np.empty((70_000, WIDTH), np.float32), arguments.data)
    return {"data": arguments.data, **loss(Stored(vectors[:20_000], vectors[20_000:]))}


def approximate(arguments: argparse.Namespace) -> dict[str, Any]:
    from riffle.training.decoding.settings import DecodeSettings
    from riffle.training.decoding.signals import ModelSignals
    from riffle.training.models.spec import ModelSpec
    from riffle.training.models.translator import load

    lines = list(dict.fromkeys(arguments.text.read_text(encoding="utf-8").splitlines()))
    texts = [lines[i] for i in np.random.default_rng(0).permutation(len(lines))[:8000]]
    signals = ModelSignals(lambda: load(ModelSpec("google-t5/t5-small", "en", "de")), DecodeSettings(), arguments.cache)
    pool, labeled = np.array_split(np.array(signals.embeddings(texts)), 2)
    return {"data": f"t5-small on {arguments.text.parent.name}/{arguments.text.name}", **loss(Stored(pool, labeled))}


def loss(stored: Stored) -> dict[str, Any]:
    """The radius, which core-set tries to shrink, is the largest distance from a segment to its nearest centre."""
    faiss = load_faiss()
    to_labeled = faiss.knn(stored.pool, stored.labeled, 1)[0]

    def radius(picks: list[int]) -> float:
        return float(np.minimum(to_labeled, faiss.knn(stored.pool, stored.pool[picks], 1)[0]).max() ** 0.5)

    exact_seconds, exact = timed_picks(stored, 100)
    approximate_seconds, near = timed_picks(stored, 100, "approximate")
    return {
        "pool": len(stored.pool),
        "labeled": len(stored.labeled),
        "exact_seconds": exact_seconds,
        "approximate_seconds": approximate_seconds,
        "shared_of_100": len(set(exact) & set(near)),
        "radius_before": float(to_labeled.max() ** 0.5),
        "exact_radius": radius(exact),
        "approximate_radius": radius(near),
    }


def main() -> None:
    measures = {"peer": peer, "million": million, "approximate": approximate, "large-labeled": large_labeled}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("text", nargs="?", type=Path, help="English sentences, one a line")
    parser.add_argument("--data", choices=["gaussian", "clusters"], default="gaussian")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the embeddings between runs")
    arguments = parser.parse_args()
    if arguments.measure == "approximate" and not arguments.text:
        parser.error("approximate needs a text file")
    row = {"measure": arguments.measure, **measures[arguments.measure](arguments)}
    line = json.dumps({key: round(value, 4) if isinstance(value, float) else value for key, value in row.items()})
    print(line)
    RESULTS.parent.mkdir(exist_ok=True)
    with RESULTS.open("a", encoding="utf-8") as file:
        print(line, file=file)


if __name__ == "__main__":
    main()
