"""Run the state machine of batches and pay for many steps, and kill some of its actions half-way.

python -m benchmarks.pay --steps 100000

Each seed is one Hypothesis run. A run that is stopped goes on from the last finished seed.
"""

import argparse
import json
import os
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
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


def run_seed(number: int, kill_share: int) -> Counter[str]:
    seen, started = Counter({"seeds": 1}), sum(os.times()[:4])
    with tempfile.TemporaryDirectory() as folder:
        run_state_machine_as_test(seed(number)(partial(PayMachine, folder, seen, kill_share)), settings=ONE_SEED)
    seen["cpu_seconds"] = round(sum(os.times()[:4]) - started)
    return seen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0, help="The first seed.")
    parser.add_argument("--kill-share", type=int, default=10, help="The percentage of a lead's actions to kill.")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--progress", type=Path, default=Path(tempfile.gettempdir(), "riffle-pay-benchmark.json"))
    given = parser.parse_args()
    seen = Counter(json.loads(given.progress.read_text()) if given.progress.exists() else {})
    with ProcessPoolExecutor(given.workers) as workers:
        while seen["steps"] < given.steps:
            first = given.seed + seen["seeds"]
            print(f"seed {first}, {seen['steps']:,} steps", flush=True)
            for each in workers.map(
                partial(run_seed, kill_share=given.kill_share), range(first, first + given.workers)
            ):
                seen.update(each)
                given.progress.write_text(json.dumps(seen))
    totals = {name: seen.pop(name) for name in ("steps", "kills", "seeds", "cpu_seconds")}
    record("pay", {"seed": given.seed, **totals, "happened": dict(sorted(seen.items()))})
    given.progress.unlink()


if __name__ == "__main__":
    main()
