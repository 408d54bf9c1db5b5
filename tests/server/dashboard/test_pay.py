import csv

from playwright.sync_api import expect

from riffle.server.actions import sheets
from riffle.server.reports.statement import statement
from tests.server.dashboard.browsing import confirm, follow, press, says
from tests.support.accessibility import serious_violations
from tests.support.desk import Desk
from tests.support.projects import german


def export(shop):
    sheets.export_batch(shop.loop, shop.project, shop.folder / "out.csv")
    return rows_of(shop.folder / "out.csv")


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def hand_in(shop, rows, who):
    lines = (f"{row['id']},{row['source']},{german(row['source'])}" for row in rows)
    (shop.folder / "back.csv").write_text("\n".join(["id,source,translation", *lines]))
    sheets.import_batch(shop.db, shop.project, shop.folder / "back.csv", who)


def owed(shop):
    return {row.translator: row.amount for row in statement(shop.db, shop.project)}


def test_a_batch_is_downloaded_again_extended_and_cancelled_on_its_page(office, visit):
    shop = office(rate_per_word=0.5, currency="EUR").stock()
    rows, page = export(shop), visit(shop)
    follow(page, "shop", "Batches", "Batch 1")
    says(page, "6 open until")
    page.get_by_label("Format").select_option(".csv")
    with page.expect_download() as again:
        press(page, "Download again")
    assert rows_of(again.value.path()) == rows
    page.get_by_label("Days from now").fill("40")
    press(page, "Extend")
    confirm(page, "Extend", "Reserved until")
    says(page, "Batch 1 is extended")

    press(page, "Cancel the batch")
    follow(page, "Go back")
    assert shop.status.spending.open_words == 18
    press(page, "Cancel the batch")
    says(page, "No longer reserved: 6 tasks")
    hand_in(shop, rows[:2], "ben")
    press(page, "Cancel the batch")
    says(page, "The project has changed")
    assert shop.status.spending.open_words == 12
    confirm(page, "Cancel the batch", "No longer reserved: 4 tasks")
    says(page, "Batch 1 is cancelled")

    shop.set(budget_words=6)
    hand_in(shop, rows[2:], "ben")
    shop.set(budget_words=18)
    page.reload()
    says(page, "did not cover: 4 tasks")
    press(page, "Pay from the free budget")
    confirm(page, "Pay", "The statement of ben gains 12 words")
    says(page, "Paid for 4 tasks")
    assert owed(shop) == {"ben": 9}


def test_rates_are_set_and_a_sheets_import_is_moved_and_undone(office, visit):
    shop = office(rate_per_word=0.5, currency="EUR").stock()
    rows, page = export(shop), visit(shop)
    hand_in(shop, rows[:2], "ben")
    hand_in(shop, rows[2:5], "anna")
    follow(page, "shop", "Team")
    for typed, answer in (("0,0125", "no comma"), ("0.0125", "per word 0.0125")):
        page.get_by_text("Give a person their own rates").click()
        page.get_by_label("Person").fill("ana")
        page.get_by_label("Per word").fill(typed)
        press(page, "Set the rates")
        says(page, answer)
    confirm(page, "Change the rates")

    follow(page, "Batches")
    says(page, "Sheets that came back")
    page.get_by_label("Move back.csv to").first.fill("ana")
    press(page, "Move")
    confirm(page, "Move", "The statement of anna loses 9 words")
    says(page, "moved from anna")
    follow(page, "Team")
    says(page, "By rate")
    page.get_by_label("Split the file by rate").check()
    with page.expect_download() as file:
        press(page, "Download CSV")
    assert [float(row["amount"]) for row in rows_of(file.value.path())] == [0.11, 3, 3.11]
    expect(page.locator(".with-total tbody td:last-child")).to_have_text(["0.11", "3.00", "3.11"])

    follow(page, "Batches")
    press(page, "Undo")
    confirm(page, "Undo the import", "The statement of ana loses")
    says(page, "The import is undone")
    assert owed(shop) == {"ben": 3}


def test_a_new_budget_is_confirmed_and_another_setting_is_saved_at_once(office, visit):
    shop = office().stock()
    page = visit(shop)
    follow(page, "shop", "Settings")
    page.get_by_label("budget_words").fill("500")
    press(page, "Save")
    says(page, "from no limit to 500 words")
    assert shop.project.settings.budget_words is None
    confirm(page, "Save")
    says(page, "The settings are saved")
    page.get_by_label("Most rounds").fill("2")
    press(page, "Save")
    expect(page.get_by_label("Most rounds")).to_have_attribute("value", "2")
    assert (shop.project.settings.budget_words, shop.project.settings.rounds) == (500, 2)


def test_a_link_is_made_and_revoked(tmp_path, visit):
    page = visit(Desk(tmp_path, rate_per_word=1).stock())
    follow(page, "shop", "Batches")
    page.get_by_label("Person").fill("ana")
    press(page, "Make a link")
    confirm(page, "Make the link", "for ana")
    address = page.locator("code.copy").inner_text()
    assert "Sentences for" in page.request.get(address).text()
    follow(page, "Batches")
    assert serious_violations(page) == []
    press(page, "Revoke")
    confirm(page, "Revoke the link")
    says(page, "Link 1 is revoked")
    assert page.request.get(address).status == 410
