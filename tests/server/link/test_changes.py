"""What a link says and pays when the lead changes something while it is out."""

import lxml.html
import pytest

from riffle.server import clock
from riffle.server.actions import archiving, batches, links, retractions, segments, sheet_imports, sheets
from riffle.server.errors import Conflict
from riffle.server.store import tasks
from tests.server.link.conftest import send, sentences, stored
from tests.support.desk import Clock, read_rows
from tests.support.leads import Lead
from tests.support.projects import german


@pytest.fixture
def begun(shop, http, link_to):
    """A link of two sentences, and the task of the first, which is sent."""
    link = link_to(shop.stock(), count=2)
    task = tasks.by_uid(shop.db, shop.project.id, next(iter(sentences(http, link))))
    assert send(http, link, task.uid, german(task.source)).json["state"] == "sent"
    return link, task


def first_form(http, link):
    form = lxml.html.fromstring(http.get(link.url).text).forms[0]
    return form.get("data-state"), form.find("textarea").text.strip(), form.find_class("remark")[0].text_content()


def test_archiving_closes_a_link_that_is_partly_done(shop, http, begun):
    link, task = begun
    archiving.archive(shop.db, shop.project)
    assert (http.get(link.url).status_code, send(http, link, task.uid, "der die das").status_code) == (410, 409)
    sheet_imports.undo(shop.db, shop.project, 1)
    assert tasks.out(shop.db, shop.project.id) == []


def test_a_finished_link_gets_more_time_for_an_edit(shop, http, link_to, monkeypatch):
    monkeypatch.setattr(clock, "from_now", stopped := Clock())
    [(uid, source)] = sentences(http, link := link_to(shop.stock(), count=1)).items()
    send(http, link, uid, german(source))
    stopped.pass_days(400)
    batches.extend(shop.db, shop.project, link.batch_id)
    assert (send(http, link, uid, "der die das").json["state"], shop.owed()) == ("sent", {"ana": 1.5})


def test_a_closed_link_promises_no_more_pay(shop, http, link_to, monkeypatch):
    monkeypatch.setattr(clock, "from_now", stopped := Clock())
    link = link_to(shop.stock())
    stopped.pass_days(400)
    assert "The rest of this batch" not in http.get(link.url).text


def test_a_revoked_link_cannot_hold_money_again(shop, begun):
    links.revoke(shop.db, shop.project, begun[0].id)
    with pytest.raises(Conflict, match="revoked"):
        batches.extend(shop.db, shop.project, begun[0].batch_id)
    assert shop.status.spending.open_money == 0


def test_an_answer_that_is_corrected_or_retracted_says_that_it_is_not_in_use(shop, http, begun):
    link, task = begun
    segments.correct(shop.db, shop.project, task.segment_id, "die der das", "lead")
    edited = send(http, link, task.uid, "der die das").json
    assert edited["state"] == "held" and "corrected this sentence to “die der das”" in edited["remark"]
    segments.take_back_correction(shop.db, shop.project, task.segment_id)
    assert first_form(http, link) == ("sent", "der die das", "")
    retractions.retract(shop.db, shop.project, translator="ana")
    assert first_form(http, link) == ("held", "der die das", "The project lead has taken this answer out of use.")


def test_an_undo_leaves_the_text_with_its_author_even_after_work_was_done_again(shop, http, begun):
    link, task = begun
    segments.send_back(shop.db, shop.project, task.segment_id, "Too stiff.")
    assert "sent back" in send(http, link, task.uid, "from an old tab").json["message"]
    send(http, link, next(iter(sentences(http, link))), "der die das")
    sheet_imports.undo(shop.db, shop.project, 1)
    state, text, remark = first_form(http, link)
    assert (state, text, shop.owed()) == ("open", "der die das", {}) and "send it again" in remark
    assert (send(http, link, task.uid, text).json["state"], shop.owed()) == ("sent", {"ana": 1.5})


def test_a_name_that_is_put_right_holds_for_the_rest_of_the_link(shop, http, begun):
    link, _ = begun
    assert "Link 1" in " ".join(sheet_imports.move(shop.db, shop.project, 1, "anna").effects.sentences)
    uid, source = list(sentences(http, link).items())[1]
    assert "earned 3.00 EUR" in send(http, link, uid, german(source)).json["tally"]["pay"]
    assert shop.owed() == {"anna": 3}


def test_a_row_that_another_person_did_in_a_sheet_leaves_the_link(shop, http, begun):
    link, task = begun
    sheets.write_again(shop.db, shop.project, link.batch_id, path := shop.folder / "rest.csv")
    shop.take(rows := read_rows(path), "ben")
    assert list(sentences(http, link)) == [task.uid]
    assert send(http, link, rows[0]["id"], "der die das").status_code == 409


def test_a_request_that_is_overtaken_does_not_undo_the_later_edit(shop, http, begun):
    link, task = begun
    send(http, link, task.uid, "der die das", replaces=["the slow one"])
    send(http, link, task.uid, "die der das", id="the slow one")
    assert stored(shop)[-1] == "der die das"


def test_a_second_translator_sees_neither_the_first_ones_name_nor_their_text(shop, http, link_to):
    texts = {"Water the plants today.": "Gieße heute die Pflanzen.", "Close every window.": "Schließe alle Fenster."}
    shop.set(second_share=1)
    (lead := Lead(shop)).add(lead.write("a.po", *texts))
    first = link_to(shop, "ana@example.org", count=2)
    for uid, source in sentences(http, first).items():
        send(http, first, uid, texts[source])
    page = http.get(link_to(shop, "ben", count=2).url).text
    assert page.count("<form") == 2 and not [each for each in ("ana@", *texts.values()) if each in page]
