import re

import pytest

from riffle.server.access import tokens


def operations(client):
    paths = client.app.test_client().get("/openapi.json").json["paths"]
    return {(method.upper(), path) for path, methods in paths.items() for method in methods}


def test_openapi_has_every_route_under_its_full_path(client):
    routes = {
        (method, re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule))
        for rule in client.app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if rule.rule.startswith("/api/")
    }
    assert operations(client) == routes | {("GET", "/health")}


def test_everything_under_api_answers_401_before_any_lookup(client, shop):
    stranger, revoked = client.app.test_client(), tokens.create(shop.db, "old")
    tokens.revoke(shop.db, "old")
    for method, path in operations(client) - {("GET", "/health")} | {("GET", "/api/v9/nothing")}:
        for headers in ({}, {"Authorization": f"Bearer {revoked}"}):
            assert stranger.open(re.sub(r"{\w+}", "7", path), method=method, headers=headers).status_code == 401
    assert stranger.get("/health").status_code == 200


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("GET", "/api/v1/projects/other", None, 404, "The projects are: shop"),
        ("GET", "/rounds/99999999999999999999", None, 404, "nothing at"),
        ("GET", "/rounds?page=0", None, 422, "page"),
        ("DELETE", "/rounds", None, 405, "DELETE"),
        ("POST", "/start", None, 409, "no text"),
        ("POST", "/train", None, 409, "no dev set"),
        ("PATCH", "/settings", '{"shufles": 2}', 400, "shuffles"),
        ("PATCH", "/settings", "{broken", 400, "JSON"),
        ("PATCH", "/settings", "[]", 422, "body"),
        ("POST", "/api/v1/projects", '{"name": "x"}', 422, "source_lang"),
        ("POST", "/api/v1/projects", '{"name": "../x", "source_lang": "en", "target_lang": "de"}', 400, "name"),
        ("POST", "/translate", '{"sources": ["' + "a" * 2**20 + '"]}', 413, "too large"),
        ("POST", "/imports", None, 422, "file"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_errors_have_one_shape_and_name_their_cause(client, method, path, body, status, cause):
    error = client(method, path, status, data=body, content_type=body and "application/json")
    assert set(error) == {"status", "message", "fields"} and cause in error["message"]


def test_the_webhook_needs_its_projects_secret(client, shop):
    path, stranger = f"/hooks/studio/{shop.project.key}", client.app.test_client()
    assert stranger.post(path, headers={"X-Riffle-Secret": "guess"}).status_code == 403
    assert stranger.post(path, headers={"X-Riffle-Secret": shop.project.webhook_secret}).status_code == 204
