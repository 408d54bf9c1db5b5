"""The baseline of benchmarks.codes, which runs this with the Python of a checkout of commit 769c956.

It reads a JSON list of sources, and writes what that release makes of them, before and after its repair.
"""

import json
import sys
from pathlib import Path

from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.translate import translate
from riffle.training.models.translator import load
from riffle.training.trainer import train

from .train_tracks import MODEL, Track, read_track, track_arguments

SCHEDULE = {"shuffles": 1, "learning_rate": 5e-4, "epochs": 8}


def tuned(track: Track, folder: Path, seed: int | None) -> Path | str:
    """Where the seed's model is, trained first if need be. Without a seed, the untrained model."""
    if seed is None:
        return MODEL
    if not folder.exists():
        train(track.request(folder, seed, **SCHEDULE), ["cpu"])
    return folder


def main() -> None:
    from riffle.server.quality.repair import repair_placeholders

    parser = track_arguments(__doc__)
    parser.add_argument("--model", type=Path, required=True)
    parser.add_argument("--seed", type=int)
    arguments = parser.parse_args()
    track, sources = read_track(arguments), json.load(sys.stdin)
    outputs = translate(load(track.spec(tuned(track, arguments.model, arguments.seed))), sources, DecodeSettings())
    json.dump({"raw": outputs, "repaired": list(map(repair_placeholders, sources, outputs))}, sys.stdout)


if __name__ == "__main__":
    main()
