"""Coverage-guided fuzzing of the parsers that Riffle has written itself. It needs the package atheris.

    python -m benchmarks.fuzzing --work FOLDER

The parser with the least CPU time in results/fuzzing.jsonl takes the next turn, until those times add up to
`--seconds`, so a run that was stopped goes on where it was. FOLDER keeps the inputs that reached new code, and any
that crashed or hung. A parser that fails gets no further turn in this run, and only its turns since then count.
"""

import argparse
import os
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

from benchmarks.fuzzing.files import SUFFIXES
from benchmarks.fuzzing.texts import PARSERS
from benchmarks.recording import recorded


def clean_seconds(parser: str) -> float:
    """Its CPU time since its last failure."""
    turns = takewhile(lambda row: not row["failure"], reversed(recorded("fuzzing", parser=parser)))
    return sum(row["cpu_seconds"] for row in turns)


def main() -> None:
    every = [*PARSERS, *SUFFIXES]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--seconds", type=float, default=3600, help="of CPU time, over all parsers and all runs")
    parser.add_argument("--turn", type=float, default=60, help="the CPU seconds of one turn")
    parser.add_argument("--parsers", nargs="+", choices=every, default=every)
    arguments, failed = parser.parse_args(), []
    os.nice(19)
    while (left := [each for each in arguments.parsers if each not in failed]) and (
        sum(map(clean_seconds, every)) < arguments.seconds
    ):
        name = min(left, key=clean_seconds)
        turn = [sys.executable, "-m", "benchmarks.fuzzing.turn", arguments.work, name, str(arguments.turn)]
        if (done := subprocess.run(turn, capture_output=True, text=True, errors="replace")).returncode:
            failed.append(name)
            print(f"{name} failed:\n{done.stdout[-4000:]}{done.stderr[-500:]}", flush=True)
    for name in every:
        print(f"{name}: {clean_seconds(name):.0f} s")
    if failed:
        raise SystemExit(f"These failed, and their inputs are in {arguments.work}: {', '.join(failed)}")


if __name__ == "__main__":
    main()
