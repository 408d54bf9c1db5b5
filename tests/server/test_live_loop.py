"""The server as a process, a real Label Studio, and a translator in Chromium."""

from pathlib import Path

import pytest

from tests.support import browser as translator
from tests.support.commands import eventually
from tests.support.projects import DEV, POOL, QUICK, as_flags, german, write_corpus

pytestmark = pytest.mark.studio


@pytest.fixture
def start(riffle, serve_riffle, studio, tiny_m2m100):
    """Starts a server, each time on the same project."""
    # Whether a tiny model wins on dev depends on the CPU's rounding.
    settings = as_flags(QUICK | {"round_sentences": 4, "epochs": 30, "strategy": "token-entropy", "always_promote": 1})
    riffle("project", "create", "shop", "--source-lang", "en", "--target-lang", "de", "--model", tiny_m2m100, *settings)
    riffle("add", "shop", write_corpus(Path("pool.jsonl"), POOL, translated=False))
    riffle("add", "shop", write_corpus(Path("dev.jsonl"), DEV), "--as", "dev")
    riffle("project", "start", "shop")
    own = {"LABEL_STUDIO_URL": studio.url, "LABEL_STUDIO_API_KEY": studio.api_key}
    return lambda **environment: serve_riffle(**own | environment)


def test_a_translator_edits_skips_and_flags_in_two_rounds_that_nobody_drives(start, studio, page):
    server, typed = start(RIFFLE_POLL_SECONDS="3600"), {}  # so only the webhook can bring a poll
    translator.log_in(page, studio, "ana@example.org")
    for number in (1, 2):
        status = server.await_round(number)
        drafts = {task["source"]: task["draft"] for task in server.get(f"/tasks?round={number}")["items"]}
        translator.start_labeling(page, studio, status["studio_projects"]["translate"])
        for action in ("edit", "skip", "flag", "edit"):
            source = translator.shown_source(page)
            assert translator.shown_draft(page) == drafts.pop(source)
            if action == "edit":
                typed[source] = f"{german(source)}!"
                translator.submit(page, typed[source])
            else:
                (translator.skip if action == "skip" else translator.flag_bad_source)(page)

    status = server.await_round(3)
    assert all(task["draft"] for task in server.get("/tasks?round=2")["items"])
    stored = server.get("/translations?translator=ana@example.org")["items"]
    assert {one["source"]: one["target"] for one in stored} == typed
    assert [training["pairs"] for training in server.get("/trainings")["items"]] == [2, 2]
    assert (status["champion"]["id"], status["spending"]["paid_words"]) == (3, 12)


def test_a_project_says_that_label_studio_is_down_and_goes_on_when_it_is_back(start, riffle, serve, forward):
    down = []
    url = serve(lambda request: (503, {}, b"") if down else forward(request))
    riffle("project", "pause", "shop")
    start(LABEL_STUDIO_URL=url).stop()
    down.append(True)
    riffle("project", "resume", "shop")
    server = start(LABEL_STUDIO_URL=url)
    eventually(lambda: server.get()["activity"].startswith("Waiting for Label Studio"))
    down.clear()
    assert server.await_round(1)["batch_tasks"] == 4
