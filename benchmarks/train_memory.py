"""Peak memory, and disk after the round, with 3 shuffles and with 20. Each round runs in a process of its own.

python -m benchmarks.train_memory CORPORA/tracks/ui-de --rows 8
"""

import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.recording import record
from benchmarks.train_tracks import Track, read_track, track_arguments
from riffle.training.trainer import train


def measure(track: Track, shuffles: int) -> dict[str, int]:
    with tempfile.TemporaryDirectory() as folder:
        tempfile.tempdir = folder  # So that anything left in a temporary file is counted.
        request = track.request(Path(folder) / "out", shuffles=shuffles, learning_rate=5e-4, epochs=1, racing=False)
        result = train(request.model_copy(update={"dev": track.dev[:4], "always_promote": True}), ["cpu"])
        disk = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {"candidates": len(result.candidates), "peak_mb": peak // 10**6, "disk_mb": disk // 10**6}


def main() -> None:
    track = read_track(track_arguments(__doc__).parse_args())
    for shuffles in 3, 20:
        with ProcessPoolExecutor(1, get_context("spawn")) as child:
            row = child.submit(measure, track, shuffles).result()
        record("train_memory", {"track": track.name, "pairs": len(track.train), "shuffles": shuffles} | row)


if __name__ == "__main__":
    main()
