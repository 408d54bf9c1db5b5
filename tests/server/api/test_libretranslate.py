"""Against a real server on loopback. Weblate's requests are those of weblate/machinery/libretranslate.py in 5.14.3."""

import logging
import threading
from contextlib import suppress
from urllib.error import HTTPError

import httpx
import pytest
from libretranslatepy import LibreTranslateAPI
from waitress.server import create_server

from riffle.server.access import audit, tokens
from riffle.server.actions import imports, projects
from riffle.server.serving.app import create_app
from riffle.server.web.services import Services
from riffle.training.codes.output import Output
from tests.support.projects import POOL, QUICK, german

WEBLATE_HEADERS = {"Referer": "https://weblate.test/", "Accept": "application/json; charset=utf-8"}
ASKED = {"q": POOL[0], "source": "en", "target": "de"}


@pytest.fixture
def http(shop):
    shop.add("labeled", POOL[:3])
    server = create_server(create_app(Services(shop.loop, shop.runner)), host="127.0.0.1", port=0, threads=1)
    (thread := threading.Thread(target=server.run, daemon=True)).start()
    base = f"http://127.0.0.1:{server.effective_port}/libretranslate/"
    with httpx.Client(base_url=base, trust_env=False, timeout=120) as client:
        yield client
    server.task_dispatcher.shutdown()
    with suppress(OSError):  # the server's loop can wake for another reason, and close the trigger before it is written
        server.trigger.pull_trigger(lambda: [channel.close() for channel in list(server._map.values())])
    thread.join()


@pytest.fixture
def key(shop):
    return tokens.create(shop.db, "weblate", "translate")


@pytest.fixture
def siblings(shop, tiny_t5):
    made = projects.store_group(shop.db, projects.check_group("app", "en", "pt_BR,pt,zh-TW", str(tiny_t5), QUICK))
    for project in made:
        path = shop.folder / "pairs.jsonl"
        path.write_text(f'{{"source": "open the file", "target": "in {project.target_lang}"}}\n')
        imports.add(shop.workspace, project, path, role="labeled")
    return made


def as_weblate(http, name, key, texts, source, target):
    body = {"api_key": key, "q": texts, "source": source, "target": target}
    return (
        http.post(f"{name}/translate", json=body, headers=WEBLATE_HEADERS).raise_for_status().json()["translatedText"]
    )


def test_libretranslatepy_translates_detects_and_lists(http, key, shop, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    client = LibreTranslateAPI(f"{http.base_url}shop", key)
    assert client.translate(POOL[0], "en", "de") == client.translate(POOL[0], "auto", "de") == german(POOL[0])
    assert isinstance(client.translate(POOL[9], "en", "de"), str)
    assert shop.runner.jobs[-1].sources == [POOL[9]]
    assert client.detect("open the file") == [{"language": "en", "confidence": 100.0}]
    assert client.languages() == [
        {"code": "en", "name": "English", "targets": ["de"]},
        {"code": "de", "name": "German", "targets": []},
    ]
    with pytest.raises(HTTPError, match="403"):
        LibreTranslateAPI(f"{http.base_url}shop", "wrong").translate(POOL[0], "en", "de")


def test_weblate_can_save_the_service_and_reach_each_sibling(http, key, siblings):
    listed = http.get("app/languages", headers=WEBLATE_HEADERS).json()
    assert [each["code"] for each in listed] == ["en", "pt-BR", "pt", "zh-TW", "zh-Hant"]
    assert as_weblate(http, "app", key, ["test"], "en", "de") == ["test"]
    for code, tag in {"pt-BR": "pt_BR", "pt": "pt", "zh-Hant": "zh-TW"}.items():
        assert as_weblate(http, "app", key, ["open the file"], "en", code) == [f"in {tag}"]
    refused = http.post("app/translate", json={"api_key": key, "q": "test it", "source": "en", "target": "zh-Hans"})
    assert (refused.status_code, "en to pt_BR" in refused.json()["error"]) == (400, True)


def test_weblates_placeholders_come_back_from_any_model(http, key):
    [text] = as_weblate(http, "shop", key, ["[X0X]open[X7X] the [X16X] file"], "en", "de")
    assert [text.count(each) for each in ("[X0X]", "[X7X]", "[X16X]", "{")] == [1, 1, 1, 0]


def test_the_source_stands_in_where_the_model_writes_nothing(http, key, shop, monkeypatch):
    http.post("shop/translate", json=ASKED | {"api_key": key, "q": POOL[8]})
    monkeypatch.setattr(shop.runner, "run", lambda job, *_: [Output("")] * len(job.sources))
    page = http.post("shop/translate", json=ASKED | {"api_key": key, "q": "<p>A door</p>", "format": "html"})
    assert page.json() == {"translatedText": "<p>A door</p>"}


def test_the_answer_has_the_shape_of_the_request(http, key):
    one = http.post("shop/translate", params={"api_key": key}, json=ASKED | {"source": "auto", "alternatives": 3})
    detected = {"language": "en", "confidence": 100.0}
    assert one.json() == {"translatedText": german(POOL[0]), "detectedLanguage": detected, "alternatives": []}
    many = http.post("SHOP/translate", data=ASKED | {"api_key": key, "q": [POOL[1], "", POOL[1]], "source": "auto"})
    assert many.json() == {"translatedText": [german(POOL[1]), "", german(POOL[1])], "detectedLanguage": [detected] * 3}
    page = http.post("shop/translate", json=ASKED | {"api_key": key, "q": f"<P id=a>{POOL[0]}</P>", "format": "html"})
    assert page.json() == {"translatedText": f"<P id=a>{german(POOL[0])}</P>"}
    assert http.get("shop/frontend/settings").json()["language"]["target"] == {"code": "de", "name": "German"}


def test_a_mistake_gets_libretranslates_error_shape(http, key):
    def refusal(method="POST", path="shop/translate", **request):
        reply = http.request(method, path, params={"api_key": key}, **request)
        assert list(reply.json()) == ["error"]
        return reply.status_code, reply.json()["error"]

    assert refusal(json={"source": "en", "target": "de"}) == (400, "Invalid request: q: Field required.")
    for wrong in ({"q": [1]}, {"format": "pdf"}, {"target": "fr"}, {"source": "@"}, {"q": ["word"] * 5001}):
        assert refusal(json=ASKED | wrong)[0] == 400
    assert refusal(json=[])[0] == refusal(content=b"{", headers={"Content-Type": "application/json"})[0] == 400
    assert refusal(json=ASKED | {"q": "a" * 2**20})[0] == refusal(data=ASKED | {"q": "a" * 2**20})[0] == 413
    assert (refusal("GET")[0], refusal(path="shop/suggest")[0], refusal(path="other/translate", json=ASKED)[0]) == (
        405,
        404,
        404,
    )


def test_only_a_key_for_the_project_translates(http, shop, siblings):
    def status(key, name="shop"):
        return http.post(f"{name}/translate", json=ASKED | {"api_key": key}).status_code

    revoked = tokens.create(shop.db, "old", "translate")
    tokens.revoke(shop.db, "old")
    assert {status(key) for key in (None, "", 7, ["a"], revoked, tokens.create(shop.db, "reader", "read"))} == {403}
    assert status(tokens.create(shop.db, "lead")) == 200
    limited = tokens.create(shop.db, "limited", "translate", [siblings[0]])
    assert status(limited) == 404
    assert [each["code"] for each in http.get("app/languages", params={"api_key": limited}).json()] == ["en", "pt-BR"]


def test_without_a_key_only_the_languages_of_a_project_with_a_translate_token_show(http, shop, siblings):
    tokens.create(shop.db, "lead")
    tokens.create(shop.db, "limited", "translate", [siblings[0]])
    hidden, missing = http.get("shop/languages"), http.get("nothing/languages")
    assert (hidden.status_code, hidden.text) == (403, missing.text)
    assert [each["code"] for each in http.get("app/languages").json()] == ["en", "pt-BR"]
    tokens.revoke(shop.db, "limited")
    assert http.get("app/languages").status_code == 403


def test_a_translate_token_opens_nothing_else(shop, key):
    client = (app := create_app(Services(shop.loop, shop.runner))).test_client()
    for rule in app.url_map.iter_rules():
        if rule.rule.startswith(("/api/", "/metrics")):
            for method in rule.methods:
                reply = client.open(rule.rule, method=method, headers={"Authorization": f"Bearer {key}"})
                assert reply.status_code == 401, rule
    client.get("/login")
    with client.session_transaction() as session:
        csrf = session["csrf"]
    assert client.post("/login", data={"token": key, "csrf": csrf}).status_code == 401
    assert client.get("/projects/shop").status_code == 303


def test_a_key_reaches_neither_log_even_when_the_request_fails(http, shop, key, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG, "riffle")
    assert http.post("shop/translate", data=ASKED | {"api_key": key}).status_code == 200
    monkeypatch.setattr(shop.runner, "run", lambda *_: 1 / 0)
    assert http.post("shop/translate", params={"api_key": key}, json=ASKED | {"q": POOL[9]}).status_code == 500
    logged = [vars(record) for record in caplog.records if not record.name.startswith("http")]
    assert "ZeroDivisionError" in caplog.text and key not in str(logged)
    assert audit.list_changes(shop.db, None).total == 0
