import json
import socket

import pytest

from riffle.integration.studio.client import Studio
from riffle.integration.studio.errors import StudioError, StudioUnavailable
from riffle.integration.studio.records import OutgoingTask

JSON = {"Content-Type": "application/json"}
HTML = {"Content-Type": "text/html"}


@pytest.fixture(scope="module")
def personal_token(api):
    token = api("POST", "token/")["token"]
    yield token
    api("POST", "token/blacklist/", {"refresh": token})


@pytest.mark.parametrize(
    "url", ["", "localhost:8080", "ftp://localhost", "http://", "http://localhost:port", "http://me:hunter2@localhost"]
)
def test_a_malformed_address_is_refused_before_any_request(url):
    with pytest.raises(StudioError, match="LABEL_STUDIO_URL") as caught:
        Studio(url, "token")
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("token", ["", "Token hunter2", "hunter2\nX: y", "hunter2…"])
def test_a_malformed_token_is_refused_and_not_shown(token):
    with pytest.raises(StudioError, match="LABEL_STUDIO_API_KEY") as caught:
        Studio("http://localhost", token)
    assert "hunter2" not in str(caught.value)


def test_a_server_that_is_down_is_worth_waiting_for():
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{not_listening.getsockname()[1]}"
        with pytest.raises(StudioUnavailable, match=f"{url} does not answer"):
            Studio(url, "token").check()


@pytest.mark.parametrize(
    ("reply", "error", "message"),
    [
        ((503, HTML, b"<h1>Down</h1>"), StudioUnavailable, "HTTP 503"),
        ((429, JSON, b"{}"), StudioUnavailable, "HTTP 429"),
        ((200, HTML, b"<h1>A blog</h1>"), StudioError, "LABEL_STUDIO_URL"),
        ((200, JSON, b'{"status": "ok"}'), StudioError, "LABEL_STUDIO_URL"),
        ((200, JSON, b"[1, 2]"), StudioError, "LABEL_STUDIO_URL"),
        ((200, JSON, b"{"), StudioError, "LABEL_STUDIO_URL"),
        ((404, JSON, b'{"detail": "Not Found"}'), StudioError, "LABEL_STUDIO_URL"),
        ((301, {"Location": "/elsewhere"}, b""), StudioError, "redirects to /elsewhere"),
    ],
)
def test_something_else_at_the_address_is_named(serve, reply, error, message):
    with pytest.raises(StudioError, match=message) as caught:
        Studio(serve(lambda _: reply), "token").check()
    assert caught.type is error


def test_a_proxys_not_found_is_not_taken_for_a_deleted_project(serve):
    with pytest.raises(StudioError) as caught:
        Studio(serve(lambda _: (404, HTML, b"no route")), "token").changes(1, None)
    assert caught.type is StudioError


def test_a_refused_webhook_names_the_fix(serve):
    def refuse(request):
        if request.command == "POST":
            return 403, JSON, json.dumps({"detail": "URL resolves to a reserved network address"}).encode()
        return 200, JSON, b"[]" if "webhooks" in request.path else b'{"id": 1}'

    url = serve(refuse)
    with pytest.raises(StudioError, match=r"reserved network address.*RIFFLE_URL"):
        Studio(url, "token").ensure_webhook(1, url, "hunter2")


@pytest.mark.studio
def test_an_address_copied_from_a_projects_page_is_refused(studio, project):
    with pytest.raises(StudioError, match="front page"):
        Studio(f"{studio.url}/projects/{project}/data", studio.api_key).check()


@pytest.mark.studio
def test_a_wrong_token_of_either_kind_is_named_and_not_shown(studio, personal_token):
    for token in ("f" * 40, personal_token[:-8] + "A" * 8, personal_token[:-50]):
        with pytest.raises(StudioError, match=r"does not accept the token.*LABEL_STUDIO_API_KEY") as caught:
            Studio(studio.url, token).check()
        assert token not in str(caught.value)


@pytest.mark.studio
def test_a_personal_token_works_under_a_sub_path_and_is_renewed(api, project, personal_token, serve, forward):
    renewals = []

    def expire_once(request):
        assert request.path.startswith("/studio/")
        request.path = request.path.removeprefix("/studio")
        if "token/refresh" in request.path:
            renewals.append(request.path)
        if "/import" in request.path and len(renewals) == 1:
            return 401, JSON, b'{"detail": "Token is expired"}'
        return forward(request)

    client = Studio(f" {serve(expire_once)}/studio/ ", f"{personal_token}\n")
    client.check()
    client.publish(project, [OutgoingTask("a", "Source", "Draft")])
    assert api.uids(project) == ["a"]
    assert len(renewals) == 2
