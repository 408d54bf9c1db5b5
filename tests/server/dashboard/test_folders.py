import json
import zipfile

from playwright.sync_api import expect

from riffle.server.actions import imports
from tests.server.dashboard.browsing import confirm, downloaded, follow, press, says

HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
CATALOGUE = HEADER + 'msgid "Open\\n%s"\nmsgstr "Öffne\\n%s"\n\n#, fuzzy\nmsgid "Save it"\nmsgstr "Sichern"\n'


def preview(page, folder, files):
    with zipfile.ZipFile(folder / "docs.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    page.get_by_label("File", exact=True).set_input_files(folder / "docs.zip")
    press(page, "Preview")


def test_a_folder_is_added_corrected_delivered_updated_and_undone(office, visit, tmp_path):
    page = visit(office())
    follow(page, "shop", "Files")
    preview(page, tmp_path, {"faq/index.po": CATALOGUE, "old.txt": "42", "logo.png": ""})
    says(page, "Finished, and so not bought: 1 unit")
    says(page, "1 file left out")
    assert page.get_by_role("cell", name="faq/index.po").first.is_visible()
    press(page, "Add to the project")
    says(page, "The folder is in the project")

    follow(page, "Files", "faq/index.po")
    page.get_by_label("Search the texts").fill("open")
    press(page, "Search")
    says(page, "1 unit found")
    page.get_by_text("Correct", exact=True).click()
    page.get_by_label("Correction of unit 1").fill("Mach auf")
    press(page, "Store the correction")
    says(page, "Nothing was stored")
    expect(page.get_by_label("Correction of unit 1")).to_have_value("Mach auf")
    page.get_by_label("Correction of unit 1").fill("Mach auf\n%s")
    press(page, "Store the correction")
    says(page, "corrected in Riffle")
    assert page.locator("dd .text").all_inner_texts() == ["Open\n%s", "Mach auf\n%s"]

    follow(page, "Files")
    page.get_by_label("Names").fill("{lang}/{dir}/{name}")
    page.get_by_label("Least confidence").fill("0.5")
    says(page, "Deliver every file")
    press(page, "Deliver all")
    page.get_by_text("Each file").click()
    says(page, "1 row to check")
    delivered = zipfile.ZipFile(downloaded(page, tmp_path / "out.zip")).read("shop-delivery/de/faq/index.po")
    assert b"Mach auf\\n" in delivered and b"\\r" not in delivered
    with page.expect_download() as report:
        follow(page, "Report as JSON")
    assert json.loads(report.value.path().read_text())["to_check"] == 1

    follow(page, "Files", "faq/index.po")
    page.get_by_text("Correct", exact=True).first.click()
    press(page, "Take the correction back")
    says(page, "Öffne")

    follow(page, "Files")
    preview(page, tmp_path, {"faq/index.po": CATALOGUE + '\nmsgid "Close"\nmsgstr ""\n'})
    says(page, "1 changed, 1 gone")
    press(page, "Add to the project")
    says(page, "The folder is in the project")
    follow(page, "Files")
    press(page, "Undo its last add")
    confirm(page, "Undo", "the last add of docs")
    says(page, "the undone folder docs")
    follow(page, "Files", "History")
    says(page, "Every version")
    expect(page.locator("tbody .badge")).to_have_text(["undone", "current", "current"])


def test_siblings_are_created_stocked_and_delivered_together(office, visit, tiny_t5, tmp_path):
    page = visit(office())
    follow(page, "New project")
    for label, value in {
        "Name": "site",
        "Source language": "en",
        "Target language": "de,fr",
        "Base model": tiny_t5,
    }.items():
        page.get_by_label(label, exact=True).fill(str(value))
    press(page, "Create")
    preview(page, tmp_path, {"numbers.txt": "42"})
    press(page, "Add to every language")
    follow(page, "All languages")
    expect(page.locator("#siblings tbody b")).to_have_text(["German", "French"])
    press(page, "Deliver all")
    names = zipfile.ZipFile(downloaded(page, tmp_path / "out.zip")).namelist()
    assert {"site-delivery/de/numbers.txt", "site-delivery/fr/numbers.txt"} <= set(names)
    follow(page, "Riffle", "all languages", "French", "All languages of site")
    says(page, "English to 2 languages")


def test_many_files_are_paged_and_searched_and_no_path_of_the_server_is_shown(office, visit, tmp_path):
    shop = office()
    (folder := tmp_path / "tree").mkdir()
    for number in range(60):
        (folder / f"page-{number:02}.txt").write_text(f"Page {number}\n")
    imports.add(shop.workspace, shop.project, folder)
    page = visit(shop)
    follow(page, "shop", "Files", "Next")
    expect(page.locator("#files tbody tr")).to_have_count(10)
    page.get_by_label("Search the paths").fill("page-07")
    press(page, "Search")
    expect(page.locator("#files tbody tr")).to_have_count(1)
    says(page, "The folder tree")
    assert str(tmp_path) not in page.content()


def test_the_overview_offers_to_read_an_older_releases_files_again(office, visit, tmp_path):
    shop = office()
    (tmp_path / "app.po").write_text(CATALOGUE, encoding="utf-8")
    imports.add(shop.workspace, shop.project, tmp_path / "app.po")
    shop.db.run("UPDATE imports SET reading = 1, unused_translations = 1")
    page = visit(shop)
    follow(page, "shop")
    says(page, "1 finished translation")
    press(page, "Read the files again")
    confirm(page, "Read them")
    says(page, "app.po")
    assert shop.status.unused_translations == 0
