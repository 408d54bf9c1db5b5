"""Kill a real server or its job at seeded moments of its rounds, and check the invariants after each restart.

python -m benchmarks.kills --kills 200 --seed 0
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.recording import record
from riffle.integration.studio.local import LocalStudio
from tests.support import kills
from tests.support.studio import Api
from tests.support.tiny_models import tiny_model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    plans = kills.plans(arguments.kills, arguments.seed)
    with tempfile.TemporaryDirectory() as name, LocalStudio(Path(name, "studio")) as studio:
        model = tiny_model("t5", Path(name, "model"))
        done = kills.survive(plans, Path(name), model, studio, Api(studio), lambda plan: print(plan, flush=True))
    spread = {f"by_{name}": Counter(plan[name] for plan in plans) for name in ("victim", "step")}
    record("kills", {"kills": len(plans), "seed": arguments.seed} | done | spread)


if __name__ == "__main__":
    main()
