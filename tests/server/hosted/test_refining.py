"""`refine_model` corrects the champion's drafts only while that wins on dev."""

import pytest

from riffle.server.actions.translating import translate
from riffle.server.jobs.decoding import Translate
from riffle.server.store import machine_texts
from riffle.training.errors import ModelError
from riffle.training.prompting.chat import Prompt
from riffle.training.prompting.local import LocalModel
from tests.support.hosted import add_lines, delivered, examples, expert, failure, line
from tests.support.projects import DEV, POOL, SPARE, TEST, Office, german
from tests.support.tiny_causal import SMOLLM
from tests.support.tiny_models import lively_model


@pytest.fixture(scope="module")
def lively(tmp_path_factory):
    return lively_model("t5", tmp_path_factory.mktemp("lively"))


@pytest.fixture
def shop(tmp_path, lively, hosted_api):
    hosted_api.reply = expert
    shop = Office(tmp_path, lively, {"refine_model": "openai:big"})
    add_lines(shop, POOL[:5])
    shop.add("dev", DEV)
    shop.add("test", TEST)
    shop.add("labeled", POOL[5:15])
    return shop


def texts(shop, sources):
    return [each.text for each in translate(shop.loop, shop.project, sources)]


def test_a_refiner_that_wins_corrects_every_draft_with_examples(shop, hosted_api):
    assert "off until" in shop.status.refining and shop.status.hosting.models == ["big"]
    for _ in range(2):
        assert delivered(shop)[0] == list(map(german, POOL[:5]))
    assert "100.0 refined by openai:big. So refining is on." in shop.status.refining
    assert len(hosted_api.requests) == len(DEV) + 5
    assert any(line(request, "Draft") for request in hosted_api.requests) and all(map(examples, hosted_api.requests))
    assert not {*DEV, *TEST} & {source for request in hosted_api.requests for source, _ in examples(request)}
    assert not machine_texts.is_edited(shop.db, shop.project.id, POOL[0], german(POOL[0]))
    assert sum(isinstance(job, Translate) for job in shop.runner.jobs) == 2


def test_it_goes_off_when_it_no_longer_wins(shop, hosted_api):
    assert texts(shop, SPARE[:1]) == [german(SPARE[0])]
    hosted_api.reply = lambda request: line(request, "Draft") or ""
    shop.set(instructions="Change nothing.")
    texts(shop, SPARE[:1])
    hosted_api.requests.clear()
    assert texts(shop, SPARE[1:2]) != [german(SPARE[1])]
    assert hosted_api.requests == [] and "refining is off" in shop.status.refining


def test_a_prompt_has_as_many_examples_as_the_setting_asks(shop, hosted_api):
    shop.add("labeled", SPARE[10:70], "more.jsonl")
    shop.set(prompt_examples=20)
    texts(shop, SPARE[:1])
    assert {len(examples(request)) for request in hosted_api.requests} == {20}


def test_a_new_dev_set_is_a_new_trial(shop, hosted_api):
    texts(shop, SPARE[:1])
    shop.add("dev", SPARE[5:8], "more.jsonl")
    texts(shop, SPARE[:1])
    assert f"On {len(DEV) + 3} held-out pairs" in shop.status.refining


@pytest.mark.parametrize("bad", ["I can't help with that.", "", "открой этот файл", failure(503)])
def test_a_bad_correction_or_a_server_that_is_down_leaves_the_draft(shop, hosted_api, bad):
    texts(shop, SPARE[:1])
    hosted_api.reply = bad
    made = texts(shop, SPARE[:2])
    shop.set(refine_model="")
    assert made == [german(SPARE[0]), *texts(shop, SPARE[1:2])]
    assert any("Refining stopped" in event for event in shop.events("notice")) == (not isinstance(bad, str))


def test_a_trial_that_failed_is_tried_again(shop, hosted_api):
    shop.set(budget_tokens=10)
    assert texts(shop, SPARE[:1]) != [german(SPARE[0])] and hosted_api.requests == []
    shop.set(budget_tokens="")
    assert texts(shop, SPARE[:1]) == [german(SPARE[0])]


def test_an_empty_draft_is_translated_anew(office, hosted_api):
    hosted_api.reply = expert
    assert texts(office(refine_model="openai:big").stock(), SPARE[:1]) == [german(SPARE[0])]
    assert not any(line(request, "Draft") for request in hosted_api.requests)


def test_a_local_refiner_is_tried_on_dev_and_sends_nothing(tmp_path, lively, tiny_llama, hosted_api):
    shop = Office(tmp_path, lively, {"refine_model": str(tiny_llama)}).stock()
    texts(shop, SPARE[:1])
    assert f"On {len(DEV)} held-out pairs" in shop.status.refining
    assert shop.db.column("SELECT count(*) FROM replies")[0] >= len(DEV)
    assert (hosted_api.requests, shop.status.hosting) == ([], None)


@pytest.mark.t5
def test_a_real_local_model_replies_to_a_prompt():
    reply = LocalModel(SMOLLM, "cpu").reply(Prompt((("user", "What is the capital of France?"),), 7))
    assert "Paris" in reply.text and reply.ending == "cut off"


def test_only_a_language_model_can_refine(shop, tiny_t5):
    with pytest.raises(ModelError, match="cannot refine"):
        shop.set(refine_model=str(tiny_t5))
