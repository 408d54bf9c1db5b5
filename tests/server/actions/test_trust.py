"""Which text a unit gets, and so what is learned and what is for sale. The translations here are model-written."""

import polib
import pytest

from riffle.integration.formats import ReadOptions, read_units
from riffle.server.actions import corrections, documents, exports, retractions, suspects, translating
from riffle.server.errors import RiffleError
from riffle.server.loop import stopping
from riffle.server.reports.translations import list_translations
from riffle.server.reports.units import list_units
from riffle.server.store import adapted, invariants
from riffle.server.store.adapting import adapt
from tests.support.projects import DEV, german

FUZZY = "#, fuzzy"


def correct(lead, name, unit, text):
    corrections.correct(lead.shop.db, lead.shop.project, name, unit, text, "the lead")


def test_finished_translations_are_learned_and_shared_and_only_the_rest_is_bought(lead):
    lead.write("app.po", ("Open", "Öffnen"), "Close", ("Save", "Sparen", FUZZY))
    lead.write("help.po", "Open")
    assert (lead.add().finished, lead.shop.labeled()) == (1, {"Open": "Öffnen"})
    assert lead.buy({"Close": "Schließen", "Save": "Speichern"}) == ["Close", "Save"]
    assert lead.delivered() == [("Öffnen", True), ("Schließen", True), ("Speichern", True)]
    assert (lead.delivered("help.po"), lead.order()) == ([("Öffnen", True)], [])


def test_an_old_corpus_replaces_neither_paid_work_nor_a_files_own_and_says_how_often_it_disagrees(lead):
    lead.write("app.po", ("Open", "Öffnen"), "Close")
    lead.add()
    lead.buy({"Close": "Schließen"})
    rows = ("Open", "Offen"), ("Close", "Nah"), ("Other", "Andere")
    (path := lead.shop.folder / "old.csv").write_text("source,target\n" + "\n".join(map(",".join, rows)), "utf-8")
    assert [lead.add(path, role="labeled", dry_run=dry_run).disagreements for dry_run in (True, False)] == [2, 2]
    assert lead.delivered() == [("Öffnen", True), ("Schließen", True)]
    assert lead.shop.labeled() == {"Open": "Öffnen", "Close": "Schließen", "Other": "Andere"}


def for_sale(lead):
    """The status, the pool's export and the next sheet must agree."""
    exports.export_text(lead.shop.db, lead.shop.project, "pool", out := lead.shop.folder / "pool.jsonl")
    exported = sorted(unit.source for unit in read_units(out, ReadOptions()))
    assert (lead.shop.status.selectable.segments, invariants.breaches(lead.shop.db)) == (len(exported), [])
    return exported


@pytest.mark.parametrize("role", ["memory", "background"])
@pytest.mark.parametrize("memory_first", [False, True])
def test_an_exact_or_adapted_match_is_delivered_to_check_and_not_sold_until_it_is_retracted(lead, role, memory_first):
    lead.write("app.po", "Open", "Delete 5 files.", "Close")
    steps = [lead.add, lambda: lead.pairs(role, ("Open", "Offen"), ("Delete 3 files", "3 Dateien löschen"))]
    for step in reversed(steps) if memory_first else steps:
        step()
    assert lead.delivered()[:2] == [("Offen", False), ("5 Dateien löschen.", False)]
    assert lead.deliver_all().files[0].origins == {"memory": 1, "adapted": 1, "model": 1}
    assert (for_sale(lead), lead.shop.labeled()) == (["Close"], {})
    retractions.retract(lead.shop.db, lead.shop.project, import_id=f"{role}.csv")
    assert for_sale(lead) == ["Close", "Delete 5 files.", "Open"]
    retractions.undo(lead.shop.db, lead.shop.project)
    assert (lead.buy({"Close": "Schließen"}), lead.order()) == (["Close"], [])


def test_a_memory_is_bought_and_learned_only_on_request(lead):
    lead.write("app.po", "Open")
    lead.add()
    lead.pairs("memory", ("Open", "Offen"), ("Elsewhere", "Anderswo"))
    assert lead.order() == []
    assert "1 segment with a match" in stopping.why_nothing_was_picked(lead.shop.db, lead.shop.project)
    lead.shop.set(buy_matches=True, learn_memory=True)
    assert [(row["source"], row["draft"]) for row in lead.order()] == [("Open", "Offen")]
    assert lead.shop.labeled() == {"Open": "Offen", "Elsewhere": "Anderswo"}


def test_a_match_stays_for_sale_in_another_context_or_if_it_is_marked_or_broken(lead):
    menu = 'msgctxt "menu"'
    lead.write("app.po", ("Open", "", menu), ("Open:", "", menu), ("Save", "Sparen", FUZZY), "Show %s")
    lead.add()
    lead.pairs("memory", ("Open", "Offen"), ("Save", "Sparen"), ("Show %s", "Zeigen"))
    assert lead.deliver_all().files[0].origins == {"other_context": 2, "unfinished": 1, "memory": 1}
    assert for_sale(lead) == ["Open", "Open:", "Save", "Show %s"]


def test_an_answer_serves_the_sources_that_differ_from_its_own_in_a_number(lead):
    lead.write("app.po", "Wait 3 days")
    lead.add()
    rows = lead.order()
    lead.write("help.po", "Wait 4 days")
    lead.add()
    lead.answer(rows, lambda row: "3 Tage warten")
    assert (lead.delivered("help.po"), for_sale(lead)) == ([("4 Tage warten", False)], [])
    [new] = translating.translate(lead.shop.loop, lead.shop.project, ["Wait 90 days!"])
    assert (new.text, new.origin, "Wait 3 days" in new.problems[0]) == ("90 Tage warten!", "adapted", True)


def test_nothing_is_adapted_from_a_reference(lead):
    lead.pairs("test", ("Remove 7 layers", "7 Ebenen entfernen"))
    lead.write("app.po", "Remove 9 layers")
    lead.add()
    [row] = lead.order()
    assert "Ebenen" not in row["draft"] + row["context"] + lead.delivered()[0][0]


def test_only_the_first_answers_of_a_shape_settle_its_other_segments_again(lead, monkeypatch):
    monkeypatch.setattr(adapted, "MOST_TEMPLATES", 2)
    lead.write("app.po", *(f"Go to page {number}" for number in range(2, 40)))
    lead.add()
    for role, number in (("memory", 50), ("background", 51)):
        lead.pairs(role, (f"Go to page {number}", "Zur Seite in Worten"))
    tried = []
    monkeypatch.setattr(adapted, "adapt", lambda *given: tried.append(given) or adapt(*given))
    lead.pairs("labeled", ("Go to page 52", "Zu Seite 52"))
    assert tried == []
    assert len(for_sale(lead)) == 38
    retractions.retract(lead.shop.db, lead.shop.project, import_id="memory.csv")
    assert (for_sale(lead), lead.delivered()[0]) == ([], ("Zu Seite 2", False))


def test_last_weeks_version_is_a_memory_but_never_comes_before_what_the_file_says_now(lead):
    lead.write("app.po", ("Open", "Öffnen"), ("Save", "Sparen"), ("Close", "Schließen"))
    lead.add()
    lead.write("app.po", "Open", ("Save", "Speichern", FUZZY), "Close…")
    lead.add()
    assert lead.delivered() == [("Öffnen", False), ("Speichern", False), ("Schließen…", False)]
    assert for_sale(lead) == ["Save"]


def test_each_context_has_its_own_answer(lead):
    verb, adjective = 'msgctxt "verb"', 'msgctxt "adjective"'
    lead.write(
        "app.po", ("Open", "", verb), ("Open", "", adjective), ("Turkey", "Truthahn", 'msgctxt "bird"'), "Turkey"
    )
    lead.add()
    assert lead.delivered()[2:] == [("Truthahn", True), ("Truthahn", False)]
    answers = {"verb": "Öffnen", "adjective": "Offen", "": "Türkei"}
    lead.answer(lead.order(), lambda row: answers[row["context"].partition("File: ")[0].strip()])
    assert lead.delivered() == [(text, True) for text in ("Öffnen", "Offen", "Truthahn", "Türkei")]


def test_a_text_that_a_reviewer_marks_is_passed_over_until_a_translator_confirms_it(lead):
    lead.write("app.po", "Open")
    lead.write("help.po", "Open")
    lead.add()
    lead.buy({"Open": "Offen"})
    lead.write("app.po", ("Open", "Offen", "# do not ship", FUZZY))
    lead.write("help.po", ("Open", "Offen"))
    lead.add()
    assert (lead.delivered(), lead.delivered("help.po")) == ([("Offen", False)], [("Offen", True)])
    assert (lead.out / "app.po").read_bytes() == (lead.folder / "app.po").read_bytes()

    [row] = lead.order()
    assert row["context"].startswith("do not ship\nFile: ")
    lead.answer([row], lambda row: "Offen")
    lead.write("app.po", ("Open", "Offen", "# do not ship", FUZZY), ("New", "Neu"))
    lead.add()
    assert (lead.delivered()[0], lead.order()) == (("Offen", True), [])


@pytest.mark.parametrize("verdict_first", [False, True])
def test_a_suspect_answer_is_delivered_to_check_and_its_verdict_outlasts_that_mark(lead, verdict_first):
    lead.write("app.po", "Take 2 pills")
    lead.add()
    lead.buy({"Take 2 pills": "Nimm 5 Pillen"})
    assert lead.delivered() == [("Nimm 5 Pillen", False)]
    lead.deliver_all(lead.folder)
    [suspect] = list_translations(lead.shop.db, lead.shop.project, status="suspect").items
    steps = [lead.add, lambda: suspects.accept(lead.shop.db, lead.shop.project, suspect.id)]
    for step in reversed(steps) if verdict_first else steps:
        step()
    assert (lead.delivered(), lead.order()) == ([("Nimm 5 Pillen", True)], [])


def test_the_models_own_text_comes_back_as_untranslated_unless_a_person_edited_it(lead):
    lead.write("app.po", "open the file", "save a file")
    lead.add()
    lead.deliver_all(lead.folder)
    entries = polib.pofile(lead.folder / "app.po")
    entries[1].msgstr = "von Hand"
    entries.save()
    assert lead.add().unfinished == 1
    assert lead.deliver_all().files[0].origins == {"model": 1, "unfinished": 1}


def test_retranslating_puts_finished_units_up_for_sale_and_the_same_answer_settles_one(lead):
    path = lead.write("app.po", ("Open", "Öffnen"), ("Close", "Nah"))
    lead.add(path)
    lead.add(path, retranslate=True)
    assert (lead.delivered(), lead.shop.labeled()) == ([("Öffnen", False), ("Nah", False)], {})
    assert lead.buy({"Open": "Öffnen", "Close": "Schließen"}) == ["Close", "Open"]
    assert lead.delivered() == [("Öffnen", True), ("Schließen", True)]


def test_a_correction_changes_one_unit_and_is_learned_and_can_be_taken_back(lead):
    lead.write("app.po", ("Open", "Offen"), "Show %s")
    lead.write("help.po", ("Open", "Offen"))
    lead.add()
    with pytest.raises(RiffleError, match="lacks %s"):
        correct(lead, "app.po", 2, "Zeigen")
    correct(lead, "app.po", 1, "Öffnen")
    correct(lead, "app.po", 2, "%s zeigen")
    assert (lead.delivered(), lead.delivered("help.po")) == ([("Öffnen", True), ("%s zeigen", True)], [("Offen", True)])
    assert (lead.shop.labeled(), lead.order()) == ({"Open": "Öffnen", "Show %s": "%s zeigen"}, [])
    correct(lead, "app.po", 1, None)
    assert [one.origin for one in list_units(lead.shop.db, lead.shop.project, "app.po").items] == ["file", "correction"]


def test_a_correction_outlives_its_version_unless_the_next_has_a_finished_text(lead):
    lead.write("app.po", ("Open", "Offen"), "Close")
    lead.add()
    correct(lead, "app.po", 1, "Öffnen")
    correct(lead, "app.po", 2, "Schließen")
    for new in ("Neu", "Neuer"):
        lead.write("app.po", ("New", new), ("Open", "Auf"), "Close")
        assert any("1 unit that had been corrected" in each for each in lead.add().warnings) == (new == "Neu")
        assert lead.delivered()[1:] == [("Auf", True), ("Schließen", True)]


def test_a_partly_translated_sheet_counts_and_a_wholly_translated_corpus_stays_for_sale(lead):
    assert lead.pairs("pool", ("Open", "Öffnen"), ("Close", "")).finished == 1
    assert (lead.shop.labeled(), lead.shop.status.pool.segments) == ({"Open": "Öffnen"}, 1)
    (path := lead.shop.folder / "corpus.tsv").write_text("source\ttarget\nYes\tJa\nNo\tNein\n")
    assert "add the file as labeled" in lead.add(path).warnings[0]
    assert lead.buy({"Close": "Zu", "Yes": "Jawohl", "No": ""}) == ["Close", "No", "Yes"]
    documents.deliver(lead.shop.loop, lead.shop.project, "corpus.tsv", out := lead.shop.folder / "de.tsv")
    assert [unit.target for unit in read_units(out, ReadOptions())] == ["Jawohl", "Nein"]


def test_a_source_in_the_dev_set_is_learned_in_no_context(lead):
    lead.shop.add("dev", DEV)
    lead.write("app.po", (DEV[0], "eins"), (DEV[1], "zwei", 'msgctxt "menu"'), DEV[2], ("Open", "Öffnen"))
    lead.add()
    assert lead.shop.labeled() == {"Open": "Öffnen"}
    assert [text for text, _ in lead.delivered()] == ["eins", "zwei", german(DEV[2]), "Öffnen"]


def test_retracting_a_file_takes_its_translations_from_every_unit(lead):
    lead.write("app.po", ("open the file", "Unsinn"))
    lead.write("help.po", "open the file")
    lead.add()
    retractions.retract(lead.shop.db, lead.shop.project, import_id="app.po")
    assert (lead.deliver_all().human, lead.shop.labeled(), len(lead.order())) == (0, {}, 1)


def test_an_export_has_each_finished_text_with_its_units_id(lead):
    text = "id,source,target\nmenu.open,Open,Öffnen\nshop.open,Open,Geöffnet\nmenu.close,Close,\n"
    lead.add(lead.write("app.csv", text=text))
    found = {}
    for role in ("labeled", "pool"):
        exports.export_text(lead.shop.db, lead.shop.project, role, out := lead.shop.folder / f"{role}.xlf")
        found[role] = [(u.unit_id, u.target) for u in read_units(out, ReadOptions(source_lang="en", target_lang="de"))]
    assert found == {"labeled": [("menu.open", "Öffnen"), ("shop.open", "Geöffnet")], "pool": [("menu.close", None)]}


def test_translating_a_sentence_gives_peoples_text_first_and_keeps_the_codes_of_the_rest(lead):
    lead.write("app.po", ("Open", "Öffnen"), ("Turkey", "Truthahn", 'msgctxt "bird"'))
    lead.add()
    known, other, number, made = translating.translate(
        lead.shop.loop, lead.shop.project, ["Open", "Turkey", "42", "save %s"]
    )
    assert (known.text, known.problems, other.origin, number.text) == ("Öffnen", (), "other_context", "42")
    assert (made.origin, made.text.count("%s")) == ("model", 1)
