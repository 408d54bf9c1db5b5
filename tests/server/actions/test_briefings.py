"""What a sheet tells a translator of a sentence's place in its file."""

from tests.support.leads import Lead

STEPS = ["Take the filter out of its box.", "It has a blue film.", "Remove it before use.", "Close the lid."]


def test_a_sheet_has_each_files_rows_together_and_in_order_with_their_neighbours(desk):
    lead = Lead(desk(dev_sentences=0, round_sentences=100))
    lead.write("manual.po", STEPS[0], (STEPS[1], "Er hat eine blaue Folie."), *STEPS[2:])
    lead.write("app.po", *(menu := ["Open a window", "Print this page", "Quit now"]))
    lead.add()
    rows = {row["source"]: row["context"] for row in lead.order()}
    assert list(rows) in ([STEPS[0], *STEPS[2:], *menu], [*menu, STEPS[0], *STEPS[2:]])
    assert rows[STEPS[2]].split("\n") == [
        *("File: manual.po", f"Before: {STEPS[0]}", f"Before: {STEPS[1]}"),
        *("Its translation: Er hat eine blaue Folie.", f"After: {STEPS[3]}"),
    ]


def test_a_neighbours_translation_is_not_shown_if_it_is_a_reference(desk):
    lead = Lead(desk(dev_sentences=0, round_sentences=100))
    lead.pairs("dev", (STEPS[1], "Er hat eine blaue Folie."))
    lead.write("manual.po", *STEPS[1:3])
    lead.add()
    assert [row["context"] for row in lead.order()] == [f"File: manual.po\nBefore: {STEPS[1]}"]
