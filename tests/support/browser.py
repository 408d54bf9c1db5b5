"""Chromium, and what a translator or a reviewer does with it in Label Studio."""

import os
import shutil

import pytest

from riffle.integration.studio.client import Studio, project_path

PASSWORD = "a-test-password"
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
LOOPBACK_ONLY = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"]


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield launch(playwright)


def launch(playwright):
    names = [os.environ.get("RIFFLE_TEST_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    found = next(filter(None, map(shutil.which, names)), None)  # else Playwright's own: `playwright install chromium`
    return playwright.chromium.launch(executable_path=found, args=[*QUIET, *LOOPBACK_ONLY])


@pytest.fixture
def page(browser):
    page = new_page(browser)
    yield page
    page.context.close()


@pytest.fixture
def phone(browser):
    page = new_page(browser, viewport={"width": 390, "height": 760}, is_mobile=True, has_touch=True)
    yield page
    page.context.close()


def new_page(browser, **device):
    """A page with cookies of its own."""
    context = browser.new_context(**{"viewport": {"width": 1280, "height": 800}} | device)
    context.set_default_timeout(120_000)
    return context.new_page()


def is_within_screen(element):
    return element.evaluate(
        """element => {
            const box = element.getBoundingClientRect(), screen = document.documentElement;
            const fits = box.left >= 0 && box.right <= screen.clientWidth && box.bottom <= screen.clientHeight;
            return fits && element.scrollWidth <= element.clientWidth + 1;
        }"""
    )


def log_in(page, studio, email=None):
    """As the lead, or as `email`, who signs up through the invitation the first time."""
    login = {"email": email, "password": PASSWORD} if email else studio.login._asdict()
    if not _send_form(page, f"{studio.url}/user/login/", login):
        invitation = Studio(studio.url, studio.api_key).invite_url()
        assert _send_form(page, invitation, {**login, "how_find_us": "Other"}), f"{login['email']} cannot log in"


def _send_form(page, url, fields):
    """Post with the page's cookies, without loading the front page that follows, which takes seconds."""
    page.request.get(url, max_redirects=0)
    token = next(cookie["value"] for cookie in page.context.cookies(url) if cookie["name"] == "csrftoken")
    form = {**fields, "csrfmiddlewaretoken": token, "persist_session": "on"}
    return page.request.post(url, form=form, max_redirects=0).status == 302


def start_labeling(page, studio, project_id):
    page.goto(studio.url + project_path(project_id))
    page.get_by_role("button", name="Label All Tasks").click()
    edit_box(page).wait_for()


def edit_box(page):
    return page.locator(".riffle-translation textarea:visible").first


def shown_source(page):
    return page.locator(".riffle-main .lsf-htx-richtext").inner_text().strip()


def shown_draft(page):
    return edit_box(page).input_value()


def submit(page, text=None):
    """Submit `text`, or the box as it is. On the review screen that corrects, or accepts."""
    if text is not None:
        edit_box(page).fill(text)
    _finish(page, "submit")


def skip(page):
    _finish(page, "skip")


def flag_bad_source(page):
    page.get_by_role("checkbox", name="Bad source").check()
    _finish(page, "submit")


def return_to_translator(page, comment):
    page.get_by_role("checkbox", name="Return to translator").check()
    page.locator(".riffle-comment textarea:visible").fill(comment)
    _finish(page, "submit")


def edit_answer(page, studio, project_id, task_id, text):
    """Reopen a submitted task and change its translation."""
    page.goto(f"{studio.url}{project_path(project_id)}?task={task_id}")
    edit_box(page).fill(text)
    edit_box(page).press("Tab")
    with page.expect_response(lambda response: response.request.method == "PATCH" and "/annotations/" in response.url):
        page.get_by_test_id("bottombar-update-button").click()


def _finish(page, button):
    """Click, then wait until the next task is on the screen, or the queue has run out."""
    old_box = edit_box(page).element_handle()
    with page.expect_response(lambda response: "id=next_task" in response.url) as following:
        page.get_by_test_id(f"bottombar-{button}-button").click()
    if following.value.ok:
        old_box.wait_for_element_state("hidden")
        edit_box(page).wait_for()
