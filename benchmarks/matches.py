"""The time of finding one source's near matches among 1,000,000 pairs, and how many of a full scan's it finds.

    python -m benchmarks.matches --corpora ../shared/corpora --work /tmp/matches

The first run makes the memory with `riffle add` and scans it for every query, which takes minutes. Later runs only
search. The memory's sources are drawn from a chain of the word pairs in the corpora's English, so words and phrases
have their natural frequencies. Half of the queries are such sources with a few words changed. The other half are real
sentences that the chain never saw.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter, process_time

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from benchmarks.importing import CREATE, measure
from benchmarks.recording import record
from riffle.integration.formats import Unit, write_units
from riffle.server.store import projects
from riffle.server.store.database import Database
from riffle.server.translation.matches import ALMOST, nearest

QUERIES, LIMIT, LEAST = 600, 5, 0.7


def english(corpora: Path) -> list[str]:
    lines = [line for path in sorted(corpora.glob("*/*.en")) for line in path.read_text("utf-8").splitlines()]
    rows = [
        line for path in sorted(corpora.glob("tracks/*/pool.jsonl")) for line in path.read_text("utf-8").splitlines()
    ]
    texts = sorted({" ".join(text.split()) for text in lines + [json.loads(row)["source"] for row in rows]} - {""})
    return random.Random(0).sample(texts, len(texts))


def chained(texts: list[str], count: int) -> list[str]:
    chance, following, made = random.Random(0), defaultdict(list), {}
    for words in map(str.split, texts):
        for word, after in zip(["", *words], [*words, ""], strict=True):
            following[word].append(after)
    while len(made) < count:
        words = [chance.choice(following[""])]
        while words[-1] and len(words) < 60:
            words.append(chance.choice(following[words[-1]]))
        made[" ".join(words).strip()] = None
    return list(made)


def edited(sources: list[str], vocabulary: list[str], count: int) -> Iterator[str]:
    """Up to a quarter of the words are replaced, added or dropped."""
    chance = random.Random(1)
    for words in map(str.split, chance.sample(sources, count)):
        for _ in range(chance.randint(1, max(1, len(words) // 4))):
            at, (dropped, added) = chance.randrange(len(words)), chance.choice([(1, 1), (0, 1), (len(words) > 1, 0)])
            words[at : at + dropped] = chance.choices(vocabulary, k=added)
        yield " ".join(words)


def prepare(corpora: Path, work: Path, pairs: int) -> None:
    texts = english(corpora)
    sources = chained(texts[QUERIES // 2 :], pairs)
    queries = [*edited(sources, " ".join(texts).split(), QUERIES // 2), *texts[: QUERIES // 2]]
    write_units(work / "memory.jsonl", (Unit(source, source.upper()) for source in sources), "en", "de")
    measure(work, *CREATE)
    measure(work, "add", "big", work / "memory.jsonl", "--as", "memory")
    lowered, scorer = [source.lower() for source in sources], Levenshtein.normalized_similarity
    scanned = [
        (
            query,
            [
                each[1]
                for each in process.extract(query.lower(), lowered, scorer=scorer, limit=LIMIT, score_cutoff=LEAST)
            ],
        )
        for query in queries
    ]
    (work / "scanned.json").write_text(json.dumps(scanned), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--pairs", type=int, default=1_000_000)
    arguments = parser.parse_args()
    (work := arguments.work / str(arguments.pairs)).mkdir(parents=True, exist_ok=True)
    if not (work / "scanned.json").exists():
        prepare(arguments.corpora, work, arguments.pairs)
    db, scanned = Database(work / "riffle.db"), json.loads((work / "scanned.json").read_text("utf-8"))
    project, times, hits = projects.named(db, "big"), [], []
    for query, wanted in scanned:
        started = perf_counter(), process_time()
        [found] = nearest(db, project, [query], LIMIT, least=LEAST)
        times.append((perf_counter() - started[0], process_time() - started[1]))
        # Among sources that are equally near, any will do.
        left = [round(min(match.score, ALMOST), 6) for match in found]
        for rank, score in enumerate(round(min(score, ALMOST), 6) for score in wanted):
            hits.append((rank, score in left))
            left = left[left.index(score) + 1 :] if score in left else left
    started = process_time()
    nearest(db, project, [query for query, _ in scanned], LIMIT, least=LEAST)
    batch = (process_time() - started) / len(scanned)
    (median, _), (p95, p95_cpu) = np.percentile(times, [50, 95], axis=0) * 1000
    result = {
        "median_ms": median,
        "p95_ms": p95,
        "p95_cpu_ms": p95_cpu,
        "batch_cpu_ms_each": batch * 1000,
        "found_percent": 100 * np.mean([hit for _, hit in hits]),
        "best_found_percent": 100 * np.mean([hit for rank, hit in hits if not rank]),
    }
    sizes = {"pairs": arguments.pairs, "queries": len(scanned), "scan_matches": len(hits)}
    record("matches", sizes | {name: round(float(value), 1) for name, value in result.items()})


if __name__ == "__main__":
    main()
