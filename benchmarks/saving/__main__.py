"""The model that Riffle's defaults make of 1,200 words, against a tuned plain fine-tune. saving.md has the method.

    python -m benchmarks.saving CORPORA/tracks --work /tmp/saving

It makes the runs that benchmarks/results/saving_*.jsonl lack, so delete those rows that you want measured again.
Then it writes the table into that page.
"""

import argparse
from pathlib import Path

from benchmarks.saving import baseline, defaults, tables
from benchmarks.saving.design import SCHEDULES, SEEDS, WORDS


def measure(track: Path, work: Path) -> None:
    for schedule in SCHEDULES[track.name]:
        baseline.tune(track, schedule)
    for seed in SEEDS:
        baseline.measure(track, WORDS, seed)
        baseline.measure(track, 2 * WORDS, seed)
        defaults.measure(track, seed, work)
    baseline.measure(track, 4 * WORDS, seed=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tracks", type=Path, help="the folder that holds ui-de and everyday-af")
    parser.add_argument("--work", type=Path, required=True, help="a folder for the projects' workspaces")
    arguments = parser.parse_args()
    for name in SCHEDULES:
        measure(arguments.tracks / name, arguments.work)
    tables.write()


if __name__ == "__main__":
    main()
