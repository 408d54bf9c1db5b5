import pytest

from tests.integration.formats.word_files import (
    EQUATION,
    FLOATING,
    NOTE,
    PICTURE,
    control,
    field,
    find,
    link,
    names,
    p,
    run,
    symbol,
    texts,
    write_docx,
)

SYMBOL_FONT = '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>'
RAISED = '<w:vertAlign w:val="superscript"/>'
LARGE = '<w:sz w:val="48"/>'


@pytest.fixture
def translate(tmp_path, read, delivered):
    """Checks a paragraph's source, delivers a translation, and gives the file and whether it was flagged."""

    def deliver(content, source, translation, **parts):
        path = write_docx(tmp_path, p(*content), **parts)
        assert [unit.source for unit in read(path)] == [source]
        out, report = delivered(path, {source: translation})
        assert len(find(out, "//w:commentReference")) == len(report.problems)
        return out, bool(report.problems)

    return deliver


@pytest.mark.parametrize(
    "micro",
    [symbol("Symbol", "F06D"), run("m", SYMBOL_FONT), run("\uf06d", SYMBOL_FONT), run("m", '<w:rStyle w:val="S"/>')],
)
def test_a_symbol_font_is_read_and_delivered_as_unicode(translate, micro):
    styles = f'<w:style w:styleId="S"><w:rPr>{SYMBOL_FONT}</w:rPr></w:style>'
    content = [run("Take 50 "), micro, run("g at "), symbol("Symbol", "F0A3"), run(" 25 degrees.")]
    out, flagged = translate(content, "Take 50 µg at ≤ 25 degrees.", "Bei ≤ 25 Grad 50 µg nehmen.", styles=styles)
    assert (texts(out), flagged) == (["Bei ≤ 25 Grad 50 µg nehmen."], False)
    assert not find(out, "//w:rFonts[@w:ascii='Symbol'] | //w:rPr[w:rStyle and not(w:rFonts)]")


@pytest.mark.parametrize(
    ("thing", "shown"),
    [
        (EQUATION, "[oMath]"),
        (PICTURE, "[drawing]"),
        (NOTE, "[footnoteReference]"),
        (symbol("Webdings", "F061"), "[sym]"),
        (run("a", '<w:rFonts w:ascii="Webdings"/>'), "a"),
        (field("PAGE", run("3")), "[instrText]3"),
        (field("MERGEFIELD Name", run("«Name»")), "[instrText]«Name»"),
        (control(run("☐")), "☐"),
        (link(PICTURE), "[drawing]"),
    ],
)
def test_what_text_cannot_show_is_a_tag_that_the_translator_moves(translate, thing, shown):
    content = [run("Use "), thing, run(" here.")]
    out, flagged = translate(content, "Use <x1/> here.", "Hier bitte <x1/> nutzen.")
    assert (texts(out), flagged) == ([f"Hier bitte {shown} nutzen."], False)
    for wrong in ("Hier nutzen.", "Hier <x1/> und <x1/>.", "Hier <x2/>."):
        out, flagged = translate(content, "Use <x1/> here.", wrong)
        assert (texts(out)[0].count(shown), flagged) == (1, True)


def test_the_note_says_what_a_tag_stands_for(tmp_path, read):
    [unit] = read(write_docx(tmp_path, p(run("Page "), field(" PAGE ", run("3")), NOTE)))
    assert (unit.source, unit.note) == ("Page <x1/>", "<x1/> is the field PAGE, which shows 3")


def test_what_takes_no_place_in_the_sentence_needs_no_tag(translate):
    content = [run("Wash "), FLOATING, field('XE "hands"', ""), "<w:r><w:t>1</w:t><w:noBreakHyphen/></w:r>"]
    out, flagged = translate([*content, run("2 times."), NOTE], "Wash 1\u20112 times.", "Wasche 1\u20112 Mal.")
    assert (texts(out), flagged) == (["Wasche [drawing][instrText]1\u20112 Mal.[footnoteReference]"], False)


def test_a_tag_that_the_author_typed_stays_text(translate):
    out, flagged = translate([run("Type &lt;x1/> by "), PICTURE], "Type <x1/> by <x2/>", "Bei <x2/> <x1/> tippen")
    assert (texts(out), flagged) == (["Bei [drawing] <x1/> tippen"], False)


def test_a_content_control_keeps_its_words_and_is_not_refilled(translate):
    content = [run("Ask "), control(run("the nurse"), "<w:dataBinding/>"), run(" for help.")]
    out, flagged = translate(content, "Ask <g1>the nurse</g1> for help.", "<g1>Die Pflegerin</g1> hilft.")
    assert (texts(out), find(out, "//w:sdt//w:t/text()"), flagged) == (
        ["Die Pflegerin hilft."],
        ["Die Pflegerin"],
        False,
    )
    assert not find(out, "//w:dataBinding")
    out, flagged = translate(content, "Ask <g1>the nurse</g1> for help.", "Die Pflegerin hilft.")
    assert (texts(out), len(find(out, "//w:sdt//w:t")), flagged) == (["Die Pflegerin hilft."], 1, True)
    out, flagged = translate([control(run("Your name"))], "Your name", "Ihr Name")
    assert (find(out, "//w:sdt//w:t/text()"), flagged) == (["Ihr Name"], False)


def test_links_follow_their_words_in_any_order(translate):
    content = [run("See "), link(run("Acme")), run(" or "), field("HYPERLINK x", run("Zeta")), run(".")]
    out, flagged = translate(content, "See Acme or Zeta.", "Zeta oder Acme ansehen.")
    assert (texts(out), flagged) == (["[instrText]Zeta oder Acme ansehen."], False)
    assert find(out, "//w:hyperlink//w:t/text()") == ["Acme"]
    assert find(out, "//w:r[w:fldChar/@w:fldCharType='end']/preceding::w:t/text()") == ["Zeta"]


def test_a_link_that_finds_no_word_keeps_its_own(translate):
    out, flagged = translate([link(run("Yes")), run(" or "), link(run("no"))], "Yes or no", "是否")
    assert (find(out, "//w:hyperlink//w:t/text()"), flagged) == (["是否", "no"], True)


def test_a_captions_bookmark_stays_around_its_label(translate):
    label = ['<w:bookmarkStart w:id="1"/>', run("Figure "), field("SEQ Figure", run("2")), '<w:bookmarkEnd w:id="1"/>']
    out, _ = translate([*label, run(": Clean hands")], "Figure <x1/>: Clean hands", "Abbildung <x1/>: Saubere Hände")
    assert find(out, "//w:t[preceding::w:bookmarkStart and following::w:bookmarkEnd]/text()") == ["Abbildung ", "2"]


def test_a_table_of_contents_keeps_its_field_and_links(tmp_path, delivered):
    opening, closing = field("TOC", "|").split("|")
    entry = link(run("Hands") + "<w:r><w:tab/></w:r>" + field("PAGEREF a", run("2")))
    out, report = delivered(write_docx(tmp_path, p(opening, entry) + p(entry, closing)), {"Hands": "Hände"})
    assert (texts(out), report.problems) == (["[instrText]Hände[instrText]2", "Hände[instrText]2"], [])
    assert names(find(out, "//w:p/*")) == ["pPr", "r", "r", "r", "hyperlink", "pPr", "hyperlink", "r"]


@pytest.mark.parametrize(
    ("content", "source", "translation", "formatted"),
    [
        ([run("Call "), run("112", LARGE), run(" now.")], "Call 112 now.", "请拨打112。", "112"),
        ([run("Call "), run("12", LARGE), run(" or 112.")], "Call 12 or 112.", "112 oder 12!", "12"),
        ([run("Use 2 m"), run("2", RAISED), run(" of it.")], "Use 2 m2 of it.", "Davon 2 m2 nutzen.", "2"),
        ([run("Call "), run("112", LARGE), run(" now.")], "Call 112 now.", "Ruf den Notruf an.", None),
        ([run("Call "), run("now", LARGE), run(", please.")], "Call now, please.", "Ruf bitte an.", None),
        ([run("On the 1"), run("st", RAISED), run(" day.")], "On the 1st day.", "Es ist der 1. Tag.", None),
    ],
)
def test_formatting_inside_a_sentence_is_kept_or_flagged(translate, content, source, translation, formatted):
    out, flagged = translate(content, source, translation)
    found = find(out, "//w:r[w:rPr/w:sz or w:rPr/w:vertAlign]/w:t/text()")
    assert (texts(out), found, flagged) == ([translation], [formatted] if formatted else [], not formatted)
    if formatted:
        before = "".join(find(out, "//w:r[w:rPr/w:sz or w:rPr/w:vertAlign]/preceding::w:t/text()"))
        assert len(before) == translation.rindex(formatted)


def test_a_number_that_could_stand_in_two_places_is_flagged(translate):
    content = [run("Take "), run("2", LARGE), run(" for 2 days.")]
    assert translate(content, "Take 2 for 2 days.", "2 Tage lang 2 nehmen.")[1]


def test_the_words_under_a_reading_guide_are_translated_and_flagged(translate):
    ruby = f"<w:r><w:ruby><w:rt>{run('くすり')}</w:rt><w:rubyBase>{run('薬')}</w:rubyBase></w:ruby></w:r>"
    out, flagged = translate([ruby, run("を飲む")], "薬を飲む", "Medizin nehmen")
    assert (texts(out), flagged) == (["Medizin nehmen"], True)


def test_text_that_is_not_read_is_reported(tmp_path, read):
    chart = '<chart xmlns="http://schemas.openxmlformats.org/drawingml/2006/chart"/>'
    body = p(run("12")) + p(f"<w:r><w:drawing><wp:inline>{chart}</wp:inline></w:drawing></w:r>")
    reasons = []
    assert not read(write_docx(tmp_path, body), lambda *reason: reasons.append(reason))
    assert reasons == [(1, "no words"), (2, "the text of a chart")]
