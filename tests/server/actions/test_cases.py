"""Small files that are easy to get wrong, each added, answered through a sheet and delivered.

They lie in tests/cases. Their translations, and the answers here, are model-written.
"""

import shutil
from pathlib import Path

import docx
import polib
import pytest

from riffle.integration.formats import ReadOptions, read_units
from riffle.server.actions import documents
from tests.support.leads import Lead
from tests.support.projects import Office

CASES = Path(__file__).parents[2] / "cases"


@pytest.fixture
def case(tmp_path, tiny_t5):
    """case(name, languages) gives the lead and the rows of the first sheet."""

    def start(name, target="de", source="en", **options):
        settings = {"dev_sentences": 0, "round_sentences": 100, "hold_back_junk": True, "strategy": "term-coverage"}
        lead = Lead(Office(tmp_path, tiny_t5, settings, (source, target)))
        lead.add(Path(shutil.copy(CASES / name, tmp_path)), options=ReadOptions(**options))
        return lead, lead.order()

    return start


def deliver(lead, name):
    report = documents.deliver(lead.shop.loop, lead.shop.project, name, out := lead.shop.folder / f"out-{name}")
    return out, report


def own_note(row):
    """Without the near match."""
    return row["context"].partition("File: ")[0].strip()


def finish(lead, name, rows, translate):
    """Every answer passes the checks, and the delivery is all people's and finished."""
    assert lead.answer(rows, translate).suspect == 0
    out, report = deliver(lead, name)
    assert (report.machine, report.problems, lead.order()) == (0, [], [])
    return out


def test_a_finished_context_stays_and_each_other_has_its_own_answer(case):
    lead, rows = case("contexts.de.po")
    answers = {"button": "Öffnen", "shop status": "Geöffnet", "the country": "Türkei"}
    out = finish(lead, "contexts.de.po", rows, lambda row: answers[own_note(row).partition(":")[0]])
    assert [entry.msgstr for entry in polib.pofile(out)] == ["Öffnen", "Geöffnet", "Truthahn", "Türkei"]


def test_approval_is_kept_and_a_length_limit_is_shown_and_checked(case):
    lead, rows = case("approved.de.xlf")
    assert {row["source"]: own_note(row) for row in rows} == {
        "Water the beans.": "",
        "Settings": "At most 8 characters.",
    }
    answers = {"Water the beans.": "Gießen Sie die Bohnen.", "Settings": "Einstellungen"}
    assert lead.answer(rows, lambda row: answers[row["source"]]).suspect == 1
    out, report = deliver(lead, "approved.de.xlf")
    assert ["room for 8" in problem for _, problem in report.problems] == [True]
    assert (CASES / "approved.de.xlf").read_text("utf-8").splitlines()[2] in out.read_text("utf-8")


@pytest.mark.parametrize("name", ["lines.de.po", "lines.de.xlf"])
def test_the_translator_sees_the_lines_and_the_delivery_has_them(case, name):
    lead, rows = case(name)
    out = finish(lead, name, rows, lambda row: row["source"].replace("e", "ä").replace("N", "M"))
    units = list(read_units(out, ReadOptions(source_lang="en", target_lang="de")))
    assert all(unit.target == unit.source.replace("e", "ä").replace("N", "M") for unit in units)
    assert any("\n" in unit.source for unit in units)


def test_an_answer_that_loses_every_line_break_is_suspect(case):
    lead, rows = case("lines.de.xlf")
    assert lead.answer(rows, lambda row: " ".join(row["source"].replace("e", "ä").split())).suspect == 1


def test_each_russian_form_has_a_row_and_the_first_may_hold_the_number(case):
    lead, rows = case("plurals.ru.po", "ru")
    forms = {"numbers 1, 21": "%d файл", "numbers 2, 3": "%d файла", "numbers 0, 5": "%d файлов"}
    out = finish(lead, "plurals.ru.po", rows, lambda row: next(v for k, v in forms.items() if k in row["context"]))
    before, after = polib.pofile(CASES / "plurals.ru.po"), polib.pofile(out)
    assert not after.fuzzy_entries() and list(forms.values()) in [list(e.msgstr_plural.values()) for e in after]
    assert all(entry in after for entry in before.translated_entries())


def test_two_forms_of_one_source_stay_two_texts(case):
    lead, rows = case("plurals.fr.po", "fr")
    out = finish(lead, "plurals.fr.po", rows, lambda row: "%d choisi" + "s" * ("2, 3" in row["context"]))
    assert [list(entry.msgstr_plural.values()) for entry in polib.pofile(out)] == [
        *(["%d choisi", "%d choisis"], ["%d mouton", "%d moutons"])
    ]


def test_japanese_pays_for_one_form(case):
    lead, rows = case("plurals.ja.po", "ja")
    assert len(rows) == len(polib.pofile(CASES / "plurals.ja.po").untranslated_entries())
    finish(lead, "plurals.ja.po", rows, lambda row: "%d 個のファイル")


def test_extra_plural_branches_get_real_codes_and_a_unit_of_codes_is_left_alone(case):
    lead, rows = case("icu.pl.xlf", "pl")
    row = next(row for row in rows if "plural" in row["source"] and "<x1/>" in row["source"])
    assert "stands for" in row["context"]
    head, _, other = row["source"].rpartition("other {")
    branch = other.removesuffix("}")
    assert lead.answer(
        [row], lambda _: f"{head}few {{{branch} many {{{branch} other {{{other}".replace("s", "z")
    ).stored
    assert "&lt;x" not in deliver(lead, "icu.pl.xlf")[0].read_text("utf-8").partition("<note")[0]


@pytest.mark.parametrize("name", ["keys.en.po", "keys.en.xlf"])
def test_translators_get_the_english_and_not_the_keys(case, name):
    lead, rows = case(name)
    assert rows and not any("menu." in row["source"] for row in rows)
    assert "Mäinä" in finish(lead, name, rows, lambda row: f"Mäinä {row['source']}").read_text("utf-8")


def test_a_dose_reaches_the_translator_and_the_delivery(case):
    lead, rows = case("symbols-and-revisions.docx")
    lead.answer(rows, lambda row: row["source"].replace("The dose is", "Die Dosis ist"))
    text = "\n".join(each.text for each in docx.Document(deliver(lead, "symbols-and-revisions.docx")[0]).paragraphs)
    assert "Die Dosis ist 50 µg" in text and "≤ 25" in text


def test_thai_is_offered_by_sentence(case):
    assert len(case("paragraph.th.txt", "en", "th", split_sentences=True)[1]) == 6


def test_a_title_of_two_cells_is_no_header(case):
    assert len(case("two-cell-title.xlsx")[1]) == 10


def test_a_word_paragraph_that_was_not_split_is_matched_by_sentence(lead):
    document = docx.Document()
    for text in ("Close the gate. Water the beans.", "Close the gate. Rake the path."):
        document.add_paragraph(text)
    document.save(path := lead.shop.folder / "rules.docx")
    lead.add(path)
    lead.add(lead.write("app.po", ("Close the gate.", "Tor zu."), ("Water the beans.", "Bohnen gießen.")))
    out, report = deliver(lead, "rules.docx")
    first, second = (each.text for each in docx.Document(out).paragraphs)
    assert (first, second[:7], report.human, report.machine) == ("Tor zu. Bohnen gießen.", "Tor zu.", 1, 1)
    assert [row["source"] for row in lead.order()] == ["Close the gate. Rake the path."]
