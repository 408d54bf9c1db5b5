import re

import pytest

from riffle.server.access import tokens
from riffle.server.dashboard import login_path
from riffle.server.serving.app import create_app
from riffle.server.web.services import Services


@pytest.fixture
def shop(office):
    return office().stock()


@pytest.fixture
def app(shop):
    return create_app(Services(shop.loop, shop.runner))


def csrf(client, path):
    return re.search(r'name="csrf" value="([^"]+)"', client.get(path).text)[1]


def test_every_page_and_button_sends_a_stranger_to_the_login(app):
    rules = [rule for rule in app.url_map.iter_rules() if rule.endpoint.startswith("dashboard.")]
    guarded = [rule for rule in rules if not rule.rule.startswith(("/login", "/assets"))]
    assert len(guarded) > 30
    for rule in guarded:
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            assert app.test_client().open(re.sub("<.*?>", "7", rule.rule), method=method).location.startswith("/login")


def test_a_token_logs_in_until_it_is_revoked(app, shop):
    client, token = app.test_client(), tokens.create(shop.db, "lead")
    assert client.post("/login", data={"token": "guess", "csrf": csrf(client, "/login")}).status_code == 401
    client.post("/login", data={"token": token, "csrf": csrf(client, "/login")})
    assert client.get("/projects/shop").status_code == 200
    tokens.revoke(shop.db, "lead")
    assert client.get("/projects/shop").location == "/login?next=/projects/shop"


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/projects/shop/team?since=2027-01-01", "/projects/shop/team?since=2027-01-01"),
        ("//elsewhere.invalid/", "/"),
        ("https://elsewhere.invalid/projects/shop", "/projects/shop"),
    ],
)
def test_a_login_by_link_goes_on_to_the_page_that_was_asked_for_and_never_to_another_site(app, wanted, reached):
    (client := app.test_client()).get("/login", query_string={"next": wanted})
    assert client.get(login_path(app)).location == reached


@pytest.mark.parametrize("way", ["token", "link"])
def test_logging_out_ends_that_login_even_for_a_copy_of_its_cookie(app, shop, way):
    token, name = tokens.create(shop.db, "lead"), app.config["SESSION_COOKIE_NAME"]
    client, other, copy = (app.test_client() for _ in range(3))
    for browser in (client, other):
        if way == "token":
            browser.post("/login", data={"token": token, "csrf": csrf(browser, "/login")})
        else:
            browser.get(login_path(app))
    copy.set_cookie(name, client.get_cookie(name).value)
    assert copy.get("/").status_code == 200
    client.post("/logout", data={"csrf": csrf(client, "/")})
    assert [browser.get("/").status_code for browser in (client, copy, other)] == [303, 303, 200]


def test_a_link_logs_in_once(app):
    link = login_path(app)
    assert [app.test_client().get(link).status_code for _ in range(2)] == [303, 401]


def test_a_form_from_elsewhere_changes_nothing(app, shop):
    (client := app.test_client()).get(login_path(app))
    own = {"csrf": csrf(client, "/")}
    assert client.post("/projects/shop/start").status_code == 403
    assert client.post("/projects/shop/start", data=own, headers={"Sec-Fetch-Site": "same-site"}).status_code == 403
    assert shop.project.state == "new"
    assert 'name="confirmed"' in client.post("/projects/shop/start", data=own).text


@pytest.mark.parametrize(
    ("path", "status"),
    [("x", 404), ("/batches/9", 404), ("/jobs/none", 404), ("?more_words=-1", 400), ("/team?since=soon", 400),
     ("/translations?status=odd", 400), ("/translations?page=99999999999999999999", 200), ("/rounds?page=x", 200)],
)  # fmt: skip
def test_a_wrong_address_gets_a_page(app, path, status):
    (client := app.test_client()).get(login_path(app))
    response = client.get(f"/projects/shop{path}")
    assert (response.status_code, response.mimetype) == (status, "text/html")
