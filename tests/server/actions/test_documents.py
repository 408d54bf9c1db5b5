import shutil
import subprocess

import polib
import pytest
from transformers import AutoModelForSeq2SeqLM

from riffle.server.actions import documents, exports, imports, retractions
from riffle.server.errors import RiffleError
from tests.support.projects import SPARE

CATALOGUE = r"""msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\n"

msgid "open the file"
msgstr ""

#, c-format
msgid "save %d of %s"
msgstr ""

#, c-format
msgid "%d file"
msgid_plural "%d files"
msgstr[0] ""
msgstr[1] ""
"""


@pytest.fixture
def delivered(office):
    shop = office()
    (shop.folder / "app.pot").write_text(CATALOGUE)
    first = imports.add(shop.workspace, shop.project, shop.folder / "app.pot")
    shop.add("labeled", ["open the file"])
    report = documents.deliver(shop.loop, shop.project, "app.pot", shop.folder / "de.po")
    return shop, first, report


def test_a_delivery_marks_the_models_work_and_imports_again_with_the_same_units(delivered):
    shop, first, report = delivered
    human, machine, _ = polib.pofile(shop.folder / "de.po")
    assert (human.msgstr, human.fuzzy, machine.fuzzy) == ("ist die Datei", False, True)
    assert (report.human, report.machine) == (1, 2)
    again = imports.add(shop.workspace, shop.project, shop.folder / "de.po", dry_run=True)
    assert (again.units, again.known_segments) == (first.units, first.segments)


def test_a_files_own_translations_are_not_delivered_once_retracted(office):
    shop = office()
    (path := shop.folder / "pairs.csv").write_text("source,target\nopen the file,ist die Datei\n")
    imports.add(shop.workspace, shop.project, path, role="labeled")
    assert documents.deliver(shop.loop, shop.project, "pairs.csv", shop.folder / "first.csv").human == 1
    retractions.retract(shop.db, shop.project, import_id="pairs.csv")
    report = documents.deliver(shop.loop, shop.project, "pairs.csv", shop.folder / "second.csv")
    assert (report.human, report.machine) == (0, 1)


def test_text_in_the_target_language_cannot_be_delivered(office):
    shop = office()
    (path := shop.folder / "de.txt").write_text("ist die Datei\n")
    imports.add(shop.workspace, shop.project, path, role="monolingual")
    with pytest.raises(RiffleError, match="target language already"):
        documents.deliver(shop.loop, shop.project, "de.txt", shop.folder / "out.txt")


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
def test_msgfmt_accepts_a_delivered_catalogue(delivered):
    folder = delivered[0].folder
    checked = subprocess.run(["msgfmt", "-c", "-o", "de.mo", "de.po"], cwd=folder, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr


def test_an_exported_model_loads_and_its_card_names_its_data_and_scores(office):
    shop = office(epochs=10).stock()
    shop.add("background", SPARE[:30], licence="CC-BY-4.0")
    shop.start().finish_round()
    exports.export_model(shop.loop, shop.project, shop.folder / "model")
    assert AutoModelForSeq2SeqLM.from_pretrained(shop.folder / "model").config.model_type == "t5"
    card, test = (shop.folder / "model/README.md").read_text().replace("\\", ""), shop.status.champion.test
    for fact in ("CC-BY-4.0", "background.jsonl", "paid translators", f"{test.chrf:.1f}", test.signature):
        assert fact in card
