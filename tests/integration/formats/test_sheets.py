import csv
import datetime
import re
import zipfile

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from openpyxl.xml.constants import SHEET_MAIN_NS

from riffle.integration.formats import FormatError, ReadOptions, limits, read_glossary, write_table

PAIRS = [("Hello, you", "Hallo, du"), ("Bye", "Tschüss")]


@pytest.mark.parametrize(
    "content",
    [
        'source,target\n"Hello, you","Hallo, du"\nBye,Tschüss\n',
        "\ufeffDeutsch;ENGLISH \r\nHallo, du;Hello, you\r\n;\r\nTschüss;Bye\r\n;\r\n",
        "sep=|\nen-US|de_DE\nHello, you|Hallo, du\nBye|Tschüss",
        "English sentences, week 1;\n\nEnglish (UK);German translation\nHello, you;Hallo, du\nBye;Tschüss\n",
        '# Source: a clinic\nsourceLang,sourceString,targetString\nen, "Hello, you", "Hallo, du"\nen, Bye, Tschüss\n',
        "Source\tFrench\tGerman\tEnglish\nweb\tSalut\tHallo, du\tHello, you\nweb\tAdieu\tTschüss\tBye\n",
        "Source (de);Target (en)\nHallo, du;Hello, you\nTschüss;Bye\n",
        "source;target\nHello, you;Hallo, du\nsource;target\nBye;Tschüss\n",
        "Hello, you;Hallo, du\nBye;Tschüss\n",
        "Week 1\n\nHello, you;Hallo, du\nBye;Tschüss\n",
        "# Saved on Monday\nHello, you;Hallo, du\nBye;Tschüss\n",
        "```csv\nsource;target\nHello, you;Hallo, du\nBye;Tschüss\n```\n",
        "Your translation;Sentences to translate\nHallo, du;Hello, you\nTschüss;Bye\n",
        "Translation into German;Text in English\nHallo, du;Hello, you\nTschüss;Bye\n",
        "1;Hello, you;Hallo, du\n2;Bye;Tschüss\n",
    ],
)
def test_csv_as_people_save_it(save, pairs, content):
    assert pairs(save("a.csv", content), need_targets=True) == PAIRS


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("Col A;Col B\nHallo, du;Hello, you\nTschüss;Bye", {"source_column": "col b", "target_column": "Col A"}),
        ("x;Hallo, du;Hello, you\ny;Tschüss;Bye", {"source_column": "C", "target_column": "2"}),
        (
            "Ours;Theirs\nHello, you;Hallo, du\nBye;Tschüss",
            {"source_column": "1", "target_column": "2", "header": True},
        ),
        ("Hello, you~Hallo, du\nBye~Tschüss", {"separator": "~"}),
    ],
)
def test_flags_choose_the_columns(save, pairs, content, options):
    assert pairs(save("a.csv", content), **options) == PAIRS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("source,target\nHello, you,Hallo\n", "row 2: the number of cells is 3"),
        ("Hello\nWell, hello\nBye\n", "row 2: the number of cells"),
        ('source,target\nOne,Eins\n"Two,Zwei\nThree,Drei\n', "row 3: a quotation mark"),
        ("one,two,three\nfour,five,six\n", "3 columns of text.*--source-column"),
        ("French,German\nUn,Eins\n", 'row 1: none of the columns "French", "German" is headed source or en'),
        ("English,French\nOne,Un\n", "headed target or de.*--target-column"),
        ("English,English,German\nOne,Two,Eins\n", "could be the source"),
    ],
)
def test_an_unclear_csv_file_gets_the_cause(save, read, content, message):
    with pytest.raises(FormatError, match=message):
        read(save("a.csv", content), need_targets=True)


def test_a_pool_needs_no_target_column(save, pairs):
    assert pairs(save("a.csv", "Topic,English,French\nmaths,One,Un\n")) == [("One", None)]
    assert pairs(save("a.csv", "English\nHello, you\nBye\n")) == [("Hello, you", None), ("Bye", None)]


def test_text_that_resembles_a_header_is_kept(save, pairs):
    rows = [("English is hard", "Englisch ist schwer"), ("source", "Quelle"), ("cat", "Katze")]
    assert pairs(save("a.tsv", "".join(f"{source}\t{target}\n" for source, target in rows))) == rows
    assert pairs(save("a.tsv", "text\tText\n"), header=False) == [("text", "Text")]
    assert len(pairs(save("a.csv", "cat\ntext\ndog\n"))) == 3


def test_an_untranslated_first_row_is_no_title(save, pairs):
    assert pairs(save("a.tsv", "One\t\nTwo\tZwei\n")) == [("One", None), ("Two", "Zwei")]
    assert pairs(save("a.tsv", "One\n\nTwo\tZwei\nThree\n")) == [("One", None), ("Two", "Zwei"), ("Three", None)]


def test_tab_separated_text_is_a_sheet_once_its_separator_is_named(save, pairs, delivered):
    path = save("a.txt", "English\tGerman\r\nBye\tTschüss\r\n".encode("utf-16"))
    with pytest.raises(FormatError, match=r"line 1: .*--separator tab"):
        pairs(path, encoding="utf-16", need_targets=True)
    assert pairs(path, encoding="utf-16", separator="tab") == [("Bye", "Tschüss")]
    out, _ = delivered(path, {"Bye": "Ade"}, encoding="utf-16", separator="tab")
    assert pairs(out, encoding="utf-16", separator="tab") == [("Bye", "Ade")]


def test_other_office_formats_are_told_what_to_save_as(save, read):
    with pytest.raises(FormatError, match="save it as XLSX"):
        read(save("a.ods", "x"))


def test_id_is_indonesian_only_where_nothing_else_is(save, pairs):
    assert pairs(save("a.csv", "en,id\nOne,Satu\n"), target_lang="id") == [("One", "Satu")]
    assert pairs(save("a.csv", "id,en\n17,One\n"), target_lang="id") == [("One", None)]
    assert pairs(save("a.csv", "id,source\nfirst,One\n"), target_lang="id") == [("One", None)]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('"Go," he said.\t"Geh", sagte er.\n', [('"Go," he said.', '"Geh", sagte er.')]),
        (
            '"It began\tEs begann\nand ended."\tund endete.\n',
            [('"It began', "Es begann"), ('and ended."', "und endete.")],
        ),
        ('"Yes."\t"Ja."\nNo\tNein\n', [('"Yes."', '"Ja."'), ("No", "Nein")]),
        ('"Say ""go"""\t"Zwei\nZeilen"\n', [('Say "go"', "Zwei\nZeilen")]),
        ('"Yes, do"\tJa\nNo\tNein\n', [("Yes, do", "Ja"), ("No", "Nein")]),
        ('"Yes, do"\tJa\nNo, no\tNein\n', [('"Yes, do"', "Ja"), ("No, no", "Nein")]),
    ],
)
def test_quotes_in_tsv_are_text_unless_a_spreadsheet_wrote_them(save, pairs, content, expected):
    assert pairs(save("a.tsv", content)) == expected


def test_a_workbook_with_a_title_notes_and_other_kinds_of_cell(save, read):
    rows = [["Week 1"], [], [None, "Key", "English", "German", "Notes"], [None, 7, "One", "#N/A", "A number"]]
    rows += [[None, 8, datetime.date(2024, 3, 1), 0.1 + 0.2], [None, 9, None, "Neun"]]
    left_out = []
    units = read(save("a.xlsx", {"Read me": [["Made by hand"]], "Data": rows}), lambda row, _: left_out.append(row))
    assert [(unit.row, unit.unit_id, unit.source, unit.target, unit.note) for unit in units] == [
        (4, "7", "One", None, "A number"),
        (5, "8", "2024-03-01", "0.3", None),
    ]
    assert left_out == [0, 1, 6]


def test_a_date_in_an_east_asian_built_in_format(save, pairs, tmp_path):
    book = save("a.xlsx", {"Data": [["source", "target"], ["Due", datetime.date(2024, 3, 5)]]})
    with zipfile.ZipFile(book) as before, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as after:
        for name in before.namelist():
            after.writestr(name, before.read(name).replace(b'<xf numFmtId="164"', b'<xf numFmtId="56"'))
    assert pairs(tmp_path / "b.xlsx") == [("Due", "2024-03-05")]


def test_shared_strings_with_formatting_and_phonetic_guides(save, pairs, tmp_path):
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    strings = "<si><r><t>One </t></r><r><t>bold</t></r><rPh><t>no</t></rPh></si><si><t>Zw_x000D_ei ü</t></si>"
    cells = '<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>'
    relation = '<Relationship Id="s" Type="http://x/sharedStrings" Target="strings.xml"/></Relationships>'
    with zipfile.ZipFile(save("a.xlsx", {"A": []})) as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        parts = {name: old.read(name).decode() for name in old.namelist()}
        parts["xl/strings.xml"] = f"<sst {main}>{strings}</sst>"
        parts["xl/worksheets/sheet1.xml"] = f"<worksheet {main}><sheetData>{cells}</sheetData></worksheet>"
        parts["xl/_rels/workbook.xml.rels"] = parts["xl/_rels/workbook.xml.rels"].replace("</Relationships>", relation)
        for name, text in parts.items():
            new.writestr(name, text)
    assert pairs(tmp_path / "b.xlsx") == [("One bold", "Zw\rei ü")]


def test_two_worksheets_of_text_need_a_choice(save, pairs):
    path = save("a.xlsx", {"May": [["source"], ["One"]], "June": [["source"], ["Two"]]})
    with pytest.raises(FormatError, match=r'"May", "June".*--sheet'):
        pairs(path)
    assert pairs(path, sheet="june") == pairs(path, sheet="2") == [("Two", None)]


def test_a_damaged_or_huge_workbook_is_refused(save, read, monkeypatch):
    with pytest.raises(FormatError, match="not XLSX"):
        read(save("a.xlsx", "source,target\n"))
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(FormatError, match="unpacks to over"):
        read(save("a.xlsx", {"A": [["One"]]}))


def test_a_glossary_keeps_its_translated_terms_and_their_notes(save):
    options = ReadOptions(source_lang="en", target_lang="de")
    terms = read_glossary(save("a.csv", "Term,Translation,Definition\nward,Station,In a hospital\nbed,,\n"), options)
    assert [(term.source, term.target, term.note) for term in terms] == [("ward", "Station", "In a hospital")]
    terms = read_glossary(save("a.txt", "# Glossary in tab-separated format\nward\tStation\n"), options)
    assert [(term.source, term.target) for term in terms] == [("ward", "Station")]
    with pytest.raises(FormatError, match="no term has a translation"):
        read_glossary(save("a.csv", "term\nward\n"), options)


def test_a_table_keeps_numbers_and_makes_no_formula(tmp_path):
    for name in ("a.xlsx", "a.csv"):
        write_table(tmp_path / name, ["translator", "words", "amount"], [["=1+1", -3, None]])
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells[:2]] == [("=1+1", "s"), (-3, "n")]
    assert (tmp_path / "a.csv").read_text("utf-8-sig") == "translator,words,amount\n'=1+1,-3,\n"


def test_a_delivered_csv_file_keeps_its_rows_and_marks_each_translation(save, delivered, pairs):
    path = save("a.csv", "Week 1\n\nEnglish;Status\nOne;draft\nTwo;final\n3 cats;\n")
    out, report = delivered(path, {"One": "=Eins", "3 cats": "4 Katzen"}, problems=["3 cats"])
    assert list(csv.reader(out.read_text("utf-8-sig").splitlines(), delimiter=";")) == [
        ["Week 1"],
        [],
        ["English", "Status", "target", "translation_status"],
        ["One", "draft", "'=Eins", "human"],
        ["Two", "final", "TWO", "machine"],
        ["3 cats", "", "4 Katzen", "human; check: a number changed"],
    ]
    assert (report.human, report.machine, report.problems) == (2, 1, [(6, "a number changed")])
    assert pairs(out) == [("One", "=Eins"), ("Two", None), ("3 cats", None)]


@pytest.mark.parametrize("name", ["a.tsv", "a.csv", "a.xlsx"])
def test_a_delivered_sheet_with_no_header_imports_again(save, delivered, pairs, name):
    path = save(name, {"A": [["One"], ["Two"]]} if name == "a.xlsx" else "One\nTwo\n")
    assert pairs(delivered(path, {"One": 'Die "Eins"'})[0]) == [("One", 'Die "Eins"'), ("Two", None)]


def test_a_delivered_workbook_changes_nothing_but_its_new_cells(save, delivered):
    path = save("a.xlsx", {"Data": [["English", "German", "Length"], ["One", None, "=LEN(A2)"]], "Other": [["Hi"]]})
    book = openpyxl.load_workbook(path)
    book["Data"]["A2"].font = Font(bold=True)
    book.save(path)
    out, _ = delivered(path, {"One": "=Eins"})
    cells = openpyxl.load_workbook(out)["Data"][2]
    assert [(cell.value, cell.data_type) for cell in cells[1:]] == [("=Eins", "s"), ("=LEN(A2)", "f"), ("human", "s")]
    assert cells[1].font.bold
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(out) as new:
        assert [name for name in old.namelist() if old.read(name) != new.read(name)] == ["xl/worksheets/sheet1.xml"]


@pytest.mark.parametrize("name", ["a.xlsx", "a.csv"])
@pytest.mark.parametrize(
    "top",
    [
        [["Clinic leaflets", "March 2027"], [], ["ID", "English"]],
        [["Clinic leaflets", "March 2027"], ["ID", "English"]],
        [["Clinic leaflets", "March 2027"], ["Topic", "English"]],
        [["Clinic leaflets", "March 2027"], [], ["Topic", "Source"]],
        [["Project", "Clinic"], ["Language", "English"], ["Due", "Friday"], [], ["Key", "Text"]],
        [["Source:", "The handbook"], ["ID", "English"]],
        [["English", "German"], [], ["ID", "Text"]],
        [["Clinic", "Leaflets", "March"], []],
    ],
)
def test_a_title_of_several_cells_is_no_text_and_no_header(save, pairs, name, top):
    rows = top + [[str(number), f"Take {number} pills"] for number in range(1, 6)]
    content = {"A": rows} if name == "a.xlsx" else "".join(",".join(row) + "\n" for row in rows)
    assert pairs(save(name, content)) == [(f"Take {number} pills", None) for number in range(1, 6)]


def test_a_status_makes_a_translation_unfinished(save, read):
    statuses = ["Fuzzy", "machine", "machine; check: odd", "human; check: odd", "check: do not ship", "checked", ""]
    units = read(save("a.csv", "source,target,status\n" + "".join(f"One,Eins,{each}\n" for each in statuses)))
    assert [(unit.target, unit.unfinished) for unit in units] == [(None, "Eins")] * 5 + [("Eins", None)] * 2
    assert [unit.machine for unit in units] == [False, True, True, False, False, False, False]


def test_the_users_own_status_still_counts_beside_a_deliverys_marks(save, delivered, pairs):
    out, _ = delivered(save("a.csv", "source,target,status\nOne,Ein,fuzzy\nTwo,Zwo,fuzzy\n"), {"Two": "Zwei"})
    assert out.read_text() == "source,target,status,translation_status\nOne,Ein,fuzzy\nTwo,Zwei,,human\n"
    assert pairs(out) == [("One", None), ("Two", "Zwei")]


def test_a_column_of_limits_gives_the_most_characters(save, read):
    units = read(save("a.csv", "source,Max. length\nOne,12\nTwo,20 chars\nThree,\nFour,two lines\n"))
    assert [unit.max_length for unit in units] == [12, 20, None, None]
    assert units[3].note == "Max. length: two lines"


@pytest.mark.parametrize("name", ["a.xlsx", "a.csv"])
def test_a_cell_of_several_lines_keeps_their_indents(save, pairs, delivered, name):
    cell = "\n  -d  deep\n    -w  wet\n"
    path = save(name, {"A": [["source"], [cell], [" One "]]} if name == "a.xlsx" else f'source\n"{cell}"\n One \n')
    out, _ = delivered(path, {"  -d  deep\n    -w  wet": "  -d  tief\n    -w  nass", "One": "Eins"})
    assert pairs(out) == [("  -d  deep\n    -w  wet", "  -d  tief\n    -w  nass"), ("One", "Eins")]


def run(text, **font):
    return TextBlock(InlineFont(**font), text)


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize(
    ("runs", "source", "problem"),
    [
        (["50 ", run("m", rFont="Symbol"), "g"], "50 µg", None),
        (["10", run("6", vertAlign="superscript"), " H", run("2", vertAlign="subscript"), "O"], "10⁶ H₂O", None),
        (["One ", run("字", rFont="SimSun", sz=12)], "One 字", None),
        (["x", run("y", vertAlign="superscript")], "xy", '"y" is a superscript'),
        (["Press ", run("a", rFont="Webdings")], "Press a", "font Webdings"),
        (["Do ", run("not", strike=True), " go"], "Do not go", "struck through"),
        (["Do ", run("not", b=True), " go"], "Do not go", "formatted"),
        (["Ring_x0007_ twice"], "Ring\a twice", "U+0007"),
    ],
)
def test_what_formatting_means_is_shown_or_flagged(save, read, shared, runs, source, problem):
    path = save("a.xlsx", {"A": [["source"], [CellRichText(runs)]]})
    if shared:
        with zipfile.ZipFile(path) as old:
            parts = {name: old.read(name).decode() for name in old.namelist()}
        sheet, relations = "xl/worksheets/sheet1.xml", "xl/_rels/workbook.xml.rels"
        cell = re.search('<c r="A2".*?<is>(.*)</is></c>', parts[sheet])
        parts[sheet] = parts[sheet].replace(cell[0], '<c r="A2" t="s"><v>0</v></c>')
        parts["xl/s.xml"] = f'<sst xmlns="{SHEET_MAIN_NS}"><si>{cell[1]}</si></sst>'
        relation = '<Relationship Id="s" Type="http://x/sharedStrings" Target="s.xml"/></Relationships>'
        parts[relations] = parts[relations].replace("</Relationships>", relation)
        with zipfile.ZipFile(path, "w") as new:
            for name, text in parts.items():
                new.writestr(name, text)
    [unit] = read(path)
    assert unit.source == source
    assert problem in unit.problem if problem else unit.problem is None


def test_a_cells_own_symbol_font_and_number_format_are_not_lost(save, read, delivered):
    path = save("a.xlsx", {"A": [["source"], ["m"], [50], [50]]})
    book = openpyxl.load_workbook(path)
    book["A"]["A2"].font = Font(name="Symbol")
    book["A"]["A3"].number_format = '0 "mg"'
    book.save(path)
    symbol, dose, number = read(path)
    assert (symbol.source, '0 "mg"' in dose.problem, number.problem) == ("µ", True, None)
    assert read(delivered(path, {"µ": "Mikro"})[0])[0].target == "Mikro"


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (
            "a.csv",
            '\ufeffsep=;\r\nen;de\r\n"One"; Eins\n\r\n"T\nwo";;\r\n"Six";""',
            '\ufeffsep=;\r\nen;de;;translation_status\r\n"One"; Eins\n\r\n"T\nwo";"T\nWO";;machine\r\n'
            '"Six";"Sechs, ja";;"human"',
        ),
        ("a.tsv", '"One, two"\tEins\nSix\t\n', '"One, two"\tEins\nSix\t"Sechs, ja"\thuman\n'),
        ("a.tsv", '"One"\t"Eins"\n"Six"\t\n', '"One"\t"Eins"\n"Six"\t"Sechs, ja"\t"human"\n'),
        ("a.tsv", '"One" it\tEins\nSix\t\n', '"One" it\tEins\nSix\tSechs, ja\thuman\n'),
    ],
)
def test_a_delivered_file_keeps_its_quotes_and_line_ends(save, delivered, name, before, after):
    assert delivered(save(name, before), {"Six": "Sechs, ja"})[0].read_bytes() == after.encode()


def test_the_encoding_stays_while_it_can_hold_the_translations(save, delivered):
    path = save("a.csv", "Café,Café\nDoor,\n".encode("cp1252"))
    out, report = delivered(path, {"Door": "Tür"}, encoding="cp1252")
    assert (out.read_bytes(), report.problems) == ("Café,Café\nDoor,Tür,human\n".encode("cp1252"), [])
    out, report = delivered(path, {"Door": "Drzwi ż"}, encoding="cp1252")
    assert out.read_bytes() == "Café,Café\nDoor,Drzwi ż,human\n".encode("utf-8-sig")
    assert "written in UTF-8" in report.problems[0][1]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx"])
def test_a_mark_far_down_a_sheet_with_no_header_is_found_again(save, delivered, read, name):
    rows = [["One", "Eins"]] * 120 + [["Two", ""]]
    text = "".join(("," if name == "a.csv" else "\t").join(row) + "\n" for row in rows)
    out, _ = delivered(save(name, {"A": rows} if name == "a.xlsx" else text), {})
    assert (read(out)[-1].unfinished, read(out)[-1].machine) == ("TWO", True)
    out, _ = delivered(out.rename(out.with_stem("again")), {"Two": "Zwei"})
    assert read(out)[-1].target == "Zwei"


def test_a_delivery_guards_the_texts_that_came_with_the_file_and_they_read_back_alike(save, delivered, read):
    path = save("a.csv", "id,source,target,context,size\n@a,=One,,@menu,-5\n@b,Two,-Zwei,'@kept,-6\n@c,Six,Sechs,+x,\n")
    out, _ = delivered(path, {"=One": "Eins"})
    assert out.read_text().splitlines()[1:] == [
        *("@a,'=One,Eins,'@menu,-5,human", "@b,Two,-Zwei,'@kept,-6", "@c,Six,Sechs,'+x,")
    ]
    assert [(unit.source, unit.context) for unit in read(out)] == [(unit.source, unit.context) for unit in read(path)]
