"""`riffle add` as a whole process, on 100,000 and 1,000,000 distinct sentences, and the time of `riffle --help`.

    python -m benchmarks.importing --work /tmp/importing --formats txt tmx xlf xlsx

The workspace of the million text lines stays in WORK/txt-1000000, for `benchmarks.serving`.

    python -m benchmarks.importing --work /tmp/importing --readers 3000

times each format's reader and writer alone, on that many sentences and on ten times as many.
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

from benchmarks import readers
from benchmarks.recording import record

RIFFLE = [sys.executable, "-m", "riffle.server"]
CREATE = ["project", "create", "big", "--source-lang", "en", "--target-lang", "de", "--model", "google-t5/t5-small"]


def sentences(count: int) -> Iterator[str]:
    """Of 5 to 25 made-up words."""
    chance = random.Random(0)
    words = ["".join(chance.choices("aeioubdgklmnprst", k=chance.randint(2, 8))) for _ in range(50_000)]
    return (" ".join(chance.choices(words, k=chance.randint(5, 25))).capitalize() + "." for _ in range(count))


def write(path: Path, count: int) -> None:
    from riffle.integration.formats import Unit, write_units

    write_units(path, map(Unit, sentences(count)), "en", "de")


def measure(home: Path, *arguments: object) -> tuple[float, int]:
    """Seconds, and peak memory in MB."""
    started, environment = perf_counter(), os.environ | {"RIFFLE_HOME": str(home)}
    process = subprocess.Popen([*RIFFLE, *map(str, arguments)], env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"riffle {arguments[0]} failed")
    return perf_counter() - started, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) // 10**6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--formats", nargs="+")
    parser.add_argument("--readers", type=int, metavar="SENTENCES")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    if arguments.readers:
        known = readers.in_a_process(readers.formats)
        for suffix in arguments.formats or known:
            record("readers", readers.growth(arguments.work, suffix, known[suffix], arguments.readers, sentences))
        return
    help_seconds = statistics.median(measure(arguments.work, "--help")[0] for _ in range(9))
    record("importing", {"command": "--help", "seconds": round(help_seconds, 2)})
    for suffix in arguments.formats or ["txt"]:
        for count in (100_000, 1_000_000):
            home, path = arguments.work / f"{suffix}-{count}", arguments.work / f"{count}.{suffix}"
            if not path.exists():
                readers.in_a_process(write, path, count)
            shutil.rmtree(home, ignore_errors=True)
            measure(home, *CREATE)
            seconds, peak = measure(home, "add", "big", path)
            record("importing", {"format": suffix, "units": count, "seconds": round(seconds, 1), "peak_mb": peak})


if __name__ == "__main__":
    main()
