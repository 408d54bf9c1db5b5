import pytest
from lxml import html

from riffle.server.dashboard import login_path
from riffle.server.errors import RiffleError
from riffle.server.serving.app import create_app
from riffle.server.settings import merge
from riffle.server.web.services import Services

PAGE = "/projects/shop/settings"


@pytest.fixture
def shop(office):
    return office(budget_words=900, rate_per_word=1.125, code_patterns=r"{{\w+}}", spelling={"’": "'"})


@pytest.fixture
def client(shop):
    app = create_app(Services(shop.loop, shop.runner))
    (client := app.test_client()).get(login_path(app))
    return client


def form_of(response):
    return next(dict(form.fields) for form in html.fromstring(response.text).forms if "shown" in form.fields)


def test_an_older_tab_saves_only_what_was_edited_in_it(shop, client):
    older, before = form_of(client.get(PAGE)), shop.project.overrides
    shop.set(budget_words=100, currency="EUR")
    assert client.post(PAGE, data=older | {"rounds": "4"}).status_code == 303
    assert shop.project.overrides == before | {"budget_words": 100, "currency": "EUR", "rounds": 4}


def test_a_setting_that_both_tabs_changed_is_saved_only_after_a_second_look(shop, client):
    older = form_of(client.get(PAGE))
    shop.set(budget_words=100)
    refused = client.post(PAGE, data=older | {"budget_words": "800", "rounds": "4"})
    assert refused.status_code == 400 and "It was set to 100" in refused.text
    assert (shop.project.settings.budget_words, shop.project.settings.rounds) == (100, None)
    confirmation = client.post(PAGE, data=form_of(refused))
    client.post(PAGE, data=form_of(confirmation))
    assert (shop.project.settings.budget_words, shop.project.settings.rounds) == (800, 4)


def test_a_list_of_patterns_is_edited_in_the_form_in_which_it_is_shown(shop, client):
    form = form_of(client.get(PAGE))
    client.post(PAGE, data=form | {"code_patterns": form["code_patterns"].replace("]", ', "#a"]')})
    assert list(shop.project.settings.code_patterns) == [r"{{\w+}}", "#a"]


@pytest.mark.parametrize("name", ["budget_words", "round_words", "budget_money", "rate_per_word", "stall_hours"])
@pytest.mark.parametrize("typed", ["2.000", "2,000", "1.500", "1,5", "1.000,50", "1,000.50", "1.000.000", "2 000"])
def test_a_number_that_can_be_read_in_two_ways_is_refused(name, typed):
    with pytest.raises(RiffleError, match=r"two ways|no comma"):
        merge({"rate_per_sentence": 1}, {name: typed})


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [("budget_words", "20000", 20000), ("rate_per_word", "0.125", 0.125), ("rate_per_word", "1.1250", 1.125),
     ("rate_per_word", "1.50", 1.5), ("budget_money", "1500.500", 1500.5), ("plateau_gain", "1.125", 1.125),
     ("rate_per_word", 1.125, 1.125)],
)  # fmt: skip
def test_a_number_with_one_reading_is_taken(name, typed, value):
    assert merge({"rate_per_sentence": 1}, {name: typed})[name] == value
