"""A real Label Studio, behind a proxy that misbehaves and with people who do."""

import json
import random
import threading
import time
from dataclasses import asdict

import httpx
import pytest

from riffle.integration.studio import connection
from riffle.integration.studio.polling import Cursor
from riffle.integration.studio.records import WEBHOOK_SECRET_HEADER
from riffle.server.actions import projects
from riffle.server.loop.channels import studio as studio_channel
from tests.support import browser as translator
from tests.support.commands import eventually
from tests.support.projects import german
from tests.support.witness import Witness

pytestmark = pytest.mark.studio
JSON = {"Content-Type": "application/json"}


@pytest.fixture
def proxy(serve, forward):
    """A proxy whose `fault(request)` gives a reply of its own, or None to pass the request on."""

    class Proxy:
        fault, requests = staticmethod(lambda request: None), []
        url = serve(lambda request: Proxy.requests.append(request.path) or Proxy.fault(request) or forward(request))

    return Proxy


@pytest.mark.parametrize("seed", range(2))
def test_timeouts_refusals_and_lost_replies_at_random(live, proxy, forward, monkeypatch, seed):
    monkeypatch.setattr(connection, "TIMEOUT", httpx.Timeout(1.5))
    chance, dealt = random.Random(seed), []

    def fault(request):
        if chance.random() > (0.5 if request.command != "GET" else 0.06):
            return None
        dealt.append(kind := ["lost reply", 429, 500, "timeout", 502, 503, "lost reply", "hang up"][len(dealt) % 8])
        if kind in ("lost reply", "timeout", "hang up"):
            forward(request)
            time.sleep(1.6 * (kind == "timeout"))
        if kind == "hang up":
            request.connection.shutdown(2)
        return kind if isinstance(kind, int) else 504, {}, b""

    proxy.fault = fault
    run = live(proxy.url, reserve_share=0.5).finish_rounds(2)
    while len(dealt) < 8:
        run.finish_rounds(run.shop.status.round)
    proxy.fault = lambda request: None
    run.tick().tick().check_at_rest()


@pytest.mark.parametrize("lands", ["at once", "after its repeat", "after the answers"])
def test_an_import_whose_reply_is_lost(live, proxy, forward, lands):
    held = []

    def lose_the_first(request):
        if "/import" in request.path and not held:
            held.append(request)
            return (lands == "at once" and forward(request) and None) or (504, {}, b"")

    proxy.fault = lose_the_first
    run = live(proxy.url).tick().tick()
    if lands == "after the answers":
        run.translate()
    if lands != "at once":
        forward(held[0])
    run.tick().finish_rounds(1).check_at_rest()
    assert len(run.submitted) == 4


def test_answers_are_read_after_label_studios_clock_was_set_back(live):
    run, ahead = live().tick().tick(), "2999-01-01T00:00:00.000000Z"
    run.shop.db.run("UPDATE studio_links SET cursor = :at", at=json.dumps(asdict(Cursor(ahead, ahead, 0, ahead))))
    run.translate(1)
    run.poll()
    assert not run.has_everything()
    assert run.tick().has_everything()


def test_it_waits_longer_after_each_failure_and_as_long_as_it_is_asked_to(live, proxy, monkeypatch):
    now, run = [0.0], live(proxy.url).tick()
    monkeypatch.setattr(studio_channel, "FIRST_PAUSE_SECONDS", 1)
    monkeypatch.setattr(studio_channel, "time", type("Clock", (), {"monotonic": lambda: now[0]}))
    tried = []
    proxy.fault = lambda request: tried.append(now[0]) or (429, {"Retry-After": "50"} if len(tried) == 5 else {}, b"")
    for now[0] in range(70):
        run.poll()
    assert tried == [0, 1, 3, 7, 15, 65]
    assert "HTTP 429" in run.shop.project.studio_problem


def test_an_outage_after_a_promotion_does_not_run_the_model_at_every_tick(live, proxy, monkeypatch):
    run, jobs = live(proxy.url, reserve_share=0.5).tick(), []
    run.translate()

    def go_down():
        run.poll()  # the reserve is out, with the old champion's drafts
        proxy.fault = lambda request: (503, {}, b"")

    run.shop.runner.during_training = go_down
    run.tick()
    monkeypatch.setattr(run.shop.runner, "run", lambda job, *_, **__: jobs.append(job))
    assert (run.tick().tick().shop.status.round, jobs) == (2, [])


def test_an_expired_token_is_named_and_nothing_is_lost_while_it_is_replaced(live, proxy):
    run = live(proxy.url).tick()
    proxy.fault = lambda request: (401, JSON, b'{"detail": "Token is expired"}')
    run.translate()
    assert "LABEL_STUDIO_API_KEY" in run.tick().shop.project.studio_problem
    proxy.fault = lambda request: None
    run.finish_rounds(1).check_at_rest()
    assert run.shop.project.studio_problem == ""


def test_a_deleted_task_is_set_aside_and_its_reused_id_misleads_nothing(live, api, pytestconfig):
    run = live().tick()
    last = run.waiting()[-1]
    api("DELETE", f"tasks/{last['id']}/")
    # On SQLite it takes the deleted task's id. Its uid has Riffle's shape, but not its signature.
    stranger = {"data": last["data"] | {"uid": "t" + "0" * 18, "src_text": "save the file"}}
    [stranger_id] = api("POST", f"projects/{run.studio_project}/import?return_task_ids=true", [stranger])["task_ids"]
    assert stranger_id == last["id"] or pytestconfig.getoption("postgres")
    api.answer(stranger_id, "not ordered")
    run.finish_rounds(1).check_at_rest()
    assert run.shop.db.value("SELECT state FROM tasks WHERE uid = :uid", uid=last["data"]["uid"]) == "skipped"
    assert run.shop.status.spending.paid_words == 9


def test_a_deleted_project_is_made_again_with_the_tasks_that_were_open(live, api):
    run = live().tick()
    run.translate(limit=2)
    still_open, deleted = {task["data"]["uid"] for task in run.tick().waiting()}, run.studio_project
    api("DELETE", f"projects/{deleted}/")
    assert {task["data"]["uid"] for task in run.tick().waiting()} == still_open and run.studio_project != deleted
    run.finish_rounds(1).check_at_rest()
    assert len(run.shop.labeled()) == 4


def test_an_edit_during_training_is_learned_in_the_next_round(live):
    run = live(hold_suspects=False).tick()
    first = run.translate()[0]["data"]

    def edit():
        run.shop.runner.during_training = lambda: None
        run.edit(first["uid"], "die Datei")
        run.poll()

    run.shop.runner.during_training = edit
    run.finish_rounds(2).check_at_rest()
    before, after = (dict(request.new)[first["src_text"]] for request in run.shop.runner.trainings)
    assert (before, after) == (german(first["src_text"]), "die Datei")
    assert run.shop.status.spending.paid_words == 24


def test_an_abandoned_tab_holds_up_no_round_and_its_late_answer_counts(live, studio, page):
    run = live(ready_share=0.75, ready_wait_hours=0).tick()
    translator.log_in(page, studio, "away@example.org")
    translator.start_labeling(page, studio, run.studio_project)
    source = translator.shown_source(page)
    [left] = [task["data"]["uid"] for task in run.waiting() if task["data"]["src_text"] == source]
    run.translate(but=left)
    assert run.tick().shop.status.round == 2
    translator.submit(page, german(source))
    run.submitted.append((left, german(source)))
    run.tick().check_at_rest()


def test_lost_repeated_and_reordered_webhooks(office, serve_riffle, serve, studio, api):
    shop, heard, lock = office(round_sentences=4).stock(), [], threading.Lock()
    projects.start(shop.db, shop.project)

    def relay(request):
        """Of every three, one is lost, and the other two are sent twice with the later one first."""
        with lock:
            heard.append(request)
            for late in (heard[-1], heard[-2]) * 2 if len(heard) % 3 == 0 else ():
                headers = {WEBHOOK_SECRET_HEADER: late.headers[WEBHOOK_SECRET_HEADER]}
                httpx.post(server.url + late.path, headers=headers, content=late.body, trust_env=False)
        return 204, {}, b""

    own = {"LABEL_STUDIO_URL": studio.url, "LABEL_STUDIO_API_KEY": studio.api_key, "RIFFLE_URL": serve(relay)}
    server, witness = serve_riffle(RIFFLE_POLL_SECONDS="3", **own), Witness(shop.workspace, api)
    for number in (1, 2):
        server.await_round(number)
        witness.translate()
    server.await_round(3)
    eventually(lambda: shop.project.reason)
    witness.check_at_rest()
    assert len(heard) == len(witness.submitted) == 8


def test_a_poll_costs_the_same_in_a_project_with_a_long_history(live, proxy, monkeypatch):
    def cost():
        steps = []
        run.translate(limit=1)
        run.shop.db.conn.set_progress_handler(lambda: steps.append(1), 100)
        proxy.requests.clear()
        run.poll()
        run.shop.db.conn.set_progress_handler(None, 0)
        return len(proxy.requests), len(steps)

    run = live(proxy.url).tick()
    monkeypatch.setattr(studio_channel, "AUDIT_SECONDS", 10**6)
    cost()
    small = cost()
    run.shop.add("pool", [f"sentence {number}" for number in range(5000)], name="more.jsonl")
    run.shop.db.run(
        """INSERT INTO tasks (uid, project_id, batch_id, segment_id, kind, role, state, words, paid, created_at)
        SELECT 'old' || id, 1, 1, id, 'translate', 'labeled', 'answered', 2, 1, ''
        FROM segments WHERE text LIKE 'sent%'"""
    )
    large = cost()
    assert large[0] == small[0] == 1 and large[1] <= 1.2 * small[1]
