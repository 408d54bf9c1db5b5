import zipfile

import pptx
import pytest
from lxml import etree
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from riffle.integration.formats import FormatError, limits
from riffle.integration.formats.rendering import WRONG_TAGS

BOX = (0, 0, 3_000_000, 1_000_000)


def run(text, attributes="", children=""):
    return f"<a:r><a:rPr {attributes}>{children}</a:rPr><a:t>{text}</a:t></a:r>"


@pytest.fixture
def one_paragraph(tmp_path):
    def write(*content):
        deck = pptx.Presentation()
        slide = deck.slides.add_slide(deck.slide_layouts[6])
        body = slide.shapes.add_textbox(*BOX).text_frame._txBody
        body[-1] = parse_xml(f"<a:p {nsdecls('a', 'r')}>{''.join(content)}<a:endParaRPr/></a:p>")
        deck.save(tmp_path / "a.pptx")
        return tmp_path / "a.pptx"

    return write


def paragraph_in(path):
    return pptx.Presentation(path).slides[0].shapes[0].text_frame.paragraphs[0]


@pytest.fixture
def deck(tmp_path):
    deck = pptx.Presentation()
    second, first = deck.slides.add_slide(deck.slide_layouts[1]), deck.slides.add_slide(deck.slide_layouts[5])
    deck.slides._sldIdLst.append(deck.slides._sldIdLst[0])
    first.shapes.title.text = "Title"
    table = first.shapes.add_table(1, 2, *BOX).table
    table.cell(0, 0).text, table.cell(0, 1).text = "Cell", "12"
    box = first.shapes.add_group_shape().shapes.add_textbox(*BOX)
    box.text = "Grouped"
    box._element.nvSpPr.cNvPr.set("descr", "A well")
    first.notes_slide.notes_text_frame.text = "Speak slowly."
    data = CategoryChartData()
    data.categories = ["East"]
    data.add_series("Sales", [1])
    second.placeholders[1].text = "Point"
    second.shapes.add_chart(XL_CHART_TYPE.PIE, *BOX, data).chart.chart_title.text_frame.text = "Share"
    for kind in ("diagramDrawing", "diagramData"):
        content = f"<root {nsdecls('a')}><a:p>{run('Step')}</a:p></root>".encode()
        part = Part(PackURI(f"/ppt/diagrams/{kind}.xml"), "application/xml", deck.part.package, content)
        second.part.relate_to(part, f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}")
    for layout, text in ((1, "Confidential"), (2, "Unused")):
        (box := second.shapes.add_textbox(*BOX)).text = text
        deck.slide_layouts[layout].shapes._spTree.append(box._element)
    deck.save(tmp_path / "deck.pptx")
    return tmp_path / "deck.pptx"


def test_all_that_a_slide_shows_is_read_in_the_order_of_the_slides(deck, read):
    left_out = []
    assert [(unit.row, unit.source, unit.note) for unit in read(deck, lambda *each: left_out.append(each))] == [
        (1, "Title", "a slide's title"),
        (1, "Cell", None),
        (1, "A well", "the description of a picture"),
        (1, "Grouped", None),
        (1, "Speak slowly.", "speaker notes"),
        (2, "Point", None),
        (2, "Share", "in a chart"),
        (2, "Step", "in a diagram"),
        (2, "Confidential", "on a slide's layout"),
    ]
    assert left_out == [(1, "no words"), (2, "the names of a chart's series and categories")]


def test_a_delivery_changes_only_the_parts_with_text(deck, read, delivered):
    out, report = delivered(deck, {})
    assert [unit.source for unit in read(out)] == [unit.source.upper() for unit in read(deck)]
    assert (report.machine, pptx.Presentation(out).slides[0].notes_slide.notes_text_frame.text) == (9, "SPEAK SLOWLY.")
    with zipfile.ZipFile(deck) as old, zipfile.ZipFile(out) as new:
        assert old.namelist() == new.namelist()
        assert sum(old.read(name) != new.read(name) for name in old.namelist()) == 7
        assert b"STEP" in new.read("ppt/diagrams/diagramDrawing.xml")


def test_emphasis_links_and_fields_go_where_their_tags_stand(one_paragraph, read, delivered):
    path = one_paragraph(
        run("Al", 'sz="900" err="1"') + run("ways ", 'sz="900" lang="en-GB"') + run("boil water ", 'sz="900" b="1"'),
        run("on page ", 'sz="900"') + '<a:fld id="1" type="slidenum"><a:t>3</a:t></a:fld>' + run(", ", 'sz="800"'),
        run("here", 'sz="900"', '<a:hlinkClick r:id=""/>') + "<a:br/>" + run("Two\t12"),
    )
    first, second = read(path)
    assert (first.source, second.source) == ("Always <g1>boil water</g1> on page <x2/>, <g3>here</g3>", "Two")
    assert first.note == "<g1> is bold; <x2/> is a field, which shows 3; <g3> is a link"
    out, report = delivered(path, {first.source: "<g3>Hier</g3> auf <x2/> immer <g1>abkochen</g1>", "Two": "Zwei"})
    paragraph = paragraph_in(out)
    assert (paragraph.text, report.problems) == ("Hier auf 3 immer abkochen\vZwei\t12", [])
    assert [each.text for each in paragraph.runs if each.font.bold] == ["abkochen"]
    assert paragraph._p.xpath("a:r[a:rPr/a:hlinkClick]/a:t/text()") == ["Hier"]
    assert paragraph._p.xpath("a:r/a:rPr/@sz") == ["900"] * 4 and set(paragraph._p.xpath(".//@lang")) == {"de"}
    assert etree.QName(paragraph._p[-1]).localname == "endParaRPr"


def test_a_style_or_a_link_around_the_whole_text_needs_no_tag(one_paragraph, read, delivered):
    path = one_paragraph(run("Read more", 'b="1"', '<a:hlinkClick r:id=""/>'))
    paragraph = paragraph_in(delivered(path, {"Read more": "Mehr"})[0])
    assert paragraph._p.xpath("a:r[a:rPr[@b]/a:hlinkClick]/a:t/text()") == ["Mehr"]


def test_machine_text_and_lost_tags_are_highlighted(one_paragraph, delivered):
    path = one_paragraph(run("One", "", "<a:noFill/><a:latin/>"), "<a:br/>", run("Go "), run("now", 'i="1"'))
    out, report = delivered(path, {"Go <g1>now</g1>": "Los"})
    paragraph = paragraph_in(out)._p
    assert (paragraph.xpath(".//a:highlight/*/@val"), report.problems) == (["B8860B", "FF00FF"], [(1, WRONG_TAGS)])
    assert [etree.QName(each).localname for each in paragraph.xpath("a:r[1]/a:rPr/*")] == [
        "noFill",
        "highlight",
        "latin",
    ]


def test_arabic_turns_paragraphs_and_tables_and_leaves_a_centred_title_centred(deck, delivered):
    def turned(path):
        first, second = pptx.Presentation(path).slides
        paragraphs = (each.text_frame.paragraphs[0]._p for each in (first.shapes.title, second.placeholders[1]))
        return [*(dict(each.pPr.attrib) for each in paragraphs), first.shapes[1].table._tbl.tblPr.get("rtl")]

    arabic = delivered(deck, {}, target_lang="ar")[0].rename(deck)
    assert turned(arabic) == [{"rtl": "1"}, {"rtl": "1", "algn": "r"}, "1"]
    assert turned(delivered(arabic, {})[0]) == [{"rtl": "0"}, {"rtl": "0", "algn": "l"}, "0"]


def test_a_broken_or_oversized_file_is_refused_with_its_cause(deck, save, read, monkeypatch):
    with pytest.raises(FormatError, match="not PPTX"):
        read(save("b.pptx", {"A": [["One"]]}))
    with pytest.raises(FormatError, match="save it as PPTX"):
        read(save("b.ppt", "x"))
    with zipfile.ZipFile(deck) as old, zipfile.ZipFile(broken := deck.with_stem("c"), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"Point", b"<Point"))
    with pytest.raises(FormatError, match=r"c.pptx, ppt/slides/slide\d.xml, line 2: the XML is broken"):
        read(broken)
    monkeypatch.setattr(limits, "MAX_PARSED_BYTES", 1000)
    with pytest.raises(FormatError, match="slide 1 takes over"):
        read(deck)
    monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", 20_000)
    with pytest.raises(FormatError, match="its text takes over"):
        read(deck)
