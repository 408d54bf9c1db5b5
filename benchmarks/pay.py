"""Run the state machine of batches and pay for many steps, and kill some of its actions half-way.

python -m benchmarks.pay --steps 100000

Each seed is one Hypothesis run. A run that is stopped goes on from the last finished seed.
"""

import argparse
import json
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from benchmarks.recording import record
from tests.support.pay_machine import PayMachine

ONE_SEED = settings(
    max_examples=10,
    stateful_step_count=150,
    phases=[Phase.generate],
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0, help="The first seed.")
    parser.add_argument("--kill-share", type=int, default=10, help="The percentage of a lead's actions to kill.")
    parser.add_argument("--progress", type=Path, default=Path(tempfile.gettempdir(), "riffle-pay-benchmark.json"))
    given = parser.parse_args()
    seen = Counter(json.loads(given.progress.read_text()) if given.progress.exists() else {})
    while seen["steps"] < given.steps:
        started = time.process_time()
        with tempfile.TemporaryDirectory() as folder:
            machine = partial(PayMachine, folder, seen, given.kill_share)
            print(f"seed {given.seed + seen['seeds']}, {seen['steps']:,} steps", flush=True)
            run_state_machine_as_test(seed(given.seed + seen["seeds"])(machine), settings=ONE_SEED)
        seen.update({"seeds": 1, "cpu_seconds": round(time.process_time() - started)})
        given.progress.write_text(json.dumps(seen))
    totals = {name: seen.pop(name) for name in ("steps", "kills", "seeds", "cpu_seconds")}
    record("pay", {"seed": given.seed, **totals, "happened": dict(sorted(seen.items()))})
    given.progress.unlink()


if __name__ == "__main__":
    main()
