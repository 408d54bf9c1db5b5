"""The quality of the delivered files for a fifth of their words, against a tuned baseline. saving.md has the method.

    python -m benchmarks.delivered CORPORA --work /tmp/delivered

It makes the runs that benchmarks/results/delivered_*.jsonl lack, so delete those rows that you want measured again.
Then it writes the table into that page.
"""

import argparse
from itertools import product
from pathlib import Path

from benchmarks.delivered import baseline, defaults, tables
from benchmarks.delivered.documents import MULTIPLES, NAMES, SEEDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="the folder that holds tracks/ and ntrex/")
    parser.add_argument("--work", type=Path, required=True, help="a folder for the projects' workspaces")
    arguments = parser.parse_args()
    for seed, name in product(SEEDS, NAMES):
        defaults.measure(arguments.corpora, name, seed, arguments.work)
        for multiple in MULTIPLES:
            baseline.measure(arguments.corpora, name, multiple, seed)
    tables.write()


if __name__ == "__main__":
    main()
