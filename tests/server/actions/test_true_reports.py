"""An import says what happened, and a preview says nothing as if it had."""

import pytest

from riffle.server.actions import batches, retractions
from riffle.server.actions.translating import MOST_TRIED_CHARACTERS, is_too_long
from riffle.server.reports.records import list_imports
from riffle.server.reports.returned_sheets import summary, warnings
from tests.support.desk import Desk
from tests.support.leads import Lead
from tests.support.projects import SPARE


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path).stock()


def test_only_rows_that_are_out_are_still_to_translate(desk):
    rows = desk.send(4)
    assert summary(desk.take(rows[:1]).model_dump()) == "Stored 1 translation. That leaves 3 rows still to translate."
    desk.take(rows[1:3])
    empty = desk.take(rows, translate=lambda source: "")
    assert (empty.untranslated, empty.still_out) == (4, 1)
    batches.cancel(desk.db, desk.project, desk.sent.batch_id)
    assert summary(desk.take(rows, translate=lambda source: "").model_dump()) == (
        "Stored 0 translations. The translation column is empty in every row. "
        "That leaves no row of its batch to translate."
    )


def test_translations_typed_into_the_draft_column_are_pointed_out(desk):
    rows = desk.send(3)
    rows[0]["draft"], rows[1]["draft"] = "die Datei", ""
    [warning] = warnings(desk.take(rows, translate=lambda source: "").model_dump(), "shop")
    assert warning.startswith("In 1 row, the draft column was changed")


def test_a_preview_does_not_ask_to_undo_what_was_not_done(desk):
    lead = Lead(desk)
    lead.add(lead.write("a.txt", text="One\n"))
    path = lead.write("a.txt", text="Two\n")
    assert ["undo" in lead.add(path, dry_run=dry_run).warnings[0] for dry_run in (True, False)] == [False, True]


def test_a_retracted_file_says_so_until_it_is_restored(desk):
    desk.add("labeled", SPARE[:3])
    done = retractions.retract(desk.db, desk.project, import_id="labeled.jsonl")
    file = list_imports(desk.db, desk.project).items[0]
    assert (file.retracted, file.is_retracted, file.retraction_id) == (3, True, done.id)
    assert "are retracted" in desk.add("labeled", SPARE[:3]).warnings[0]
    retractions.undo(desk.db, desk.project)
    assert not any(file.retracted for file in list_imports(desk.db, desk.project).items)


def test_exactly_the_stated_number_of_characters_may_be_translated():
    half = "a" * (MOST_TRIED_CHARACTERS // 2)
    assert [is_too_long(sources) for sources in ([half * 2], [half, half], [half, half, ""])] == [False, False, True]
