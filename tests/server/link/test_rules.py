"""A link keeps the rules of a sheet, and opens one person's work alone."""

import json

import pytest

from riffle.integration.formats.limits import MAX_SEGMENT_CHARACTERS
from riffle.server import clock
from riffle.server.access import tokens
from riffle.server.actions import batches, links, sheet_imports, suspects
from riffle.server.reports.translations import list_translations
from riffle.server.text import without_secrets
from tests.server.link.conftest import send, sentences, stored
from tests.support.commands import eventually
from tests.support.desk import Clock
from tests.support.leads import Lead
from tests.support.projects import german


def test_a_link_opens_its_own_batch_alone(shop, http, link_to):
    ana, ben = link_to(shop.stock()), link_to(shop, "ben")
    own, others = sentences(http, ana), sentences(http, ben)
    assert len(own) == len(others) == 3 and not own.keys() & others.keys()
    assert send(http, ana, next(iter(others)), "ist und die").status_code == 404
    assert (
        http.get(ana.url[:-1]).status_code
        == send(http, ana.model_copy(update={"url": ana.url[:-1]}), "", "").status_code
        == 404
    )
    assert (stored(shop), without_secrets(ana.url)) == ([], "http://localhost/link/[secret]")


def test_a_repeat_is_stored_and_paid_once_and_does_not_undo_a_later_edit(shop, http, link_to):
    link = link_to(shop.stock())
    uid, source = next(iter(sentences(http, link).items()))
    for text, name in [(german(source), "the first"), (german(source), "a new one"), ("der die das", "an edit")] * 2:
        answer = send(http, link, uid, text, id=name.ljust(8)).json
    assert (stored(shop), shop.owed()) == ([german(source), "der die das"], {"ana": 1.5})
    assert answer["tally"]["progress"] == "Done: 1 of 3 sentences, 3 of 9 words."
    assert "earned 1.50 EUR" in answer["tally"]["pay"] and "pays 3.00 EUR" in answer["tally"]["pay"]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"text": " "}, 400),
        ({"text": "a" * (MAX_SEGMENT_CHARACTERS + 1)}, 400),
        ({"text": "\ud800"}, 400),
        ({"text": "a" * 2**20}, 413),
    ],
    ids=["blank", "long", "surrogate", "huge"],
)
def test_a_bad_submission_stores_nothing(shop, http, link_to, body, status):
    link = link_to(shop.stock())
    refusal = http.post(link.url, data=json.dumps({"id": "a" * 8, "uid": next(iter(sentences(http, link)))} | body))
    assert (refusal.status_code, bool(refusal.json["message"]), stored(shop)) == (status, True, [])


def test_a_link_expires_is_extended_and_is_revoked_for_good(shop, http, link_to, monkeypatch):
    monkeypatch.setattr(clock, "from_now", stopped := Clock())
    link = link_to(shop.stock())
    first, second, _ = (rows := sentences(http, link))
    stopped.pass_days(400)
    assert (http.get(link.url).status_code, send(http, link, first, "der die das").status_code) == (410, 409)
    batches.extend(shop.db, shop.project, link.batch_id)
    assert send(http, link, first, german(rows[first])).json["state"] == "sent"
    assert links.revoke(shop.db, shop.project, link.id).tasks == 2
    assert (shop.status.spending.open_money, shop.owed()) == (0, {"ana": 1.5})
    assert (sentences(http, link), send(http, link, second, "der die das").status_code) == ({}, 409)


def test_work_that_is_sent_back_or_undone_comes_to_the_same_link(shop, http, link_to):
    link = link_to(shop.stock(), count=1)
    [(uid, source)] = sentences(http, link).items()
    send(http, link, uid, german(source))
    sheet_imports.undo(shop.db, shop.project, 1)
    assert (shop.owed(), send(http, link, uid, german(source)).json["state"]) == ({}, "sent")
    [version] = list_translations(shop.db, shop.project, translator="ana", status="accepted").items
    suspects.send_back(shop.db, shop.project, version.id, "Too stiff.")
    [again] = sentences(http, link)
    assert "Too stiff." in http.get(link.url).text
    assert "sent back" in send(http, link, again, german(source)).json["objection"]["messages"][0]
    assert (send(http, link, again, "der die das").json["state"], shop.owed()) == ("sent", {"ana": 1.5})


def test_a_page_of_long_sentences_with_all_their_context_is_under_100_kb(shop, http, link_to):
    def sentence(number):
        return f"<b>{number}</b> %s " + " ".join(chr(0x1200 + (number + at) % 70) * 5 for at in range(30))

    lead = Lead(shop)
    shop.set(budget_money=10_000)
    lead.write("app.po", *(sentence(n) if n % 3 == 0 else (sentence(n), sentence(n + 9)) for n in range(45)))
    lead.add()
    page = http.get(link_to(shop, count=15).url)
    assert page.text.count("% match") == 3 * page.text.count("<form") > 0
    assert len(page.data) < 100_000


def test_the_api_makes_and_revokes_a_link_and_a_reader_does_not_get_its_address(shop, http):
    admin, reader = ({"Authorization": f"Bearer {tokens.create(shop.db, s, scope=s)}"} for s in ("admin", "read"))
    shop.stock()
    job = http.post("/api/v1/projects/shop/links", json={"translator": "ana", "count": 2}, headers=admin).location
    assert "/link/" not in str(eventually(lambda: http.get(job, headers=reader).json["result"]))
    [seen] = http.get("/api/v1/projects/shop/links", headers=reader).json["items"]
    url = http.get("/api/v1/projects/shop/links/1", headers=admin).json["url"]
    assert (seen["url"], seen["sentences"], http.get(url).status_code) == (None, 2, 200)
    assert http.post("/api/v1/projects/shop/links/1/revoke", json={}, headers=admin).json["tasks"] == 2
    assert http.get(url).status_code == 410
