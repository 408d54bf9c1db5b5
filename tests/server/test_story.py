"""The lead's guide from end to end, with t5-small, Label Studio and Chromium. The German is model-labelled."""

import csv
from pathlib import Path

import docx
import openpyxl
import pytest

from riffle.integration.formats import Unit, write_units
from tests.support import browser as person
from tests.support.commands import eventually
from tests.support.projects import as_flags

pytestmark = [pytest.mark.studio, pytest.mark.t5]

LEAFLET = {
    "Wash your hands.": "Wasch dir die Hände.",
    "Drink clean water.": "Trink sauberes Wasser.",
    "Close the window at night.": "Schließ nachts das Fenster.",
    "Take your medicine.": "Nimm deine Medizin.",
    "Call your doctor today.": "Ruf heute deinen Arzt an.",
    "The clinic is closed on Sunday.": "Die Klinik ist sonntags geschlossen.",
}
MEMORY = {
    "Open your book.": "Öffne dein Buch.",
    "Show your card.": "Zeig deine Karte.",
    "Eat your soup.": "Iss deine Suppe.",
}
DEV = {"Open your mouth.": "Öffne deinen Mund.", "Show your hands.": "Zeig deine Hände."}
SETTINGS = {
    "round_sentences": 2, "rounds": 1, "review_share": 1, "rate_per_word": 0.2, "review_rate_per_word": 0.05,
    "budget_money": 100, "shuffles": 1, "epochs": 3, "learning_rate": 1e-3, "always_promote": True,
}  # fmt: skip


def add_files(riffle):
    leaflet = docx.Document()
    leaflet.add_heading(next(iter(LEAFLET)))
    for source in list(LEAFLET)[1:]:
        leaflet.add_paragraph(source)
    leaflet.save("leaflet.docx")
    for name, pairs in (("memory.tmx", MEMORY), ("dev.xlsx", DEV)):
        write_units(Path(name), [Unit(*pair) for pair in pairs.items()], "en", "de")
    riffle("add", "shop", "leaflet.docx")
    riffle("add", "shop", "memory.tmx", "--as", "background", "--licence", "CC0")
    riffle("add", "shop", "dev.xlsx", "--as", "dev")


def translate_a_sheet(riffle):
    riffle("batch", "export", "shop", "--count", 2, "--out", "ben.xlsx")
    book = openpyxl.load_workbook("ben.xlsx")
    for _, source, _, translation, *_ in book.active.iter_rows(min_row=2):
        translation.value = f"{LEAFLET[source.value]} Jawohl."
    book.save("ben.xlsx")
    riffle("batch", "import", "shop", "ben.xlsx", "--translator", "ben")


def test_from_a_leaflet_and_a_memory_to_a_statement_and_a_translated_leaflet(riffle, serve_riffle, studio, browser):
    languages = ["--source-lang", "en", "--target-lang", "de"]
    riffle("project", "create", "shop", *languages, "--model", "google-t5/t5-small", *as_flags(SETTINGS))
    add_files(riffle)
    riffle("project", "start", "shop")
    server = serve_riffle(LABEL_STUDIO_URL=studio.url, LABEL_STUDIO_API_KEY=studio.api_key)
    screen, page, by_ana = server.await_round(1)["studio_projects"]["translate"], person.new_page(browser), {}

    translate_a_sheet(riffle)
    person.log_in(page, studio, "ana@example.org")
    person.start_labeling(page, studio, screen)
    for _ in range(2):
        source = person.shown_source(page)
        by_ana[source] = f"{LEAFLET[source]} Bitte."
        person.submit(page, by_ana[source])
    page.context.close()
    first = eventually(lambda: (now := server.get())["state"] == "finished" and now)
    assert (first["labeled"]["segments"], first["background"]["segments"]) == (4, 3)

    page = person.new_page(browser)
    person.log_in(page, studio, "rita@example.org")
    person.start_labeling(page, studio, first["studio_projects"]["review"])
    while (corrected := person.shown_source(page)) not in by_ana:
        person.submit(page)
    person.submit(page, LEAFLET[corrected])
    page.context.close()
    eventually(lambda: server.get("/translations?translator=rita@example.org")["total"])

    riffle("retract", "shop", "--translator", "ben")
    last = eventually(lambda: (now := server.get())["champion"]["kind"] == "rebuild" and now["champion"]["dev"] and now)
    assert server.get("/trainings")["items"][0]["pairs"] == last["labeled"]["segments"] == 2
    assert last["champion"]["parent_id"] == first["champion"]["parent_id"]

    riffle("statement", "shop", "--out", "pay.csv")
    pay = {row["translator"]: row for row in csv.DictReader(Path("pay.csv").read_text("utf-8-sig").splitlines())}
    assert set(pay) == {"ana@example.org", "ben", "rita@example.org"}
    assert float(pay["ana@example.org"]["amount"]) == pytest.approx(0.2 * len(" ".join(by_ana).split()))
    assert sum(float(row["amount"]) for row in pay.values()) == pytest.approx(last["spending"]["paid_money"])

    assert "2 translated by people, 4 by the model" in riffle("deliver", "shop", "leaflet.docx", "--out", "de.docx").out
    paragraphs = docx.Document("de.docx").paragraphs
    delivered = dict(zip(LEAFLET, (paragraph.text for paragraph in paragraphs), strict=True))
    assert (by_ana | {corrected: LEAFLET[corrected]}).items() <= delivered.items()
    assert not any("Jawohl" in text or text == source for source, text in delivered.items())
    assert paragraphs[0].style.name == "Heading 1"
