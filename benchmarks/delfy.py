"""Delfy's time on 100,000 and 1,000,000 segments, from the list of texts to the picks.

It runs on one thread, so CPU time is reported.
The segments have 5 to 35 words, drawn by Zipf's law from 500,000 made-up ones.

    python -m benchmarks.delfy
"""

import json
import resource
import string
from itertools import islice, pairwise, product
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np

from riffle.selection import Budget, SelectionSettings, count_words, select

RESULTS = Path(__file__).parent / "results" / "delfy.jsonl"
VOCABULARY = 500_000
NO_MODEL: Any = None


def segments(count: int, seed: int) -> list[str]:
    rng = np.random.default_rng(seed)
    spellings = map("".join, islice(product(string.ascii_lowercase, repeat=5), VOCABULARY))
    vocabulary = np.array(list(spellings), dtype=object)
    ends = np.cumsum(rng.integers(5, 36, count)).tolist()
    words = vocabulary[(VOCABULARY ** rng.random(ends[-1])).astype(int) - 1]
    return [" ".join(words[start:end]) for start, end in pairwise([0, *ends])]


def measure(pool: list[str], labeled: list[str]) -> dict[str, Any]:
    started = process_time()
    selection = select(pool, Budget(sentences=1000), SelectionSettings(strategy="delfy"), NO_MODEL, labeled=labeled)
    seconds = process_time() - started
    words = sum(map(count_words, pool))
    return {
        "segments": selection.considered,
        "words": words,
        "picks": len(selection.picks),
        "cpu_seconds": round(seconds, 2),
        "microseconds_per_word": round(1e6 * seconds / words, 3),
        "peak_gb": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9, 2),
    }


def main() -> None:
    labeled = segments(1000, seed=1)
    rows = [json.dumps(measure(segments(count, seed=0), labeled)) for count in (100_000, 300_000, 1_000_000)]
    print(*rows, sep="\n")
    RESULTS.parent.mkdir(exist_ok=True)
    RESULTS.write_text("\n".join(rows) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
