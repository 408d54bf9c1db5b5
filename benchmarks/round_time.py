"""The minutes that Riffle works on a default round of 600 words: picking, drafting, training and scoring.

    python -m benchmarks.round_time CORPORA/tracks/ui-de

Run it on a quiet machine. The second round also replays the first's pairs. The budget is for three, so that neither is
a project's last.
"""

import argparse
import tempfile
from itertools import islice
from pathlib import Path

import torch

from benchmarks.recording import record
from benchmarks.saving.plain import language_of, read_part
from benchmarks.spending import Spending

WORDS, ROUNDS = 600, 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("track", type=Path)
    track = parser.parse_args().track
    settings = {"round_words": WORDS, "budget_words": (ROUNDS + 1) * WORDS, "goal": "model"}
    with tempfile.TemporaryDirectory() as folder:
        spending = Spending(Path(folder), read_part(track, "pool"), language_of(track), settings)
        seconds = [cost.seconds for cost in islice(spending.rounds(), 1, ROUNDS + 1)]
    record("round_time", {"track": track.name, "words": WORDS, "threads": torch.get_num_threads(), "seconds": seconds})


if __name__ == "__main__":
    main()
