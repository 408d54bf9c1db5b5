import json

from riffle.server.environment import Environment
from riffle.server.errors import JobFailed
from riffle.server.loop.notifying import post_events
from riffle.server.loop.scheduler import MOST_FAILURES, Scheduler


def test_events_are_posted_once_in_order_and_again_after_a_refusal(office, serve):
    posted, statuses = [], [503]

    def respond(request):
        status = statuses.pop() if statuses else 200
        posted.extend([json.loads(request.body)] if status == 200 else [])
        return status, {}, b""

    shop = office(notify_url=serve(respond), stall_hours=1e-9, budget_words=18).stock().start().run().finish_round()
    for _ in range(3):
        post_events(shop.db, shop.project, None)
    expected = ["budget_low", "batch_ready", "round_stalled", "new_champion", "finished"]
    assert [event["kind"] for event in posted if event["project"] == "shop"] == expected


def test_a_job_that_keeps_failing_is_reported_and_a_resume_tries_again(office):
    shop = office().stock().start()
    for task in shop.open():
        shop.answer(task)

    def crash():
        raise JobFailed("The job crashed.")

    shop.runner.during_training, scheduler = crash, Scheduler(shop.loop, Environment())
    for _ in range(MOST_FAILURES):
        shop.db.change("projects", shop.project.id, retry_at=None)
        scheduler._step(shop.project)
    assert (shop.status.state, len(shop.events("step_failed"))) == ("failed", MOST_FAILURES)
    assert shop.status.activity.startswith("The job crashed.")
    shop.runner.during_training = lambda: None
    assert shop.start().status.round == 2


def test_a_failure_is_forgotten_once_the_step_gets_as_far_as_waiting(office):
    shop = office().stock().start()
    shop.db.change("projects", shop.project.id, failures=MOST_FAILURES - 1)
    Scheduler(shop.loop, Environment())._step(shop.project)
    assert shop.project.failures == 0
