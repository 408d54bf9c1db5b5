"""A translator and a reviewer in a real Label Studio, with Riffle behind it."""

from dataclasses import replace
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from riffle.integration.studio import client as client_module
from riffle.integration.studio.client import Studio, project_path
from riffle.server.loop.channels.studio import StudioChannel
from riffle.server.store import studio_links
from tests.support import browser as person
from tests.support.desk import Desk
from tests.support.leads import Lead

pytestmark = pytest.mark.studio

ANA, REVIEWER = "ana@example.org", "rev@example.org"
OPENED = "%s تعذر عليه فتح <b>الملف</b>."
# From left to right, the characters of the first code that a line shows.
FIRST_CODE = """line => {
    const range = document.createRange(), walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT), found = [];
    while (walker.nextNode() && !walker.currentNode.data.includes("%s"));
    for (const at of [0, 1].map(step => walker.currentNode.data.indexOf("%s") + step)) {
        range.setStart(walker.currentNode, at);
        range.setEnd(walker.currentNode, at + 1);
        found.push((range.getBoundingClientRect().left - line.getBoundingClientRect().left) / line.clientWidth);
    }
    return found;
}"""

expect.set_options(timeout=60_000)


@pytest.fixture
def start(tmp_path, studio, serve_office, monkeypatch):
    monkeypatch.setattr(client_module, "AT_WORK", timedelta(days=-1))

    def started(languages, *entries, **settings):
        shop = Desk(tmp_path, languages, rate_per_word=1, **settings)
        shop.loop = replace(
            shop.loop, channel=StudioChannel(shop.workspace, Studio(studio.url, studio.api_key), serve_office(shop))
        )
        lead = Lead(shop)
        lead.pairs("dev", ("A reference", "Eine Referenz"))
        lead.pairs("test", ("Another one", "Noch eine"))
        lead.write("manual.po", *entries, language=languages[1])
        lead.add()
        return shop.start()

    return started


def project_id(shop, screen="translate"):
    return studio_links.every(shop.db, shop.project.id)[screen].studio_id


def poll(shop):
    shop.loop.channel.exchange(shop.project)


def test_arabic_on_a_phone_with_context_and_findings(start, studio, api, phone):
    near = "%s could not save the <b>file</b>.", "%s تعذر عليه حفظ <b>الملف</b>."
    sources = "%s could not open the <b>file</b>.", f"See https://example.org/{'long' * 30}"
    shop = start(("en", "ar"), near, *sources)
    phone.goto(Studio(studio.url, studio.api_key).invite_url())
    assert person.is_within_screen(phone.locator("#email"))
    person.log_in(phone, studio, ANA)
    phone.goto(studio.url + project_path(project_id(shop)))
    begin = phone.get_by_role("button", name="Label All Tasks")
    assert person.is_within_screen(begin)
    begin.tap()

    assert person.shown_draft(phone).startswith("\u2066%s\u2069")
    assert person.edit_box(phone).evaluate("box => getComputedStyle(box).direction") == "rtl"
    expect(phone.locator(".riffle-before")).to_contain_text(f"In manual.po, after{near[0]}{near[1]}")
    expect(phone.locator(".riffle-matches ins")).to_have_text("open")
    percent, letter = phone.locator(".riffle-before .translation").evaluate(FIRST_CODE)
    assert 0.8 < percent < letter
    submit = phone.get_by_test_id("bottombar-submit-button")
    assert person.is_within_screen(submit)
    person.edit_box(phone).fill("تعذر عليه فتح الملف.")
    submit.tap()
    expect(phone.locator(".riffle-findings")).to_contain_text("%s")
    assert not api.tasks(project_id(shop))[0]["annotations"]
    expect(submit).to_be_enabled()
    person.submit(phone, OPENED.replace("%s", "\u2066%s\u2069"))

    expect(phone.locator(".riffle-findings")).to_be_empty()
    assert person.is_within_screen(phone.locator(".riffle-main .lsf-richtext__line"))
    poll(shop)
    assert shop.labeled()[sources[0]] == OPENED
    done, following = api.tasks(project_id(shop))
    assert "فتح" in following["data"]["before"]

    phone.context.clear_cookies()
    person.log_in(phone, studio, "ben@example.org")
    phone.goto(f"{studio.url}{project_path(project_id(shop))}?task={done['id']}")
    person.edit_box(phone).fill(f"{OPENED} %d")
    person.edit_box(phone).press("Tab")
    update = phone.get_by_test_id("bottombar-update-button")
    assert person.is_within_screen(update)
    update.tap()
    expect(phone.locator(".riffle-findings")).to_contain_text("%d")
    with phone.expect_response(lambda response: response.request.method == "PATCH" and "/annotations/" in response.url):
        phone.get_by_role("button", name="save it as it is").tap()
    poll(shop)
    assert "The earlier text stays in use." in api.tasks(project_id(shop))[0]["data"]["remark"]
    assert shop.db.column("SELECT translator FROM translations WHERE task_id IS NOT NULL") == [ANA, "ben@example.org"]


def test_the_queue_gives_returned_work_to_its_author_and_a_second_translation_to_another(start, studio, api, browser):
    shop = start(("en", "de"), "open the file", "save a file", review_share=1, second_share=1)
    pages = {email: person.new_page(browser) for email in (ANA, REVIEWER)}
    for email, page in pages.items():
        person.log_in(page, studio, email)

    def offered(email, screen="translate"):
        response = pages[email].request.post(
            f"{studio.url}/api/dm/actions?id=next_task&project={project_id(shop, screen)}", data={}
        )
        return response.json() if response.ok else None

    def answer(email, task, text, *more):
        body = {"result": [*api.result(text), *more]}
        assert pages[email].request.post(f"{studio.url}/api/tasks/{task['id']}/annotations/", data=body).ok
        poll(shop)

    answer(ANA, offered(ANA), "ist die Datei")
    assert offered(ANA, "review") is None
    verdict = {"from_name": "verdict", "to_name": "source", "type": "choices", "value": {"choices": ["returned"]}}
    answer(REVIEWER, offered(REVIEWER, "review"), "ist die Akte", verdict)
    poll(shop)  # reviews are read after the other tasks are sent
    redo = offered(ANA)
    assert redo["predictions"][0]["result"][0]["value"]["text"] == ["ist die Akte"]
    answer(ANA, redo, "ist die Akte")
    answer(ANA, offered(ANA), "und das Datei")
    assert offered(ANA) is None
    assert offered(REVIEWER)["data"]["remark"] == f"This is a second translation, for anyone but {ANA}."
    for page in pages.values():
        page.context.close()
