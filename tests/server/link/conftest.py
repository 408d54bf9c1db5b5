import uuid

import lxml.html
import pytest

from riffle.selection import Budget
from riffle.server.actions import links
from riffle.server.reports.links import one_link
from riffle.server.serving.app import create_app
from riffle.server.store import invariants
from riffle.server.web.services import Services
from tests.support.desk import Desk


@pytest.fixture
def shop(tmp_path):
    yield (shop := Desk(tmp_path, rate_per_word=0.5, currency="EUR", budget_money=100, dev_sentences=0))
    assert invariants.breaches(shop.db) == []


@pytest.fixture
def http(shop):
    return create_app(Services(shop.loop, shop.runner)).test_client()


def sentences(http, link):
    forms = lxml.html.fromstring(http.get(link.url).text).forms
    return {form.get("data-uid"): form.find_class("source")[0].text_content() for form in forms}


def send(http, link, uid, text, **more):
    return http.post(link.url, json={"id": uuid.uuid4().hex, "uid": uid, "text": text} | more)


def stored(shop):
    return shop.db.column("SELECT text FROM translations WHERE task_id IS NOT NULL ORDER BY id")


@pytest.fixture
def link_to():
    def make(shop, who="ana", count=3, address="http://localhost"):
        return one_link(shop.db, shop.project, links.send(shop.loop, shop.project, who, Budget(count)).id, address)

    return make
