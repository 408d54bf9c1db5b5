import pytest

from tests.integration.formats.word_files import find, names, p, row, run, table, write_docx

STYLES = (
    '<w:style w:styleId="Base"><w:rPr><w:b/><w:sz w:val="40"/></w:rPr></w:style>'
    '<w:style w:styleId="Title"><w:basedOn w:val="Base"/><w:rPr><w:i/></w:rPr></w:style>'
    '<w:style w:styleId="Grid"><w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr></w:tblStylePr></w:style>'
    '<w:style w:styleId="Arabic"><w:pPr><w:bidi/></w:pPr></w:style>'
)


def test_everything_runs_right_to_left_whatever_latin_names_it_holds(tmp_path, delivered):
    first = p(run("Use Paracetamol Forte (Acme)."), properties='<w:keepNext/><w:jc w:val="left"/>')
    grid = table(row(p(run("12"))), properties='<w:tblStyle w:val="Grid"/><w:tblW/>')
    path = write_docx(tmp_path, first + grid + "<w:sectPr><w:cols/><w:docGrid/></w:sectPr>", styles=STYLES)
    out, _ = delivered(path, {"Use Paracetamol Forte (Acme).": "خذ Paracetamol Forte (Acme)."}, target_lang="ar")
    assert find(out, "//w:p/w:pPr/w:bidi/@w:val") == ["1", "1"]
    assert names(find(out, "//w:body/w:p/w:pPr/*")) == ["keepNext", "bidi", "jc"]
    assert names(find(out, "//w:tblPr/*")) == ["tblStyle", "bidiVisual", "tblW"]
    assert names(find(out, "//w:sectPr/*")) == ["cols", "bidi", "docGrid"]
    assert find(out, "//w:r[w:rPr[w:rtl]/w:lang/@w:bidi='ar']/w:t/text()") == ["خذ ", "."]
    assert names(find(out, "//w:tblStylePr/w:rPr/*", "styles")) == ["b", "bCs"]


@pytest.mark.parametrize(("language", "text", "switch"), [("ar", "خطر", "rtl"), ("hi", "खतरा", "cs")])
def test_bold_italic_and_size_are_set_for_complex_scripts(tmp_path, delivered, language, text, switch):
    direct = p(run("Danger", '<w:b/><w:i/><w:sz w:val="56"/><w:u w:val="single"/>'))
    path = write_docx(tmp_path, direct + p(run("Danger"), properties='<w:pStyle w:val="Title"/>'), styles=STYLES)
    out, _ = delivered(path, {"Danger": text}, target_lang=language)
    assert names(find(out, "//w:p[1]//w:rPr/*")) == ["b", "bCs", "i", "iCs", "sz", "szCs", "u", switch, "lang"]
    assert names(find(out, "//w:p[2]//w:rPr/*")) == ["bCs", "iCs", "szCs", switch, "lang"]
    assert find(out, "//w:szCs/@w:val") == ["56", "40"]


def test_a_right_to_left_document_is_turned_back(tmp_path, delivered):
    title = p(run("خطر", '<w:bCs/><w:szCs w:val="56"/><w:rtl/>'), properties='<w:pStyle w:val="Arabic"/>')
    grid = table(row(p(run("12", "<w:rtl/>"), properties="<w:bidi/>")), properties="<w:bidiVisual/>")
    path = write_docx(tmp_path, title + grid + "<w:sectPr><w:bidi/></w:sectPr>", styles=STYLES)
    out, _ = delivered(path, {"خطر": "Danje"}, source_lang="ar", target_lang="hat_Latn")
    assert find(out, "//w:pPr/w:bidi/@w:val") == ["0", "0"]
    assert not find(out, "//w:rtl | //w:bidiVisual | //w:sectPr/w:bidi")
    assert find(out, "//w:b/@w:val | //w:sz/@w:val | //w:lang/@w:val") == ["1", "56", "ht"]


def test_the_translation_decides_for_a_language_whose_script_is_not_known(tmp_path, delivered):
    out, _ = delivered(write_docx(tmp_path, p(run("Danger"))), {"Danger": "خطر"}, target_lang="qaa")
    assert find(out, "//w:bidi/@w:val") == ["1"]
