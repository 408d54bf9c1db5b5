"""A translator with a phone and a poor connection, in Chromium."""

import re
import sqlite3

import pytest
from playwright.sync_api import expect

from riffle.server.actions import links, sheet_imports, suspects
from tests.server.link.conftest import stored
from tests.support.accessibility import overflow, serious_violations
from tests.support.desk import Desk
from tests.support.leads import Lead

SOURCES = [
    "%s could not open the <b>file</b>.",
    f"See https://example.org/{'long' * 30} for <script>window.ran=1</script>",
    "Remove it before use.",
]
ARABIC = "أزلها قبل الاستخدام."

expect.set_options(timeout=30_000)


@pytest.fixture
def opened(tmp_path, serve_office, link_to, phone):
    """A project from English into Arabic, whose link is open on the phone."""
    lead, problems = Lead(shop := Desk(tmp_path, ("en", "ar"), rate_per_word=1, dev_sentences=0)), []
    lead.pairs("memory", ("Remove it after use.", "أزلها بعد الاستخدام."))
    lead.write("manual.po", *SOURCES, language="ar")
    lead.add()
    link = link_to(shop, address=serve_office(shop))
    phone.on("pageerror", lambda error: problems.append(error))
    phone.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
    phone.on("request", lambda request: request.url.startswith(link.url) or problems.append(request.url))
    phone.goto(link.url)
    yield shop
    assert not problems


@pytest.fixture
def set_offline(phone, outage):
    """The server hangs up too, as Chromium's own offline mode can let a request through just after a reload."""

    def switch(is_offline):
        outage.set() if is_offline else outage.clear()
        phone.context.set_offline(is_offline)

    return switch


def test_a_translator_inserts_codes_and_sees_the_findings_before_anything_is_stored(opened, phone):
    first, _, third = phone.get_by_role("form").all()
    expect(third).to_contain_text("In manual.po")
    assert (third.locator("del").inner_text(), third.locator("ins").inner_text()) == ("after", "before")
    box = first.get_by_role("textbox")
    box.fill("تعذر فتح الملف.")
    box.press("Control+Enter")
    expect(first.get_by_role("alert")).to_contain_text("%s")
    assert (stored(opened), serious_violations(phone), overflow(phone), phone.evaluate("window.ran")) == (
        [],
        [],
        0,
        None,
    )

    box.fill("")
    for code, text in [("%s", " تعذر عليه فتح "), ("<b>", "الملف"), ("</b>", ".")]:
        first.get_by_role("button", name=f"Insert {code}").tap()
        phone.keyboard.insert_text(text)
    assert box.get_attribute("dir") == "rtl" and box.input_value().startswith("\u2066%s\u2069")
    for key in ["Tab"] * 4 + ["Enter"]:
        phone.keyboard.press(key)
    expect(first.get_by_role("status")).to_contain_text("Sent.")
    assert stored(opened) == ["%s تعذر عليه فتح <b>الملف</b>."]
    expect(phone.locator("header")).to_contain_text("Done: 1 of 3 sentences")

    third.get_by_role("textbox").fill(f"{ARABIC} %d")
    third.get_by_role("button", name="Send", exact=True).tap()
    third.get_by_role("button", name="send it as it is").tap()
    expect(third.get_by_role("status")).to_contain_text("not in use")
    phone.set_viewport_size({"width": 1280, "height": 800})
    phone.reload()
    expect(third.locator(".remark")).to_contain_text("%d")
    assert serious_violations(phone) == []


def test_text_survives_a_reload_a_lost_connection_a_lost_reply_and_a_revocation(opened, phone, set_offline):
    first, second, third = phone.get_by_role("form").all()
    phone.wait_for_function("() => caches.match(location.href).then(kept => window.kept = kept) && window.kept")
    first.get_by_role("textbox").fill("نصف")
    set_offline(True)
    third.get_by_role("textbox").fill(ARABIC)
    third.get_by_role("button", name="Send", exact=True).tap()
    second.get_by_role("button", name="Bad source").tap()
    phone.reload()
    expect(third.get_by_role("status")).to_contain_text("Waiting to be sent")
    assert (first.get_by_role("textbox").input_value(), stored(opened)) == ("نصف", [])

    phone.evaluate("""() => {
        const send = fetch;
        window.fetch = (...request) => send(...request).then(() => { window.fetch = send; throw new Error("lost"); });
        window.isRestored = () => fetch === send;
    }""")
    set_offline(False)
    phone.wait_for_function("() => isRestored()")
    phone.reload()
    expect(third.get_by_role("status")).to_contain_text("Sent.")
    expect(second.get_by_role("status")).to_contain_text("bad source")
    assert (stored(opened), opened.owed()) == ([ARABIC], {"ana": 4})

    links.revoke(opened.db, opened.project, 1)
    phone.reload()
    expect(phone.locator("body")).to_contain_text("The project lead has closed this link.")
    expect(phone.get_by_role("listitem")).to_have_text([f"Sentence 1{SOURCES[0]}نصف"])
    assert serious_violations(phone) == []


def test_the_next_page_opens_without_a_connection_and_names_what_is_unsent_on_others(
    tmp_path, serve_office, link_to, phone, set_offline
):
    shop = Desk(tmp_path).stock()
    phone.goto(link_to(shop, count=12, address=serve_office(shop)).url)
    phone.wait_for_function("() => caches.match('?page=2').then(kept => window.kept = kept) && window.kept")
    phone.get_by_label("Translation of sentence 10").fill("der die")
    set_offline(True)
    phone.get_by_role("link", name="Next").tap()
    expect(phone.locator("form h2")).to_have_text(["Sentence 11", "Sentence 12"])
    expect(phone.get_by_role("listitem")).to_have_text([re.compile("Sentence 10.+der die$")])


def send_in(form, text):
    form.get_by_role("textbox").fill(text)
    form.get_by_role("button", name="Send", exact=True).tap()
    expect(form.get_by_role("status")).to_contain_text("Sent.")


def test_what_a_restored_backup_lacks_is_sent_again_but_not_what_was_undone(opened, phone):
    third = phone.get_by_role("form").nth(2)
    opened.db.conn.backup(backup := sqlite3.connect(":memory:"))
    send_in(third, ARABIC)
    backup.backup(opened.db.conn)
    backup.close()
    assert stored(opened) == []
    phone.reload()
    expect(phone.locator("header")).to_contain_text("Done: 1 of 3 sentences")
    assert (stored(opened), opened.owed()) == ([ARABIC], {"ana": 4})

    sheet_imports.undo(opened.db, opened.project, 1)
    phone.reload()
    expect(third.locator(".remark")).to_contain_text("taken this answer back")
    assert (third.get_by_role("textbox").input_value(), third.get_by_role("status").inner_text()) == (ARABIC, "")


def test_an_unsent_edit_is_in_every_tab_and_outlives_a_sending_back(opened, phone):
    send_in(phone.get_by_role("form").nth(2), ARABIC)
    (other := phone.context.new_page()).goto(phone.url)
    other.get_by_label("Translation of sentence 3").fill("نصف")
    expect(phone.get_by_label("Translation of sentence 3")).to_have_value("نصف")
    suspects.send_back(opened.db, opened.project, opened.db.value("SELECT max(id) FROM translations"), "Too stiff.")
    phone.reload()
    expect(phone.locator(".remark").nth(2)).to_contain_text("Too stiff.")
    expect(phone.get_by_label("Translation of sentence 3")).to_have_value("نصف")
    expect(phone.get_by_role("listitem")).to_have_count(0)
