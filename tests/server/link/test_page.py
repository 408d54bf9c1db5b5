"""A translator with a phone and a poor connection, in Chromium."""

import pytest
from playwright.sync_api import expect

from riffle.server.actions import links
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


def stored(shop):
    return shop.db.column("SELECT text FROM translations WHERE task_id IS NOT NULL ORDER BY id")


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


def test_text_survives_a_reload_a_lost_connection_a_lost_reply_and_a_revocation(opened, phone):
    first, second, third = phone.get_by_role("form").all()
    phone.wait_for_function("() => caches.match(location.href).then(kept => window.kept = kept) && window.kept")
    first.get_by_role("textbox").fill("نصف")
    phone.context.set_offline(True)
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
    phone.context.set_offline(False)
    phone.wait_for_function("() => isRestored()")
    phone.reload()
    expect(third.get_by_role("status")).to_contain_text("Sent.")
    expect(second.get_by_role("status")).to_contain_text("bad source")
    assert (stored(opened), opened.owed()) == ([ARABIC], {"ana": 4})

    links.revoke(opened.db, opened.project, 1)
    phone.reload()
    expect(phone.locator("body")).to_contain_text("The project lead has closed this link.")
    expect(phone.get_by_role("listitem")).to_have_text(["Sentence 1نصف"])
    assert serious_violations(phone) == []


def test_the_next_page_opens_without_a_connection_and_names_what_is_unsent_on_others(
    tmp_path, serve_office, link_to, phone
):
    shop = Desk(tmp_path).stock()
    phone.goto(link_to(shop, count=12, address=serve_office(shop)).url)
    phone.wait_for_function("() => caches.match('?page=2').then(kept => window.kept = kept) && window.kept")
    phone.get_by_label("Translation of sentence 10").fill("der die")
    phone.context.set_offline(True)
    phone.get_by_role("link", name="Next").tap()
    expect(phone.locator("form h2")).to_have_text(["Sentence 11", "Sentence 12"])
    expect(phone.get_by_role("listitem")).to_have_text(["Sentence 10der die"])
