import openpyxl
from playwright.sync_api import expect

from tests.server.dashboard.browsing import confirm, downloaded, follow, press, says
from tests.support.projects import DEV, POOL, Office, german

TABS = ("Overview", "Rounds", "Translations", "Team", "Batches", "Model", "Files", "Settings")


def test_a_lead_creates_a_project_previews_a_sheet_and_starts(office, visit, tiny_t5, tmp_path):
    page = visit(office())
    follow(page, "New project")
    for label, value in {
        "Name": "clinic",
        "Source language": "en",
        "Target language": "German",
        "Base model": tiny_t5,
    }.items():
        page.get_by_label(label, exact=True).fill(str(value))
    press(page, "Create")
    says(page, "use de")
    page.get_by_label("Target language").fill("de")
    press(page, "Create")

    (tmp_path / "text.csv").write_bytes("English,note\nOpen the café,a sign\n".encode("cp1252"))
    page.get_by_label("File", exact=True).set_input_files(tmp_path / "text.csv")
    press(page, "Preview")
    says(page, "UTF-8")
    page.get_by_label("Encoding").fill("cp1252")
    press(page, "Preview again")
    expect(page.get_by_role("row").last).to_contain_text("Open the café")
    press(page, "Add to the project")
    press(page, "Start the project")
    confirm(page, "Start", "It has no dev set")
    says(page, "running")
    press(page, "Pause")
    press(page, "Resume")
    confirm(page, "Resume")
    expect(page.locator("#now .badge")).to_have_text("running")


def test_the_overview_follows_the_rounds_to_a_forecast(office, visit):
    shop = office(shuffles=2, epochs=20, always_promote=True).stock().start().finish_round()
    page = visit(shop)
    follow(page, "shop")
    says(page, "too few rounds")
    shop.finish_round().finish_round()
    says(page, "36 more words should bring")
    expect(page.locator("figure circle.dev")).to_have_count(4)
    follow(page, "Rounds")
    expect(page.locator("figure circle.soup")).to_have_count(3)
    follow(page, "Model")
    expect(page.locator("table.even tbody tr")).to_have_count(len(DEV))
    page.get_by_label("English").fill("open the file")
    press(page, "Translate")
    expect(page.get_by_label("German")).not_to_be_empty()
    says(page, "the model's, with confidence")
    press(page, "Make champion")
    says(page, "Checkpoint 3 is the champion")


def test_a_sheet_goes_out_and_comes_back_and_its_work_is_judged_and_retracted(office, visit, tmp_path):
    shop = office().stock()
    page = visit(shop)
    follow(page, "shop", "Batches")
    press(page, "Export a batch")
    confirm(page, "Export", "6 tasks")
    book = openpyxl.load_workbook(downloaded(page, tmp_path / "batch.xlsx"))
    for row, (_, source, _, translation, *_) in enumerate(book.active.iter_rows(min_row=2)):
        translation.value = german(source.value) if row > 1 else source.value
    book.save(tmp_path / "batch.xlsx")
    follow(page, "Batches")
    page.get_by_label("File", exact=True).set_input_files(tmp_path / "batch.xlsx")
    page.get_by_label("Translator").fill("ben")
    press(page, "Import")
    confirm(page, "Import", "The statement of ben gains 18 words")
    follow(page, "Judge the suspect translations")
    says(page, "2 suspect translations")
    press(page, "Accept")
    says(page, "1 suspect translation")
    press(page, "Send back")
    confirm(page, "Send back", "To be done again by ben")
    says(page, "Sent back")
    follow(page, "Overview")
    press(page, "Train now")
    says(page, "Training starts")
    assert len(shop.run().runner.trainings[0].new) == 5

    follow(page, "Team")
    with page.expect_download() as statement:
        press(page, "Download CSV")
    assert "ben,6,18" in statement.value.path().read_text()
    press(page, "Retract")
    confirm(page, "Retract", "rebuilds the model")
    says(page, "The model is being rebuilt")
    press(page, "Undo")
    says(page, "Restored the work of ben")


def test_settings_the_glossary_exports_and_a_delivery(office, visit, tmp_path):
    shop = office().stock()
    page, before = visit(shop), shop.project.overrides
    follow(page, "shop", "Settings")
    page.get_by_label("Budget in money").fill("50")
    press(page, "Save")
    says(page, "needs a rate")
    page.get_by_label("Rate per word").first.fill("0.1")
    press(page, "Save")
    confirm(page, "Save", "from no limit to 50.00")
    says(page, "saved")
    assert shop.project.overrides == before | {"budget_money": 50, "rate_per_word": 0.1}

    follow(page, "Files")
    (tmp_path / "terms.csv").write_text("source,target\nfile,Datei\n")
    follow(page, "Glossary")
    page.get_by_label("Glossary file").set_input_files(tmp_path / "terms.csv")
    press(page, "Preview")
    says(page, "file → Datei")
    press(page, "Set the glossary")
    says(page, "has 1 term")
    for first, second, outcome in [
        ("Clear", "Remove every term", "has 0"),
        ("Undo the last change", "Go back to these terms", "has 1"),
    ]:
        follow(page, "Glossary")
        press(page, first)
        says(page, "Nothing has been changed yet")
        press(page, second)
        says(page, outcome)
    follow(page, "Files")
    page.get_by_label("Set", exact=True).select_option("pool")
    press(page, "Export text")
    downloaded(page, tmp_path / "pool.xlsx")
    follow(page, "Files")
    page.get_by_label("File", exact=True).set_input_files(tmp_path / "pool.xlsx")
    press(page, "Preview")
    press(page, "Add to the project")
    says(page, f"had {len(POOL)} of them already")
    follow(page, "Files")
    press(page, "Deliver")
    says(page, f"{len(POOL)} by the model")
    follow(page, "Files")
    press(page, "Export model")
    assert downloaded(page, tmp_path / "model.zip").stat().st_size


def test_every_page_fits_a_phone_keeps_text_as_text_and_follows_the_scripts_direction(visit, tiny_t5, tmp_path):
    shop = Office(tmp_path, tiny_t5, {"hold_suspects": False}, ("en", "ar")).stock().start()
    markup = "<img src=x onerror=alert(1)>"
    shop.answer(shop.open()[0], f"افتح الملف {markup} " + "ـ" * 90, who=markup)
    page = visit(shop.finish_round())
    page.set_viewport_size({"width": 360, "height": 700})
    follow(page, "shop")
    for tab in TABS:
        follow(page, tab)
        expect(page.locator(".tabs [aria-current]")).to_have_text(tab)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, tab
        assert not page.locator("main img").count()
    follow(page, "Translations")
    expect(page.get_by_text("افتح الملف").first).to_have_css("direction", "rtl")
    says(page, markup)
