from riffle.server.loop.advance import meet_requests
from tests.server.api.conftest import Client
from tests.support.projects import SPARE


def test_an_audition_and_a_change_of_base(office, tiny_m2m100, monkeypatch):
    monkeypatch.setenv("RIFFLE_ALLOWED_MODELS", str(tiny_m2m100))
    client = Client(shop := office(epochs=2))
    client("GET", "/audition", 404)
    client("POST", "/audition", 409, json={})
    shop.stock().add("labeled", SPARE[:24])
    client("POST", "/audition", 403, json={"models": [str(shop.folder)]})
    client("POST", "/base", 403, json={"model": str(shop.folder)})
    result = client.job("/audition", json={"models": [shop.project.model]})["result"]
    assert result == client("GET", "/audition") and result["recommended"] == shop.project.model
    shop.start()
    assert client("POST", "/base", json={"model": str(tiny_m2m100)})["status"]["next_model"] == str(tiny_m2m100)
    assert meet_requests(shop.loop, shop.project)
    [training, *_] = client("GET", "/trainings")["items"]
    assert (training["kind"], training["pairs"], client("GET", "")["next_model"]) == ("challenge", 24, None)
    assert (shop.project.model == str(tiny_m2m100)) == training["promoted"]
