"""A project's life on a hosted model."""

import json

import pytest

from riffle.integration.hosted.errors import HostedError
from riffle.selection.registry import BUILT_IN
from riffle.server.access import allowed
from riffle.server.actions import auditions, bases, exports, glossary, projects, retractions, sheets
from riffle.server.actions.translating import translate
from riffle.server.environment import Environment
from riffle.server.errors import Forbidden, OutOfTokens, RiffleError
from riffle.server.loop.advance import meet_requests
from riffle.server.loop.models import hosting
from riffle.server.reports.quote import quote
from riffle.server.store import trainings
from riffle.training.errors import ModelError
from riffle.training.models.spec import hosted_name
from riffle.training.prompting.model import read_model
from tests.support.desk import Desk
from tests.support.hosted import KEY, add_lines, completion, delivered, examples, expert, line
from tests.support.projects import DEV, POOL, SPARE, TEST, german


def test_a_round_tries_numbers_and_orders_of_examples_and_never_shows_held_out_text(hosted_office, hosted_api):
    shop = hosted_office(shuffles=3).stock().start()
    assert not any(map(examples, hosted_api.requests))
    before = shop.status.champion.dev.chrf
    shop.finish_round()

    [training] = trainings.page(shop.db, shop.project.id, None).items
    names = [each.name for each in training.candidates]
    assert names == [
        "6 examples, best last",
        "4 examples, best last",
        "6 examples, best first",
        "6 examples, shuffle 1",
    ]
    assert [each.chosen for each in training.candidates] == [True, False, False, False]
    assert before < 20 and shop.status.champion.dev.chrf == 100
    shown = {pair for request in hosted_api.requests for pair in examples(request)}
    assert shown == set(shop.labeled().items()) and not {*DEV, *TEST} & dict(shown).keys()
    assert [task.draft for task in shop.open()] == [german(task.source) for task in shop.open()]


@pytest.mark.parametrize("best", [4, 16, 32])
def test_the_number_of_examples_that_does_best_on_dev_is_used(hosted_office, hosted_api, best):
    hosted_api.reply = lambda request: expert(request) if len(examples(request)) == best else "was"
    shop = hosted_office().stock()
    shop.add("labeled", SPARE[:40])
    assert [task.draft for task in shop.start().open()] == [german(task.source) for task in shop.open()]
    assert len(examples(hosted_api.requests[-1])) == best


def test_with_no_dev_set_the_last_run_adds_the_held_out_pairs_and_sends_nothing(hosted_office, hosted_api):
    shop = hosted_office(rounds=1, round_sentences=20)
    shop.add("pool", POOL)
    champion = shop.start().finish_round().loop.champion(shop.project)
    assert champion.kind == "last" and dict(read_model(shop.loop.spec(champion)).pairs).keys() >= set(shop.labeled())
    assert len(read_model(shop.loop.spec(champion)).pairs) == 20
    assert not any(line(request) in dict(examples(request)) for request in hosted_api.requests)


def test_no_prompt_is_sent_twice_and_every_token_is_counted(hosted_office, hosted_api):
    shop = hosted_office().stock().start().finish_round()
    add_lines(shop, POOL[:20])
    for _ in range(2):
        translate(shop.loop, shop.project, [*SPARE[:3], *DEV])
        delivered(shop)
    prompts = [json.dumps(request["messages"]) for request in hosted_api.requests]
    assert len(prompts) == len(set(prompts))
    used = shop.status.hosting
    assert (used.requests, used.tokens, used.held_tokens) == (len(prompts), 110 * len(prompts), 0)
    assert (used.models, used.host) == (["big"], hosted_api.host)


def test_a_prompt_has_the_instructions_the_terms_and_the_neighbours(hosted_office, hosted_api):
    shop = hosted_office(instructions="Use du, never Sie.")
    shop.add("pool", ["It is late.", "Save the file.", "Then leave."])
    (terms := shop.folder / "terms.csv").write_text("source,target\nfile,Akte\n", encoding="utf-8")
    glossary.replace(shop.db, shop.project, terms)
    hosted_api.reply = lambda request: "Speichere die Datei."
    [made] = translate(shop.loop, shop.project, ["Save the file."])
    [request] = hosted_api.requests
    assert request["messages"][0]["content"].endswith("Use du, never Sie.")
    assert request["messages"][1]["content"].splitlines() == [
        "Text before: It is late.",
        "Text after: Then leave.",
        'Terms: "file" is "Akte"',
        "English: Save the file.",
        "German:",
    ]
    assert made.problems == ("The glossary asks for “Akte” for “file”.",)


def test_retracted_work_leaves_the_prompts(hosted_office, hosted_api):
    shop = hosted_office(rounds=1).stock().start()
    for task, who in zip(shop.open(), ["ana", "ben"] * 3, strict=True):
        shop.answer(task, who=who)
    shop.run()
    retractions.retract(shop.db, shop.project, translator="ben")
    assert meet_requests(shop.loop, shop.project)
    hosted_api.requests.clear()
    translate(shop.loop, shop.project, SPARE[:3])
    assert {pair for request in hosted_api.requests for pair in examples(request)} == set(shop.labeled().items())
    assert len(shop.labeled()) == 3


def test_picking_for_documents_does_not_translate_the_pool(hosted_office, hosted_api):
    shop = hosted_office(strategy="", goal="documents", budget_words=30).stock().start()
    assert shop.open()
    assert {line(request) for request in hosted_api.requests} & set(POOL) == {task.source for task in shop.open()}


@pytest.mark.parametrize(
    ("strategy", "lacks"), [("core-set", "embeddings"), ("bald", "dropout"), ("token-entropy", "every token")]
)
def test_a_strategy_that_no_api_can_serve_is_refused_at_once(hosted_office, hosted_api, strategy, lacks):
    with pytest.raises(ModelError, match=f"{strategy} needs .*{lacks}"):
        hosted_office(strategy=strategy)
    with pytest.raises(ModelError, match=lacks):
        hosted_office().set(strategy=strategy)
    assert hosted_api.requests == []


def test_every_strategy_that_asks_the_model_is_known_to_work_or_not():
    asking = {name for name, each in BUILT_IN.items() if each.needs_model and not each.needs_references}
    assert asking == {*hosting._NEED_PROBABILITIES, *hosting._NEVER_GIVEN}


def test_a_server_without_probabilities_is_found_before_any_work_is_ordered(hosted_office, hosted_api):
    shop = hosted_office(strategy="least-confidence", dev_sentences=3, test_sentences=0)
    shop.add("pool", POOL)
    with pytest.raises(ModelError, match="least-confidence needs log probabilities"):
        shop.start()
    assert (len(hosted_api.requests), shop.open()) == (1, [])

    hosted_api.reply = lambda request: completion("das", probability=-3 if "save" in (line(request) or "") else -0.1)
    shop.run().finish_round()
    assert len(shop.open()) == 6 and all("save" in task.source for task in shop.open())


def test_a_dry_run_asks_the_hosted_model_and_the_real_export_does_not_ask_again(hosted_office, hosted_api):
    hosted_api.reply = lambda request: completion("das", probability=-1)
    shop = hosted_office(strategy="least-confidence").stock(POOL[:8])
    for dry_run in (True, False):
        sheets.export_batch(shop.loop, shop.project, shop.folder / "batch.csv", dry_run=dry_run)
        assert sum(line(request) in POOL for request in hosted_api.requests) >= 8
    prompts = [json.dumps(request["messages"]) for request in hosted_api.requests]
    assert len(prompts) == len(set(prompts)) == shop.status.hosting.requests


def test_a_model_folder_with_a_prompt_file_of_its_own_is_not_hosted(tmp_path):
    (tmp_path / "prompt.json").write_text('{"model": "big"}')
    assert hosted_name(str(tmp_path)) == "big"
    (tmp_path / "config.json").write_text("{}")
    assert hosted_name(str(tmp_path)) is None


def test_confidence_follows_the_probabilities_and_is_not_high_without_them(hosted_office, hosted_api):
    shop = hosted_office()
    hosted_api.script = [completion("die Datei ist", probability=each) for each in (-0.01, None, -8)]
    sure, unknown, unsure = (translate(shop.loop, shop.project, [text])[0].confidence for text in SPARE[:3])
    assert sure > unknown + 0.1 and unknown > unsure


def test_an_export_is_a_prompt_that_works_without_the_project(hosted_office, hosted_api, monkeypatch):
    shop = hosted_office(instructions='Say "du".').stock().start().finish_round()
    with pytest.raises(ModelError, match="no weights"):
        exports.export_model(shop.loop, shop.project, shop.folder / "out", "ctranslate2")
    exports.export_model(shop.loop, shop.project, out := shop.folder / "out")
    monkeypatch.chdir(out)
    exec((out / "README.md").read_text("utf-8").split("```python")[1].split("```")[0], plain := {})
    assert plain["translate"](SPARE[0]) == german(SPARE[0])
    assert hosted_api.requests[-1]["messages"][0] == hosted_api.requests[-3]["messages"][0]

    stored = "".join(path.read_text("latin-1") for path in shop.workspace.home.rglob("*") if path.is_file())
    exported = "".join(path.read_text("utf-8") for path in out.iterdir())
    assert hosted_api.keys == {f"Bearer {KEY}"}
    assert KEY not in stored + exported and hosted_api.url not in stored and hosted_api.host not in exported


def test_a_local_project_sends_nothing(office, hosted_api):
    shop = office().stock()
    translate(shop.loop, shop.project, SPARE[:1])
    assert (hosted_api.requests, shop.status.hosting) == ([], None)


def test_there_is_no_default_address(hosted_office, hosted_api, monkeypatch):
    shop = hosted_office()
    monkeypatch.setenv("OPENAI_BASE_URL", f"{hosted_api.host}/v1")
    with pytest.raises(HostedError, match="needs its API's address"):
        translate(shop.loop, shop.project, SPARE[:1])
    assert "until OPENAI_BASE_URL is set" in shop.status.hosting.notice
    with pytest.raises(RiffleError, match="no setting called"):
        shop.set(openai_base_url=hosted_api.url)


@pytest.mark.parametrize(("listed", "is_allowed"), [("", False), ("*", False), ("openai:b*", True)])
def test_over_http_the_operator_must_allow_a_hosted_model(listed, is_allowed):
    environment = Environment(riffle_allowed_models=listed)
    for model, settings in (("openai:big", {}), (None, {"refine_model": "openai:big"})):
        try:
            allowed.check_new(environment, model, settings)
        except Forbidden:
            assert not is_allowed
        else:
            assert is_allowed


def test_a_hosted_model_is_auditioned_and_takes_over_from_a_local_one(office, hosted_api):
    shop = office(max_new_tokens=None, epochs=1).stock().start().finish_round()
    listed = auditions.candidates(shop.project, ["openai:big"], may_download=False, consent="")
    _, hosted = auditions.audition(shop.loop, shop.project, listed)
    assert hosted.before.chrf < 20 < 80 < hosted.after.chrf and hosted_api.host in hosted.notices[0]
    bases.change_base(shop.db, shop.project, "openai:big")
    assert meet_requests(shop.loop, shop.project)
    assert (shop.project.model, shop.status.champion.dev.chrf) == ("openai:big", 100)


def test_no_way_to_a_hosted_model_passes_a_strategy_that_it_cannot_serve(tmp_path, hosted_api):
    shop = Desk(tmp_path).stock().start().finish_round()
    shop.db.run("UPDATE checkpoints SET model = 'openai:big' WHERE id != :id", id=shop.project.champion_id)
    shop.set(strategy="core-set")
    with pytest.raises(ModelError, match="embeddings"):
        projects.roll_back(shop.db, shop.project)
    shop.set(strategy="random")
    bases.change_base(shop.db, shop.project, "openai:big")
    with pytest.raises(ModelError, match="embeddings"):
        shop.set(strategy="core-set")


def test_a_delivery_that_runs_out_of_tokens_writes_nothing_and_pays_for_nothing_twice(hosted_office, hosted_api):
    hosted_api.reply = expert
    add_lines(shop := hosted_office(budget_tokens=2000), POOL[:20])
    assert "sources alone" in quote(shop.loop, shop.project).now.basis and not hosted_api.requests
    with pytest.raises(OutOfTokens):
        delivered(shop)
    assert hosted_api.requests and not (shop.folder / "out.txt").exists()
    shop.set(budget_tokens=9000)
    assert (delivered(shop)[0], len(hosted_api.requests)) == (list(map(german, POOL[:20])), 20)
