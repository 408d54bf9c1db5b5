import io
import json
import re
import shutil

import pytest

from riffle.server.access import tokens
from riffle.server.actions import projects
from riffle.server.environment import Environment
from riffle.server.serving.app import create_app
from riffle.server.web.services import Services, StudioAccess
from riffle.training.models.spec import ModelSpec
from riffle.training.models.translator import load
from tests.support.commands import eventually
from tests.support.projects import POOL, write_corpus

NEW = {"name": "new", "source_lang": "en", "target_lang": "de"}
STUDIO = StudioAccess("http://studio.test", lambda: "http://studio.test/invite", ("lead@example.com", "the-password"))


@pytest.fixture
def shop(office):
    shop = office().stock()
    projects.create(shop.db, "secret", "en", "de", "t5-small")
    return shop


@pytest.fixture
def visitor(shop):
    """visitor(**limits) is logged in to the dashboard, and sends its token to the API."""
    allowed = {"riffle_allowed_urls": "https://chat.test/hooks/, http://127.0.0.1:9", "riffle_allowed_models": "ours/*"}
    app = create_app(Services(shop.loop, shop.runner, STUDIO, environment=Environment(**allowed)))

    def log_in(label="visitor", token=None, **limits):
        client, token = app.test_client(), token or tokens.create(shop.db, label, **limits)
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
        client.logged_in = client.post("/login", data={"token": token, "csrf": csrf(client, "/login")})
        return client

    log_in.app = app
    return log_in


def csrf(client, path="/"):
    return re.search(r'name="csrf" value="([^"]+)"', client.get(path).text)[1]


def routes(app, name):
    for rule in app.url_map.iter_rules():
        if rule.rule.startswith(("/api", "/projects", "/new")):
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                yield method, re.sub("<.*?>", "1", rule.rule.replace("<name>", name))


def test_a_read_token_changes_nothing_by_any_route(visitor):
    client = visitor(scope="read")
    changing = [(method, path) for method, path in routes(visitor.app, "shop") if method != "GET"]
    assert len(changing) > 35
    for method, path in changing:
        assert client.open(path, method=method, data={"csrf": csrf(client)}).status_code == 403, path
    assert client.get("/api/v1/projects/shop").status_code == client.get("/projects/shop").status_code == 200


def test_a_projects_token_learns_nothing_of_the_others(visitor, shop):
    client = visitor(only=[shop.project])
    for method, path in routes(visitor.app, "secret"):
        if "secret" in path:
            reply = client.open(path, method=method, data={"csrf": csrf(client)}, follow_redirects=True)
            assert "The projects are: shop." in reply.text and reply.status_code in (200, 404), path
    for path in ("/", "/api/v1/projects", "/metrics", "/projects/shop/team"):
        assert (reply := client.get(path)).status_code == 200
        assert "secret" not in reply.text and "the-password" not in reply.text
    for path in ("/api/v1/audit", "/api/v1/studio", "/new", "/projects/shop/team/invitation"):
        assert client.get(path).status_code == 403
    assert client.post("/api/v1/projects", json=NEW).status_code == 403
    assert client.post("/api/v1/projects/shop/start").status_code == 200
    assert "the-password" in visitor("owner").get("/projects/shop/team").text


def test_a_token_made_by_the_command_has_its_limits_and_expires(visitor, shop, riffle):
    client = visitor(
        token=riffle("token", "create", "guest", "--scope", "read", "--project", "shop", "--days", 2).out.strip()
    )
    assert client.get("/api/v1/projects").json["total"] == 1
    assert re.search(r"guest +read +shop", riffle("token", "list").out)
    shop.db.run("UPDATE tokens SET expires_at = created_at")
    assert (client.get("/api/v1/projects").status_code, client.get("/").location) == (401, "/login")
    assert "no project" in riffle("token", "create", "other", "--project", "typo", status=1).err


def test_failed_logins_are_limited_for_each_client(visitor, shop):
    token = tokens.create(shop.db, "lead")
    assert [visitor(token="guess").logged_in.status_code for _ in range(11)] == [401] * 10 + [429]
    assert 0 < int(visitor(token=token).logged_in.headers["Retry-After"]) <= 300
    other = visitor.app.test_client()
    other.environ_base["REMOTE_ADDR"] = "192.0.2.1"
    assert other.post("/login", data={"token": token, "csrf": csrf(other, "/login")}).status_code == 303


def test_cookies_and_pages_carry_their_protections(visitor, shop):
    client, form = visitor.app.test_client(), {"token": tokens.create(shop.db, "lead")}
    reply = client.post("https://localhost/login", data=form | {"csrf": csrf(client, "/login")})
    assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(reply.headers["Set-Cookie"].split("; "))
    assert "default-src 'none'" in client.get("https://localhost/").headers["Content-Security-Policy"]


def test_the_audit_log_has_who_changed_what_and_no_secret(visitor, shop, riffle, tmp_path):
    client = visitor("ana")
    client.patch("/api/v1/projects/shop/settings", json={"notify_url": "https://chat.test/hooks/PASSWORD", "seed": 3})
    client.patch("/api/v1/projects/shop/settings", json={"seed": -1})
    client.post("/projects/shop/pause", data={"csrf": csrf(client)})  # refused too: it is not running
    asked = client.post("/projects/shop/start", data={"csrf": csrf(client)})  # not logged: it only asks
    client.post("/projects/shop/start", data=dict(re.findall(r'name="(\w+)" value="([^"]*)"', asked.text)))
    client.post("/api/v1/projects/shop/start", json={"dry_run": True})
    riffle("project", "pause", "shop")
    riffle("add", "shop", write_corpus(tmp_path / "more.jsonl", POOL), "--dry-run")
    changes = client.get("/api/v1/projects/shop/audit").json["items"]
    assert [(change["actor"].split()[0], change["action"], change["details"]) for change in changes] == [
        ("user", "riffle project pause shop", ""),
        ("token", "POST /projects/shop/start", ""),
        ("token", "PATCH /api/v1/projects/shop/settings", '{"notify_url": "https://chat.test/…", "seed": 3}'),
    ]
    assert json.loads(riffle("audit", "--json").out)[-1]["action"] == "log in"
    assert "token\u00a0ana" in client.get("/projects/shop/events").text
    reader = visitor("reader", scope="read")
    for top in ("", "/api/v1"):
        shown = reader.get(f"{top}/projects/shop/settings")
        assert shown.status_code == 200 and "notify_url" in shown.text and "PASSWORD" not in shown.text


@pytest.mark.parametrize(
    "model", ["{tiny}", "/etc", ".", "../x", "~", "someone/model", "ours/../../x", "Helsinki-NLP/opus-mt-/../x"]
)
def test_a_caller_names_no_path_and_no_strangers_model(visitor, tiny_t5, model):
    client, model = visitor(), model.format(tiny=tiny_t5)
    replies = [
        client.post("/api/v1/projects", json=NEW | {"model": model}),
        client.post("/api/v1/projects", json=NEW | {"settings": {"Reverse-Model": model}}),
        client.patch("/api/v1/projects/shop/settings", json={"reverse_model": model}),
        client.post("/new", data=NEW | {"model": model, "csrf": csrf(client)}),
        client.post("/projects/shop/settings", data={"reverse_model": model, "csrf": csrf(client)}),
    ]
    assert all(reply.status_code in (400, 403) and "RIFFLE_ALLOWED_MODELS" in reply.text for reply in replies)
    assert client.post("/api/v1/projects", json=NEW | {"model": "google-t5/t5-small"}).status_code == 201


@pytest.mark.parametrize(
    ("url", "status"),
    [("https://chat.test/hooks/1", 200), ("https://CHAT.test:443/hooks", 200), ("http://127.0.0.1:9/any", 200),
     ("http://chat.test/hooks/1", 403), ("https://chat.test.other.test/hooks/", 403), ("https://chat.test/hooksy", 403),
     ("https://chat.test@other.test/hooks/", 403), ("https://chat.test/hooks/../admin", 403),
     ("https://chat.test/hooks/%2e%2e/admin", 403), ("http://127.0.0.1:99/", 403), ("http://[bad/", 403)],
)  # fmt: skip
def test_a_caller_sets_only_an_address_that_the_operator_allows(visitor, url, status):
    """No scheduler runs here, so nothing is ever posted to them."""
    assert visitor().patch("/api/v1/projects/shop/settings", json={"notify_url": url}).status_code == status


@pytest.mark.parametrize("setting", ["strategy", "Dev-Metric"])
def test_a_caller_names_no_module_to_run(visitor, setting):
    client, settings = visitor(), {setting: "mine:function"}
    assert client.patch("/api/v1/projects/shop/settings", json=settings).status_code == 403
    assert client.post("/api/v1/projects", json=NEW | {"settings": settings}).status_code == 403


def test_an_address_is_cut_after_its_host_in_the_audit_log(shop, riffle):
    riffle("project", "set", "shop", "notify_url=https://chat.test?key=PASSWORD")
    assert "https://chat.test?…" in (shown := riffle("audit").out) and "PASSWORD" not in shown


def test_a_models_own_code_is_never_run(office, tiny_t5, tmp_path):
    folder = shutil.copytree(tiny_t5, tmp_path / "model")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((folder / "config.json").read_text())
    own = {"AutoConfig": "own.Config", "AutoModelForSeq2SeqLM": "own.Model"}
    (folder / "config.json").write_text(json.dumps(config | {"auto_map": own}))
    assert load(ModelSpec(str(folder), "en", "de")).family.name and not (tmp_path / "ran").exists()


def test_a_forged_webhook_is_at_most_a_poll(shop):
    polled = []
    client = create_app(Services(shop.loop, shop.runner, poll_soon=polled.append)).test_client()
    task = shop.start().open()[0]
    forged = {"action": "ANNOTATION_CREATED", "task": {"data": {"uid": task.uid}}, "annotation": {"result": []}}
    changes = shop.db.conn.total_changes
    for secret in ("guess", shop.project.webhook_secret):
        client.post(f"/hooks/studio/{shop.project.key}", json=forged, headers={"X-Riffle-Secret": secret})
    assert len(polled) == 1 and shop.db.conn.total_changes == changes


def test_a_token_for_one_sibling_sees_no_other_in_the_dashboard(visitor, shop, tiny_t5):
    german, _ = projects.create(shop.db, "site", "en", "de,fr", str(tiny_t5))
    owner, client = visitor("owner"), visitor(only=[german])

    def upload(who):
        form = {"csrf": csrf(who), "role": "pool", "siblings": "true", "file": (io.BytesIO(b"Hello"), "a.txt")}
        return who.post("/projects/site-de/files", data=form)

    job = upload(owner).location
    eventually(lambda: "site-fr" in owner.get(job).text)
    for path in (job, f"{job}/report", "/", "/groups/site", "/projects/site-de/files"):
        assert "site-fr" not in client.get(path).text, path
    assert upload(client).status_code == 403
    assert client.post(f"{job}/add", data={"csrf": csrf(client), "role": "pool", "siblings": "true"}).status_code == 403
    assert visitor("other", only=[shop.project]).get("/groups/site").status_code == 404
