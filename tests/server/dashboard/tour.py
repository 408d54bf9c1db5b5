"""A project that has something to show on every page, and a walk through all of the dashboard's screens."""

import re
from urllib.parse import urljoin, urlsplit

from riffle.server.actions import documents, projects, retractions, sheets
from tests.server.dashboard.browsing import follow, press, says
from tests.support.desk import read_rows, write_rows
from tests.support.leads import Lead
from tests.support.projects import SPARE, german

LONG_ADDRESS = "https://example.org/" + "a-long-path/" * 8


def lived_in(office, model):
    shop = office(shuffles=2, always_promote=True, rate_per_word=0.1, currency="EUR", budget_words=900).stock()
    shop.start().finish_round().finish_round("a.translator.with.a.long.address@example.org").finish_round()
    shop.answer(shop.open()[0], f"{LONG_ADDRESS} 42 %s")
    projects.pause(shop.db, shop.project)
    lead = Lead(shop)
    lead.write("locale/a/deep/folder/with_a_long_name_of_a_file.po", ("Open %s", "Öffne %s"), f"See {LONG_ADDRESS}")
    lead.add()
    documents.deliver_all(shop.loop, [shop.project], lead.out)
    shop.add("labeled", SPARE[:2])
    retractions.retract(shop.db, shop.project, import_id="labeled.jsonl")
    sheets.export_batch(shop.loop, shop.project, sheet := shop.folder / "sheet.csv")
    rows = [row for row in read_rows(sheet) if row["source"].islower() and "/" not in row["source"]]
    sheets.import_batch(shop.db, shop.project, write_rows(shop.folder, rows[:1], german), "ben")
    projects.create(shop.db, "app", "en", "fr,ar", str(model), {})
    return shop


def screens(page, shop):
    """Shows each screen in turn, and yields its name."""
    home = page.url
    yield from _linked(page)
    for query in ("search=die", "status=suspect", "origin=model", "max_confidence=7"):
        page.goto(f"{home}projects/shop/translations?{query}")
        yield f"translations?{query}"

    follow(page, "Settings")
    page.get_by_label("Budget in words").fill("lots")
    press(page, "Save")
    says(page, "Nothing was saved")
    yield "wrong settings"
    press(page, "Archive the project")
    says(page, "Nothing has changed yet")
    yield "confirmation"

    follow(page, "Files")
    page.get_by_label("File", exact=True).set_input_files(shop.folder / "sheet.csv")
    press(page, "Preview")
    says(page, "Add to the project")
    yield "preview"
    follow(page, "Files")
    press(page, "Deliver")
    says(page, "by the model")
    yield "delivery"

    page.goto(f"{home}projects/nothing")
    yield "problem"
    press(page, "Log out")
    page.wait_for_url("**/login")
    yield "login"


def _linked(page):
    """One page of each kind that links lead to, so a new page joins the walk by itself."""
    home = page.url
    waiting, seen = [home], {"/"}
    while waiting:
        address = waiting.pop(0)
        if "text/html" not in page.request.head(address).headers["content-type"]:
            continue  # a download
        assert page.goto(address).ok, address
        for link in page.locator("a[href]").evaluate_all("links => links.map(link => link.href)"):
            if link.startswith(home) and "/projects/app" not in link and (kind := _kind(link)) not in seen:
                seen.add(kind)
                waiting.append(urljoin(link, urlsplit(link).path))
        yield _kind(address)


def _kind(address):
    return re.sub(r"/[0-9a-f]*[0-9][0-9a-f]*(?=/|$)", "/N", urlsplit(address).path)
