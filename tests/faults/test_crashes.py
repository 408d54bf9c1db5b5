"""The full run of kills is `python -m benchmarks.kills`."""

from collections import Counter

import pytest

from riffle.server.loop.channels import studio as studio_channel
from riffle.server.store import rounds
from tests.support import kills
from tests.support.killable import watch

pytestmark = pytest.mark.studio


class Crash(BaseException):
    pass


@pytest.mark.parametrize("moment", ["before a commit", "after a request"])
def test_a_crash_at_every_commit_and_request_of_a_round(live, monkeypatch, moment):
    """Round n crashes at its nth such moment, until a round has fewer than that.

    Rounds differ in length, so that could pass over the last commit. The first round to reach it crashes there too.
    """
    run, seen, crashed_in = live(pool=kills.sentences(400), round_sentences=2, reserve_share=0.5), Counter(), []
    at_the_end = []
    monkeypatch.setattr(studio_channel, "AUDIT_SECONDS", 60)

    def latest():
        return rounds.latest(run.shop.db, 1)

    def reached(now):
        if now == moment and (round := latest()):
            seen[round.number] += 1
            if seen[round.number] == round.number:
                crashed_in.append(round.step)
                raise Crash
            if round.step == "done" and not at_the_end:
                at_the_end.append(round.step)
                raise Crash

    watch(monkeypatch.setattr, reached)
    for _ in range(400):
        try:
            run.tick()
        except Crash:
            run.restart()
            run.check()
        if latest().number > len(crashed_in) + 1:
            break
        run.translate()
    assert latest().number > len(crashed_in) + 1, "a round is stuck"
    monkeypatch.undo()
    run.restart()
    run.tick().tick().check_at_rest()
    assert {*crashed_in, *at_the_end} >= {"publishing", "translating"} | (
        {"selecting", "training", "done"} if "commit" in moment else set()
    )


def test_a_few_real_kills(tmp_path, tiny_t5, studio, api):
    plans = [
        {"victim": "job", "step": "selecting", "moment": "during a job", "nth": 2},
        {"victim": "server", "step": "publishing", "moment": "after a request", "nth": 6},
        {"victim": "server", "step": "translating", "moment": "before a commit", "nth": 3},
        {"victim": "server", "step": "training", "moment": "during a job", "nth": 6},
    ]
    assert kills.survive(plans, tmp_path, tiny_t5, studio, api)["translations"] >= 10
