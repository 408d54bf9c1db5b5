import json
import logging

from prometheus_client.parser import text_string_to_metric_families

from riffle.server import logs
from riffle.server.access import tokens
from riffle.server.serving.app import create_app
from riffle.server.web.services import Services


def test_metrics_need_a_token_and_tell_of_projects_and_requests(office):
    shop = office().stock().start().finish_round()
    http = create_app(Services(shop.loop, shop.runner)).test_client()
    assert http.get("/metrics").status_code == 401
    http.get("/login/a-secret-code")
    text = http.get("/metrics", headers={"Authorization": f"Bearer {tokens.create(shop.db, 'p', 'read')}"}).text
    found = {
        (s.name, *s.labels.values()): s.value for family in text_string_to_metric_families(text) for s in family.samples
    }
    assert (found["riffle_project_paid_words", "shop"], found["riffle_project_open_tasks", "shop"]) == (18, 6)
    assert (found["riffle_project_state", "shop", "running"], found["riffle_project_state", "shop", "failed"]) == (1, 0)
    assert found["riffle_project_dev_chrf", "shop"] == shop.status.champion.dev.chrf
    assert found["riffle_http_request_seconds_count", "GET", "/metrics", "401"] == 1
    assert "a-secret-code" not in text


def test_the_log_is_json_and_has_no_secret(office, serve_riffle, tmp_path):
    office().stock()
    with (tmp_path / "log").open("w") as log:
        server = serve_riffle("--no-studio", RIFFLE_LOG_LEVEL="debug", stderr=log)
        token = server.http.headers["Authorization"].split()[1]
        for path in (f"/api/v1/projects/{token}", f"/api/v1/projects?token={token}", f"/login/{token}"):
            server.http.get(server.url + path)
        server.http.get(server.login_url)
        server.stop()
    text = (tmp_path / "log").read_text()
    requests = [entry for entry in map(json.loads, text.splitlines()) if entry["event"] == "request"]
    assert [entry["status"] for entry in requests] == [404, 422, 401, 303] and requests[0]["level"] == "debug"
    assert token not in text and server.login_url.rpartition("/")[2] not in text


def test_a_secret_in_a_traceback_is_taken_out(office, monkeypatch, capsys):
    token = tokens.create(office().db, "lead")
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", "0123abcd" * 5)
    monkeypatch.setattr(logging.root, "handlers", [])
    logs.configure()
    try:
        raise ValueError(f"{token} {'0123abcd' * 5} https://me:hunter2@example.org")
    except ValueError:
        logging.getLogger("riffle.test").exception("It failed with %s", token)
    entry = json.loads(capsys.readouterr().err)
    assert entry["event"] == "It failed with [secret]"
    assert entry["exception"].endswith("ValueError: [secret] [secret] https://[secret]@example.org")
