"""The full run of kills is `python -m benchmarks.kills`."""

from collections import Counter

import pytest

from tests.support import kills
from tests.support.killable import watch

pytestmark = pytest.mark.studio


class Crash(BaseException):
    pass


@pytest.mark.parametrize("moment", ["before a commit", "after a commit", "after a request"])
def test_a_crash_at_every_commit_and_request_of_two_rounds(live, monkeypatch, moment):
    """Each life is allowed one moment more than the last, until the round moves on. So no moment is passed over."""
    run, crashes, left = live(reserve_share=0.5, budget_words=100), Counter(), [None]

    def reached(now):
        if now == moment and left[0] is not None:
            left[0] -= 1
            if left[0] < 0:
                left[0] = None  # what unwinding does after this, a real crash would not
                raise Crash

    def place():
        return run.shop.db.value("SELECT number || step FROM rounds ORDER BY id DESC") or "0"

    watch(monkeypatch.setattr, reached)
    while not place().startswith("3"):
        left[0] = crashes[before := place()]
        assert left[0] < 60, f"stuck in {before}"
        try:
            run.tick()
        except Crash:
            run.restart()
        crashes[before], left[0] = crashes[before] + 1, None
        run.check()
        run.translate(limit=3)
    run.tick().tick().check_at_rest()
    assert crashes.total() > 20 and len(run.submitted) >= 8


def test_a_few_real_kills(tmp_path, tiny_t5, studio, api):
    plans = [
        {"victim": "job", "step": "selecting", "moment": "during a job", "nth": 2},
        {"victim": "server", "step": "publishing", "moment": "after a request", "nth": 6},
        {"victim": "server", "step": "translating", "moment": "before a commit", "nth": 3},
        {"victim": "server", "step": "training", "moment": "during a job", "nth": 6},
        *kills.plans(2, seed=0),
    ]
    assert kills.survive(plans, tmp_path, tiny_t5, studio, api)["translations"] >= 10
