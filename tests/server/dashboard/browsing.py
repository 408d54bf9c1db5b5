"""What a lead does in the browser."""

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def press(page, button):
    page.get_by_role("button", name=button, exact=True).first.click()


def confirm(page, button, effect=""):
    """Agree to what the confirmation says."""
    says(page, "Nothing has changed yet")
    expect(page.locator("main")).to_contain_text(effect)
    press(page, button)


def follow(page, *links):
    for link in links:
        page.get_by_role("link", name=link, exact=True).first.click()


def says(page, text):
    expect(page.locator("main")).to_contain_text(text)


def downloaded(page, path):
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    download.value.save_as(path)
    return path
