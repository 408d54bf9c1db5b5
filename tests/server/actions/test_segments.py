"""Searching the translations, and correcting or sending back any of them."""

import pytest

from riffle.server.actions import retractions, segments
from riffle.server.errors import Conflict, NotFound, RiffleError
from riffle.server.reports.segments import list_segments, one_segment
from riffle.server.store import delivered_texts, imports, projects, search, search_index, translations
from riffle.server.store.paging import Paging
from riffle.server.store.search import Filters
from riffle.server.store.search_words import found_spans
from riffle.training.models.spec import ModelSpec
from tests.support.desk import Desk
from tests.support.leads import Lead

PAIRS = {
    "Open the file": "Öffne die Datei",
    "The file is open": "Die Datei ist offen",
    "A café on the street": "Ein Café an der Straße",
    "Chinese": "请打开这个文件夹",
    "Thai": "กรุณาเปิดไฟล์นี้",
    "Arabic": "اِفْتَحِ الملف",
    "Signs": "Acme® und Riffle™ sagen Hi👋",
    "Hindi": "फ़ाइल खोलें",
    "Near OR not": 'Er sagt "nein": 100% (oder*)',
}


@pytest.fixture
def lead(tmp_path):
    return Lead(Desk(tmp_path, dev_sentences=0, round_sentences=100, use_studio=False, rate_per_word=1))


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    lead = Lead(Desk(tmp_path_factory.mktemp("library")))
    lead.pairs("labeled", *PAIRS.items())
    return lead


def listed(lead, search="", **filters):
    return list_segments(lead.shop.db, lead.shop.project, Filters(search, **filters), Paging()).items


def found(lead, search="", **filters):
    return [each.source for each in listed(lead, search, **filters)]


def act(lead, action, search, *arguments):
    [segment] = listed(lead, search)
    return action(lead.shop.db, lead.shop.project, segment.id, *arguments)


def texts(lead, search):
    return [(place.file, place.text) for place in act(lead, one_segment, search).places]


@pytest.mark.parametrize(
    ("typed", "sources"),
    [
        ("open FILE", ["Open the file", "The file is open"]),
        ('"open the file"', ["Open the file"]),
        ("„ist offen“", ["The file is open"]),
        ("offne", ["Open the file"]),
        ("dat", ["Open the file", "The file is open"]),
        ('"dat"', []),
        ("cafe strasse", ["A café on the street"]),
        ("文件", ["Chinese"]),
        ("夹", ["Chinese"]),
        ("件文", []),
        ("ไฟล์", ["Thai"]),
        ("افتح", ["Arabic"]),
        ("खोलें", ["Hindi"]),
        ("acme riffle hi", ["Signs"]),
        ("👋", ["Signs"]),
        ("near OR not", ["Near OR not"]),
        ('(oder*) "100%', ["Near OR not"]),
        ("file OR café", []),
        ('* " ( \0', []),
    ],
)
def test_a_search_finds_words_on_either_side_in_any_script_and_marks_them(library, typed, sources):
    assert found(library, typed) == sources
    assert all(found_spans(source, typed) or found_spans(PAIRS[source], typed) for source in sources)


def test_the_marked_words_are_where_the_text_has_them():
    text = "Große Straße, kleine STRASSE"
    assert [text[start:end] for start, end in found_spans(text, "strasse")] == ["Straße", "STRASSE"]


def test_another_projects_segments_are_neither_found_nor_changed(library):
    db = library.shop.db
    other = projects.add(db, "other", ModelSpec("none", "en", "de"), "MIT", {}, None)
    assert not list_segments(db, other, Filters("file"), Paging()).items
    with pytest.raises(NotFound):
        segments.correct(db, other, listed(library, "cafe")[0].id, "Ein Lokal", "lead")


def test_the_index_is_built_again_from_what_is_stored(library):
    with library.shop.db.write():
        search_index.clear(library.shop.db)
        search_index.catch_up(library.shop.db)
    assert found(library, "offen") == found(library, '"is open"') == ["The file is open"]


@pytest.mark.parametrize("few", [1, search.FEW], ids=["wide filters", "narrow filters"])
def test_filters_combine(lead, monkeypatch, few):
    monkeypatch.setattr(search, "FEW", few)
    db, project = lead.shop.db, lead.shop.project
    lead.add(lead.write("a.po", ("Red apple", "Roter Apfel"), "Green apple", "Sour %s apple"))
    lead.buy({"Green apple": "Grüner Apfel", "Sour %s apple": "Saurer Apfel"})
    lead.add(lead.write("b.po", "Ripe apple", "Ripe pear", "Old apple", "New apple"))
    second = imports.find(db, project, "b.po").id
    ids = {each.source: each.id for each in listed(lead, import_id=second)}
    machine = {ids["Ripe apple"]: ("Reifer Apfel", 0.8), ids["Ripe pear"]: ("Reife Birne", 0.2)}
    delivered_texts.record(db, project.id, ids.values(), machine)
    segments.correct(db, project, ids["New apple"], "Neuer Apfel", "lead")
    by_origin = {
        **{"file": "Red apple", "paid": "Green apple", "suspect": "Sour %s apple", "model": "Ripe apple"},
        **{"none": "Old apple", "correction": "New apple"},
    }
    for origin, source in by_origin.items():
        assert found(lead, "apple", origin=origin) == [source]
        assert origin == "model" or found(lead, origin=origin) == [source]
    assert found(lead, origin="model") == ["Ripe pear", "Ripe apple"]
    assert found(lead, max_confidence=0.5) == found(lead, "reife", max_confidence=0.5) == ["Ripe pear"]
    assert found(lead, "apfel", import_id=second) == ["Ripe apple", "New apple"]
    assert found(lead, "apple", translator="ANA") == ["Green apple", "Sour %s apple"]
    assert found(lead, translator="ana", status="suspect") == ["Sour %s apple"]
    assert found(lead, translator="ana", import_id=second) == []
    retractions.retract(db, project, translator="ana")
    assert found(lead, "green", status="retracted") == found(lead, "green", origin="none") == ["Green apple"]
    assert [each.status for each in listed(lead, "green")[0].versions] == ["retracted"]


def test_a_correction_changes_the_text_that_was_shown_and_can_be_taken_back(lead):
    lead.write("locale/a.po", "Close it")
    lead.write("locale/b.po", "Close it", "Other")
    lead.add()
    lead.buy({"Close it": "Schließe es", "Other": "Andere"})
    assert act(lead, segments.correct, "close", "Mach es zu", "lead") == (2, 0)
    assert lead.shop.labeled()["Close it"] == "Mach es zu"
    lead.add(lead.write("c.po", "Close it"))
    assert texts(lead, "close") == [(name, "Mach es zu") for name in ("locale/a.po", "locale/b.po", "c.po")]
    [by_old_text] = listed(lead, "schließe")
    assert (by_old_text.text, [each.text for each in by_old_text.versions]) == ("Mach es zu", ["Schließe es"])
    history = act(lead, one_segment, "close").versions
    assert [(each.translator, each.in_use) for each in history] == [("lead", True), ("ana", False)]

    act(lead, segments.take_back_correction, "close")
    assert {text for _, text in texts(lead, "close")} == {lead.shop.labeled()["Close it"]} == {"Schließe es"}
    assert lead.shop.owed() == {"ana": 3}


def test_a_correction_leaves_a_unit_with_another_finished_text(lead):
    for name, text in (("a.po", "Schließen"), ("b.po", "Zumachen")):
        lead.add(lead.write(name, ("Close", text)))
    assert listed(lead, "close")[0].text == "Zumachen"
    assert act(lead, segments.correct, "close", "Beenden", "lead") == (1, 1)
    assert texts(lead, "close") == [("a.po", "Schließen"), ("b.po", "Beenden")]


def test_a_correction_must_keep_the_codes_and_settles_a_suspect_answer(lead):
    lead.add(lead.write("a.po", "Copy %s now"))
    lead.buy({"Copy %s now": "Jetzt kopieren"})
    with pytest.raises(RiffleError, match="%s"):
        act(lead, segments.correct, "copy", "Kopieren", "lead")
    act(lead, segments.correct, "copy", "%s kopieren", "lead")
    assert lead.shop.status.suspects == 0
    act(lead, segments.take_back_correction, "copy")
    assert lead.shop.status.suspects == 1


def test_an_imported_pair_is_learned_as_corrected(lead):
    lead.pairs("background", ("Good day", "Gute Nacht"))
    act(lead, segments.correct, "day", "Guten Tag", "lead")
    assert [label.pair for label in translations.background(lead.shop.db, lead.shop.project)] == [
        ("Good day", "Guten Tag")
    ]


def test_a_files_own_text_that_was_sent_back_is_bought_and_stays_rejected_in_the_next_version(lead):
    lead.add(lead.write("a.po", ("Turn left", "Rechts abbiegen")))
    assert act(lead, segments.send_back, "left", "Wrong side")
    lead.add(lead.write("a.po", ("Turn left", "Rechts abbiegen"), ("Stop", "Halt")), replace=True)
    assert "Turn left" not in lead.shop.labeled()
    [row] = lead.order()
    assert row["draft"] == "Rechts abbiegen" and "Wrong side" in "".join(row.values())
    lead.answer([row], lambda _: "Links abbiegen")
    assert texts(lead, "left") == [("a.po", "Links abbiegen")]


def test_a_machine_text_is_sent_back_once_and_within_the_budget(lead):
    lead.add(lead.write("a.po", "Turn left", "Turn right"))
    machine = {each.id: ("Abbiegen", 0.3) for each in listed(lead, "turn")}
    delivered_texts.record(lead.shop.db, lead.shop.project.id, machine, machine)
    lead.shop.set(budget_words=3)
    assert act(lead, segments.send_back, "left")
    with pytest.raises(Conflict, match="with a translator already"):
        act(lead, segments.send_back, "left")
    with pytest.raises(Conflict, match="budget does not cover"):
        act(lead, segments.send_back, "right")
    assert [(row["source"], row["draft"]) for row in lead.order()] == [("Turn left", "Abbiegen")]


def test_paid_work_that_is_sent_back_is_paid_once(lead):
    lead.add(lead.write("a.po", "Turn left"))
    lead.buy({"Turn left": "Rechts abbiegen"})
    assert act(lead, segments.send_back, "left")
    lead.buy({"Turn left": "Links abbiegen"})
    assert (texts(lead, "left"), lead.shop.owed()) == ([("a.po", "Links abbiegen")], {"ana": 2})
