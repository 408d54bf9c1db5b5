"""What becomes of paid work, retractions and corrections when a file comes again."""

import pytest

from riffle.server.actions import corrections, imports, retractions
from riffle.server.translation.paragraphs import Parts
from riffle.server.translation.pipeline import Suggestion


def correct(lead, name, unit, text):
    corrections.correct(lead.shop.db, lead.shop.project, name, unit, text, "lead")


@pytest.mark.parametrize("retracted_first", [False, True])
def test_retracted_work_does_not_come_back_in_a_delivery_that_was_copied_over_the_folder(lead, retracted_first):
    lead.write("app.po", "open the file", ("Close", "Schließen"))
    lead.add()
    lead.buy({"open the file": "Unsinn und Unfug"})
    lead.deliver_all(lead.folder)
    steps = [lead.add, lambda: retractions.retract(lead.shop.db, lead.shop.project, translator="ana")]
    for step in reversed(steps) if retracted_first else steps:
        step()
    (text, is_finished), own = lead.delivered()
    assert (text != "Unsinn und Unfug", is_finished, own) == (True, False, ("Schließen", True))
    assert (lead.shop.labeled(), lead.shop.status.pool.segments) == ({"Close": "Schließen"}, 1)
    retractions.undo(lead.shop.db, lead.shop.project)
    assert lead.delivered()[0] == ("Unsinn und Unfug", True)


def test_a_retracted_file_stays_retracted_in_its_next_version_but_for_what_changed(lead):
    lead.write("app.po", ("open the file", "Unsinn"), ("Close", "Nah"))
    lead.add()
    retractions.retract(lead.shop.db, lead.shop.project, import_id="app.po")
    lead.write("app.po", ("open the file", "Unsinn"), ("Close", "Schließen"))
    lead.add()
    assert (lead.shop.labeled(), lead.deliver_all().human) == ({"Close": "Schließen"}, 1)


@pytest.mark.parametrize(("name", "is_away_first"), [("moved/new.po", False), ("app.po", True)])
def test_a_correction_follows_a_file_that_is_renamed_or_comes_back(lead, name, is_away_first):
    lead.write("other.po", ("Yes", "Ja"))
    path = lead.write("app.po", "Open", ("Close", "Schließen"))
    lead.add()
    correct(lead, "app.po", 1, "Öffnen")
    path.unlink()
    if is_away_first:
        lead.add()
    lead.write(name, "Open", ("Close", "Schließen"))
    lead.add()
    assert (lead.delivered(name)[0], lead.order()) == (("Öffnen", True), [])


def test_a_correction_stays_with_its_id_when_a_repeat_is_put_before_it(lead):
    lead.write("t.csv", text="id,source,target\nk1,Open,\nk2,Open,\nk3,Yes,Ja\n")
    lead.add()
    correct(lead, "t.csv", "k2", "Geöffnet")
    lead.write("t.csv", text="id,source,target\nk0,Open,\nk1,Open,\nk2,Open,\nk3,Yes,Ja\n")
    lead.add()
    lead.deliver_all()
    assert [row[:2] for row in (lead.out / "t.csv").read_text("utf-8").splitlines() if "Geöffnet" in row] == ["k2"]


def test_a_reviewers_edit_of_paid_work_is_still_learned_when_its_unit_has_gone(lead):
    lead.write("app.po", "Open")
    lead.add()
    lead.buy({"Open": "Offen"})
    for entry in (("Open", "Öffnen"), "Something else"):
        lead.write("app.po", entry)
        lead.add()
    assert lead.shop.labeled() == {"Open": "Öffnen"}


def test_retranslating_the_next_version_does_not_sell_what_was_just_paid_for(lead):
    lead.write("app.po", ("Close", "Nah"))
    lead.add(retranslate=True)
    lead.buy({"Close": "Schließen"})
    lead.deliver_all(lead.folder)
    lead.add(retranslate=True)
    assert (lead.delivered(), lead.order()) == ([("Schließen", True)], [])


def test_a_sentence_for_which_the_model_wrote_nothing_stays_in_its_paragraph(lead):
    parts = Parts("One. Two.", [(0, 4), (5, 9)], [None, None])
    joined = parts.joined(lead.shop.project, [Suggestion("Eins.", "paid"), Suggestion("", "model", (), 0.0)])
    assert (joined.text, joined.confidence, len(joined.problems)) == ("Eins. Two.", 0.0, 1)


def test_a_least_confidence_leaves_out_only_the_unsure_sentence_of_a_paragraph(lead):
    parts = Parts("One. Two.", [(0, 4), (5, 9)], [None, None])
    made = [Suggestion("Eins.", "paid"), Suggestion("Zwo.", "model", (), 0.3)]
    assert parts.joined(lead.shop.project, made, 0.3) == Suggestion("Eins. Zwo.", "model", (), 0.3)
    joined = parts.joined(lead.shop.project, made, 0.4)
    assert (joined.text, joined.origin, len(joined.problems)) == ("Eins. Two.", "paid", 1)


def test_a_dry_run_leaves_what_a_killed_add_left_to_the_next_real_one(lead):
    db = lead.shop.db
    for name in ("a.po", "b.po"):
        lead.add(lead.write(name, f"The file {name}"))
    db.run("UPDATE imports SET state = 'staging' WHERE name = 'b.po'")
    for dry_run, left in ((True, ["a.po", "b.po"]), (False, ["a.po"])):
        imports.undo(lead.shop.workspace, lead.shop.project, "a.po", dry_run=dry_run)
        assert db.column("SELECT name FROM imports ORDER BY id") == left
