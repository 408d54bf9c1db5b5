import subprocess

import openpyxl
import polib
import pytest

from riffle.integration.formats import BATCHES, BatchRow, FormatError, ReadOptions, limits, read_batch, write_batch

OPTIONS = ReadOptions(source_lang="en", target_lang="de")
ROWS = [
    BatchRow("t3f9a1c2b7d4e", '=Say "hi", <b>now</b>', "- Sag hi", "", "A button"),
    BatchRow("t000000000e12", "Two"),
]


def answers(path):
    return {row.id: row.translation for row in read_batch(path, OPTIONS)}


@pytest.mark.parametrize("suffix", BATCHES)
def test_an_untouched_batch_comes_back_with_no_translation(tmp_path, suffix):
    write_batch(path := tmp_path / f"a{suffix}", ROWS, "en", "de")
    back = read_batch(path, OPTIONS)
    assert [BatchRow(row.id, row.source, row.draft, row.translation, row.context) for row in back] == ROWS


def test_a_workbook_is_filled_in(tmp_path):
    write_batch(path := tmp_path / "a.xlsx", ROWS, "en", "de")
    book = openpyxl.load_workbook(path)
    assert [cell.value for cell in book.active[1]] == ["id", "source", "draft", "translation", "context"]
    assert (book.active["D3"].value, book.active["D3"].number_format) == (None, "@")
    book.active["D3"] = 2
    book.create_sheet("My notes", 0).append(["Ask about row 2"])
    book.save(path)
    assert answers(path) == {ROWS[0].id: "", ROWS[1].id: "2"}


@pytest.mark.parametrize("unit", ["long word ", "😀", "a\x0b", "_x0041_"])
def test_a_text_too_long_for_a_cell_goes_on_in_further_columns(tmp_path, unit):
    long = f"<{unit * (40_000 // len(unit))}>"
    write_batch(path := tmp_path / "a.xlsx", rows := [BatchRow("t1", long, long, "", long), ROWS[1]], "en", "de")
    assert [BatchRow(row.id, row.source, row.draft, "", row.context) for row in read_batch(path, OPTIONS)] == rows
    sheet = openpyxl.load_workbook(path).active
    assert max(len((cell.value or "").encode("utf-16-le")) for cell in sheet[2]) <= 2 * 32_767
    columns = {cell.value: cell.column for cell in sheet[1]}
    sheet.cell(2, columns["translation"], "Erst ")
    sheet.cell(2, columns["translation (part 2)"], "dann")
    sheet.parent.save(path)
    assert answers(path) == {"t1": "Erst dann", ROWS[1].id: ""}


@pytest.mark.parametrize("suffix", BATCHES)
def test_a_batch_at_the_limit_is_read_and_one_row_more_is_refused(tmp_path, monkeypatch, suffix):
    write_batch(path := tmp_path / f"a{suffix}", ROWS, "en", "de")
    monkeypatch.setattr(limits, "MAX_BATCH_ROWS", 2)
    assert len(read_batch(path, OPTIONS)) == 2
    monkeypatch.setattr(limits, "MAX_BATCH_ROWS", 1)
    with pytest.raises(FormatError, match="over 1 rows"):
        read_batch(path, OPTIONS)


def test_a_po_entry_counts_once_it_is_no_longer_fuzzy(tmp_path):
    write_batch(path := tmp_path / "a.po", [*ROWS, BatchRow("t3", "Two\n", "Zwo"), BatchRow("t4", "Two")], "en", "de")
    approved, _, edited, typed = catalogue = polib.pofile(path)
    approved.flags, edited.msgstr, typed.msgstr = [], "Zwei?\n", "Zwei"
    catalogue.save()
    assert answers(path) == {ROWS[0].id: "- Sag hi", ROWS[1].id: "", "t3": "", "t4": "Zwei"}
    assert subprocess.run(["msgfmt", "--check", "-o", tmp_path / "a.mo", path], check=False).returncode == 0


def test_xliff_is_filled_in(tmp_path):
    write_batch(path := tmp_path / "a.xlf", ROWS, "en", "de")
    path.write_text(path.read_text().replace("Two</source><target></target>", "Two</source><target>Zwei</target>"))
    assert answers(path) == {ROWS[0].id: "", ROWS[1].id: "Zwei"}


@pytest.mark.parametrize(
    "content",
    [
        "id;source;draft;translation\nt2;Two;;\nt1;One;;Eins, ja\n",
        "Week 1\n\nTranslation\tID \tSource\nEins, ja\tt1\tOne\n\tt2\tTwo\n",
        't2,Two,,\nt1,One,,"Eins, ja"\nid,source,draft,translation\n',
        "id;source;German\nt1;One;\nt1;One;Eins, ja\nid;source;German\nt1;One;Eins, ja\nt2;Two;\n",
    ],
)
def test_a_sheet_comes_back_half_done_sorted_or_twice(save, content):
    assert answers(save("a.csv", content)) == {"t1": "Eins, ja", "t2": ""}


def test_a_header_sorted_to_the_end_of_a_long_sheet_is_found(save):
    rows = "".join(f"t{number};One, two;;Eins, zwei\n" for number in range(400))
    assert len(answers(save("a.csv", rows + "id;source;draft;translation\n"))) == 400


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,source,translation\n,One,Eins\n", "row 2: this translation has no id"),
        ("id,source,translation\nt1,One,Eins\nt1,One,Ein\n", "row 3: t1 has another translation in row 2"),
        ("id,source,translation\nt1,One,#NAME?\n", "row 2: the spreadsheet turned"),
        ("id,source,translation\nt1,One,Eins, ja\n", "row 2: the number of cells"),
        ("source,translation\nOne,Eins\n", "no row has the headings"),
    ],
)
def test_a_broken_batch_names_the_row(save, content, message):
    with pytest.raises(FormatError, match=message):
        answers(save("a.csv", content))


@pytest.mark.parametrize("suffix", [".xlsx", ".csv", ".tsv"])
def test_lines_and_indents_go_out_and_come_back(tmp_path, suffix):
    row = BatchRow("t1", "  -d  deep\n\n\tmore", "  -d  TIEF\n\n\tMEHR", "  -d  tief\n\n\tmehr", "One\n  Two", 2)
    write_batch(path := tmp_path / f"a{suffix}", [row], "en", "de")
    assert read_batch(path, OPTIONS) == [row]
    if suffix == ".xlsx":
        assert all(cell.alignment.wrap_text for cell in openpyxl.load_workbook(path).active[2])
