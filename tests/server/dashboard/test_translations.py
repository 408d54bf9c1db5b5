from playwright.sync_api import expect

from riffle.server.actions import segments
from tests.server.dashboard.browsing import confirm, follow, press, says
from tests.support.desk import Desk
from tests.support.leads import Lead


def test_a_translation_is_found_corrected_and_sent_back(visit, tmp_path):
    lead = Lead(shop := Desk(tmp_path, use_studio=False, rate_per_word=1))
    lead.add(lead.write("a.po", ("Copy %s now", "%s jetzt löschen"), ("Turn left", "Links abbiegen")))
    page = visit(shop)
    follow(page, "shop", "Translations")
    page.get_by_role("searchbox").fill("loschen")
    press(page, "Search")
    expect(page.locator("article mark")).to_have_text(["löschen"])
    page.get_by_text("Correct or send back").click()
    page.get_by_label("Your translation").fill("Jetzt kopieren")
    press(page, "Store the correction")
    says(page, "Nothing was stored")
    expect(page.get_by_label("Your translation")).to_have_value("Jetzt kopieren")
    page.get_by_label("Your translation").fill("%s jetzt kopieren")
    press(page, "Store the correction")
    says(page, "Corrected the translation in 1 place")
    expect(page.get_by_role("searchbox")).to_have_value("loschen")

    follow(page, "History")
    expect(page.locator("#history .text")).to_have_text(["%s jetzt kopieren", "%s jetzt löschen"])
    segments.correct(shop.db, shop.project, int(page.url.rpartition("/")[2]), "%s kopieren", "another lead")
    press(page, "Send back")
    says(page, "has changed since you opened the page")
    page.get_by_label("Comment for the translator").fill("Keep the last word")
    press(page, "Send back")
    confirm(page, "Send back", "1 task")
    follow(page, "Send a batch")
    assert [row["source"] for row in lead.order()] == ["Copy %s now"]


def test_every_wrong_setting_is_marked_and_a_project_is_archived(visit, tmp_path):
    page = visit(shop := Desk(tmp_path).stock())
    follow(page, "shop", "Settings")
    expect(page.locator("main .field:visible")).to_have_count(10)
    page.get_by_label("Budget in words").fill("lots")
    page.get_by_label("Share to review").fill("7")
    page.locator("details", has=page.locator("#shuffles")).locator("summary").click()
    page.get_by_label("shuffles", exact=True).fill("0")
    press(page, "Save")
    says(page, "Nothing was saved")
    marked = page.locator("[aria-invalid]:visible").evaluate_all("all => all.map(field => [field.name, field.value])")
    assert dict(marked) == {"budget_words": "lots", "review_share": "7", "shuffles": "0"}

    press(page, "Archive the project")
    confirm(page, "Archive")
    page.get_by_text("1 archived project").click()
    follow(page, "shop")
    press(page, "Take it out of the archive")
    says(page, "is out of the archive")
    assert not shop.status.archived
