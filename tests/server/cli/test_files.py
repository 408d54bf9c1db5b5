"""Folders, sibling projects and deliveries, from the command line."""

import json
from pathlib import Path

import polib
import pytest

from tests.support.leads import catalogue


@pytest.fixture
def create(riffle, tiny_t5):
    flags = "--source-lang", "en", "--model", tiny_t5, "--set", "max_new_tokens=4"
    return lambda languages: riffle("project", "create", "app", "--target-lang", languages, *flags)


def write(name, *entries, **how):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(catalogue(*entries, **how), "utf-8")


def test_one_add_and_one_delivery_serve_every_language_with_its_own_catalogue(riffle, create):
    create("de,fr, ht")
    write("locale/de/app.po", ("Open", "Öffnen"))
    write("locale/fr/app.po", ("Open", "Ouvrir"), language="fr")
    riffle("add", "app", "locale")
    statuses = json.loads(riffle("status", "app", "--json").out)
    assert {one["name"]: one["labeled"]["segments"] for one in statuses} == {"app-de": 1, "app-fr": 1, "app-ht": 0}
    riffle("deliver", "app", "--all", "--out", "out", "--names", "{dir}/{name}")
    delivered = {path.parent.name: polib.pofile(path) for path in Path("out").glob("*/app.po")}
    assert {name: (file.metadata["Language"], file[0].fuzzy) for name, file in delivered.items()} == {
        **{"de": ("de", False), "fr": ("fr", False), "ht": ("ht", True)}
    }
    assert len(json.loads(riffle("audit", "app-fr", "--json").out)) == 3
    assert "app-de, app-fr, app-ht" in riffle("batch", "list", "app", status=1).err


def test_a_file_that_one_sibling_cannot_read_is_added_to_none(riffle, create):
    create("de,fr")
    write("old.po", ("Open", "Öffnen"))
    riffle("add", "app", "old.po", "--as", "labeled", status=1)
    assert json.loads(riffle("import", "list", "app-de", "--json").out) == []


def test_a_strict_delivery_is_written_and_reported_and_fails_until_the_unit_is_corrected(riffle, create):
    create("de")
    write("locale/app.po", ("Open", "Offen", "#, fuzzy"))
    riffle("add", "app", "locale")
    deliver = "deliver", "app", "--all", "--out", "out", "--strict", "--report", "report.json"
    assert "app.po: Check row" in riffle(*deliver, status=3).out
    assert json.loads(Path("report.json").read_text())["files"][0]["origins"] == {"unfinished": 1}
    riffle("unit", "correct", "app", "app.po", "1", "Öffnen")
    assert "kept as" not in riffle(*deliver).err
    assert json.loads(riffle("unit", "list", "app", "app.po", "--json").out)[0]["text"] == "Öffnen"


@pytest.mark.parametrize("command", [("export", "app", "pool"), ("statement", "app"), ("deliver", "app", "pool.csv")])
def test_no_command_destroys_a_filled_sheet(riffle, create, command):
    create("de")
    Path("pool.csv").write_text("source\nopen the file\n")
    riffle("add", "app", "pool.csv")
    Path("sheet.csv").write_text("a week of work")
    assert "sheet.csv.bak" in riffle(*command, "--out", "sheet.csv").err
    Path("sheet.csv").write_text("another week")
    riffle(*command, "--out", "sheet.csv")
    riffle(*command, "--out", "sheet.csv")
    assert sorted(path.read_text() for path in Path().glob("*.bak")) == ["a week of work", "another week"]


def test_translations_of_no_stated_language_are_not_taken_by_every_sibling(riffle, create):
    create("de,fr")
    Path("locale").mkdir()
    rows = "The pig eats corn,Das Schwein frisst Mais\nThe goat runs,\n"
    Path("locale/u.csv").write_text(f"source,target\n{rows}")
    assert "both de and fr" in riffle("add", "app", "locale", status=1).err
    riffle("add", "app-de", "locale")
    assert "both fr and de" in riffle("add", "app", "locale", status=1).err
    Path("locale/u.csv").write_text(f"en,de\n{rows}")
    riffle("add", "app", "locale")
    statuses = json.loads(riffle("status", "app", "--json").out)
    assert {one["name"]: one["labeled"]["segments"] for one in statuses} == {"app-de": 1, "app-fr": 0}


def test_an_undo_and_a_repeated_corpus_say_what_happened(riffle, create):
    create("de")
    for text in ("Offen", "Öffnen"):
        write("locale/app.po", ("Open", text))
        riffle("add", "app", "locale")
    said = riffle("import", "undo", "app", "locale").out
    assert "the last add of the folder locale" in said and "earlier version of app.po is current again" in said
    write("copy.po", ("Open", "Öffnen"))
    riffle("add", "app", "locale/app.po", "--as", "memory")
    assert "copy.po is the same as app.po" in riffle("add", "app", "copy.po", "--as", "memory").out


def test_a_preview_of_a_folder_names_the_file_of_each_row(riffle, create):
    create("de")
    write("locale/menu.po", ("Open", ""))
    write("locale/tools.po", ("Cut", ""))
    rows = [line.split() for line in riffle("add", "app", "locale", "--dry-run").out.splitlines()[:3]]
    assert [(row[0], row[2]) for row in rows] == [("file", "source"), ("menu.po", "Open"), ("tools.po", "Cut")]
