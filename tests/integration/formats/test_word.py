import zipfile

import docx
import pytest
from docx.enum.text import WD_COLOR_INDEX
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsdecls

from riffle.integration.formats import FormatError
from riffle.integration.formats.languages import standard_tag
from tests.integration.formats.word_files import field, find, p, run, texts, write_docx


@pytest.fixture
def paragraph(tmp_path):
    """A document of one paragraph with the given content."""
    return lambda content: write_docx(tmp_path, f"<w:p>{content}</w:p>")


@pytest.fixture
def leaflet(tmp_path):
    document = docx.Document()
    document.add_heading("Clean hands", 1)
    document.add_paragraph("Use soap. Rinse well.", "List Bullet")
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Age\tDose", "12"
    document.sections[0].header.paragraphs[0].text = "The clinic"
    notes = f'<w:footnotes {nsdecls("w")}><w:footnote w:id="1"><w:p>{run("A note")}</w:p></w:footnote></w:footnotes>'
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode(), document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(tmp_path / "a.docx")
    return tmp_path / "a.docx"


def runs_of(path):
    return [(each.text, bool(each.bold)) for each in docx.Document(path).paragraphs[0].runs if each.text]


def test_every_part_is_read_in_order(leaflet, read):
    assert [(unit.source, unit.note) for unit in read(leaflet)] == [
        ("Clean hands", None),
        ("Use soap. Rinse well.", None),
        ("Age", None),
        ("Dose", None),
        ("The clinic", "header"),
        ("A note", "footnote"),
    ]
    assert {unit.context for unit in read(leaflet)} == {None}


def test_a_delivery_keeps_the_structure_and_highlights_the_models_sentences(leaflet, delivered, read):
    human = {"Clean hands": "Saubere Hände", "Use soap.": "Nimm Seife."}
    out, report = delivered(leaflet, human, problems=["Age"], split_sentences=True)
    document = docx.Document(out)
    assert [each.style.name for each in document.paragraphs] == ["Heading 1", "List Bullet"]
    assert [(each.text, each.font.highlight_color) for each in document.paragraphs[1].runs] == [
        ("Nimm Seife.", None),
        (" ", None),
        ("RINSE WELL.", WD_COLOR_INDEX.YELLOW),
    ]
    assert [cell.text for cell in document.tables[0].rows[0].cells] == ["AGE\tDOSE", "12"]
    assert ["a number changed" in comment.text for comment in document.comments] == [True]
    assert (report.human, report.machine) == (2, 5)
    assert [unit.source for unit in read(out)][-2:] == ["THE CLINIC", "A NOTE"]
    assert [unit.row for unit in read(out)] == [unit.row for unit in read(leaflet)]


def test_emphasis_follows_words_that_are_unchanged(paragraph, delivered):
    path = paragraph(run("Take ") + run("Aspi", "<w:b/>") + run("rin", '<w:b/><w:lang w:val="en"/>') + run(" daily."))
    out, report = delivered(path, {"Take Aspirin daily.": "Täglich Aspirin nehmen."})
    assert runs_of(out) == [("Täglich ", False), ("Aspirin", True), (" nehmen.", False)]
    assert not report.problems


def test_emphasis_that_cannot_be_placed_is_flagged(paragraph, delivered):
    out, report = delivered(paragraph(run("Never", "<w:b/>") + run(" drink it.")), {"Never drink it.": "Trink es nie."})
    assert runs_of(out) == [("Trink es nie.", False)]
    assert len(report.problems) == 1


def test_links_fields_and_note_marks_are_never_lost(paragraph, delivered):
    link = f'<w:hyperlink w:anchor="top">{run("our website")}</w:hyperlink>'
    page = f'<w:fldSimple w:instr="PAGE">{run("3")}</w:fldSimple>'
    note = '<w:r><w:t>.</w:t><w:footnoteReference w:id="1"/></w:r>'
    path = paragraph(run("See ") + link + run(" or page ") + page + note)
    out, _ = delivered(path, {"See our website or page <x1/>.": "Siehe Webseite oder Seite <x1/>."})
    body = docx.Document(out).element.body
    assert "".join(body.xpath(".//w:t/text()")) == "Siehe Webseite oder Seite 3."
    assert body.xpath(".//w:hyperlink//w:t/text() | .//w:fldSimple//w:t/text()") == ["Webseite", "3"]
    assert len(body.xpath(".//w:footnoteReference")) == 1


def test_a_text_box_counts_once_but_both_its_copies_are_translated(paragraph, delivered, pairs):
    box = f"<w:txbxContent><w:p>{run('Boxed')}</w:p></w:txbxContent>"
    namespace = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    copies = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    path = paragraph(f"<w:r><mc:AlternateContent {namespace}>{copies}</mc:AlternateContent></w:r>" + run("Outer"))
    assert pairs(path) == [("Outer", None), ("Boxed", None)]
    out, report = delivered(path, {})
    assert (docx.Document(out).element.xpath(".//w:t/text()"), report.machine) == (["BOXED", "BOXED", "OUTER"], 2)


def test_only_the_parts_that_changed_get_new_bytes(tmp_path, delivered):
    path = write_docx(tmp_path, p(run("One")), styles=" ", footer=p(field("PAGE", run("1"))))
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("customXml/unlinked.xml", "<a>  </a>")

    def changed(out):
        with zipfile.ZipFile(path) as old, zipfile.ZipFile(out) as new:
            assert new.namelist()[: len(old.namelist())] == old.namelist()
            return {name for name in new.namelist() if name not in old.namelist() or old.read(name) != new.read(name)}

    assert changed(delivered(path, {})[0]) == {"word/document.xml"}
    with_comment = {"word/document.xml", "word/comments.xml", "word/_rels/document.xml.rels", "[Content_Types].xml"}
    assert changed(delivered(path, {}, problems=["One"])[0]) == with_comment


def test_comments_join_those_that_the_document_has(tmp_path, delivered):
    document = docx.Document(write_docx(tmp_path, p(run("One")) + p(run("Two"))))
    document.add_comment(document.paragraphs[0].runs, "Mine", "Author")
    document.save(tmp_path / "b.docx")
    out, _ = delivered(tmp_path / "b.docx", {}, problems=["One", "Two"])
    assert [each.author for each in docx.Document(out).comments] == ["Author", "Riffle", "Riffle"]
    assert sorted(find(out, "//w:commentReference/@w:id")) == find(out, "//w:comment/@w:id", "comments") == [*"012"]


def test_a_problem_outside_the_body_is_pink(tmp_path, delivered):
    out, _ = delivered(write_docx(tmp_path, p(), footer=p(run("One"))), {}, problems=["One"])
    assert find(out, "//w:highlight/@w:val", "footer") == ["magenta"]


def test_a_translation_keeps_its_line_breaks(paragraph, delivered):
    out, _ = delivered(paragraph(run("One two")), {"One two": "Eins\nzwei"})
    assert docx.Document(out).paragraphs[0].text == "Eins\nzwei"


def test_sentences_delivered_in_chinese_have_no_space_between_them(paragraph, delivered):
    chinese = {"Sit down.": "请坐。", "Wait here.": "请稍等。"}
    out, _ = delivered(paragraph(run("Sit down. Wait here.")), chinese, target_lang="zho_Hans", split_sentences=True)
    assert texts(out) == ["请坐。请稍等。"]
    assert set(find(out, "//w:lang/@w:eastAsia")) == {standard_tag("zho_Hans")}


def test_another_kind_of_file_is_refused(save, read, leaflet, delivered):
    with pytest.raises(FormatError, match="not DOCX"):
        read(save("b.docx", {"A": [["One"]]}))
    with pytest.raises(FormatError, match="can be delivered"):
        delivered(save("b.jsonl", '{"source": "One"}'), {})
