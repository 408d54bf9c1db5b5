"""Whatever a lead, translators and the clock do, in whatever order, everyone is paid by the rules."""

import os
from collections import Counter

from hypothesis import HealthCheck, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.support.pay_machine import PayMachine


def test_the_books_agree_after_every_step(tmp_path):
    seeded = {"derandomize": True, "database": None, "deadline": None, "suppress_health_check": list(HealthCheck)}
    how = settings(max_examples=int(os.environ.get("RIFFLE_TEST_EXAMPLES", 15)), stateful_step_count=80, **seeded)
    seen = Counter()
    run_state_machine_as_test(lambda: PayMachine(tmp_path, seen, kill_share=5), settings=how)
    assert all(seen[each] for each in ("export", "returning.import_batch", "dry runs", "kills")), seen
