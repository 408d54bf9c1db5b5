"""The paid words that Riffle's defaults save against a tuned plain fine-tune. docs/saving.md has the method.

    python -m benchmarks.saving CORPORA/tracks --work /tmp/saving

It makes the runs that benchmarks/results/saving_*.jsonl lack, so delete those rows that you want measured again.
Then it writes the tables into that page, and draws the curves.
"""

import argparse
from pathlib import Path

from benchmarks.saving import baseline, defaults, plot, tables
from benchmarks.saving.design import ABLATED, LARGE_WORDS, SCHEDULES, SEEDS, WORDS


def measure(track: Path, work: Path) -> None:
    for schedule in SCHEDULES[track.name]:
        baseline.tune(track, schedule)
    for seed in SEEDS:
        baseline.measure(track, WORDS, seed)
        baseline.measure(track, 2 * WORDS, seed)
        defaults.simulated(track, WORDS, seed, work)
    baseline.measure(track, 4 * WORDS, seed=0)
    if track.name == ABLATED:
        for seed in SEEDS:
            defaults.picked_and_plainly_trained(track, WORDS, seed)
            defaults.simulated(track, WORDS, seed, work, picks="random")
        baseline.measure(track, 2 * LARGE_WORDS, seed=0)
        defaults.simulated(track, LARGE_WORDS, 0, work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tracks", type=Path, help="the folder that holds ui-de, medical-fr and everyday-af")
    parser.add_argument("--work", type=Path, required=True, help="a folder for unfinished simulations")
    arguments = parser.parse_args()
    for name in SCHEDULES:
        measure(arguments.tracks / name, arguments.work)
    tables.write(arguments.tracks)
    plot.draw()


if __name__ == "__main__":
    main()
