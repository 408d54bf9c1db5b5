import lxml.html
import pytest

from riffle.integration.formats import FormatError, limits

PAGE = """<!doctype html>
<html lang="en">
<title>Water &amp; you</title>
<meta name=description content='Stay well'>
<script>if (a < b) say("<p>Not this</p>")</script>
<nav><a href="/">Home</a> | <a href="/b">News</a></nav>
<p class=x>Boil <b>all</b>
   of it, <img src=a.png alt="a pot"> and run <code>cool</code> for {{ name }}.
<p translate="no">Riffle
<table><tr><td>Cell<td>12</table>
<input type=submit value="Send" placeholder="Name">
"""


def test_text_and_the_attributes_that_people_see_are_read(save, read):
    assert [(unit.row, unit.source) for unit in read(save("a.html", PAGE))] == [
        (3, "Water & you"),
        (4, "Stay well"),
        (6, "Home"),
        (6, "News"),
        (7, "Boil <g1>all</g1> of it, <x2/> and run <x3/> for <x4/>."),
        (8, "a pot"),
        (10, "Cell"),
        (11, "Send"),
        (11, "Name"),
    ]


def test_a_delivery_changes_the_texts_and_the_language_and_nothing_else(save, read, delivered):
    path = save("a.html", PAGE)
    texts = {unit.source: unit.source for unit in read(path)} | {"Stay well": 'Ein "Tag"', "a pot": "Topf"}
    texts["Boil <g1>all</g1> of it, <x2/> and run <x3/> for <x4/>."] = "<x4/> <x3/> <x2/> <g1>{{ a }} <i></g1>"
    out, report = delivered(path, texts, target_lang="ar")
    paragraph = '{{ name }} <code>cool</code> <img src=a.png alt="Topf"> <b>&#123;{ a }} &lt;i&gt;</b>'
    expected = PAGE.replace(PAGE[PAGE.index("Boil") : PAGE.index("\n<p translate")], paragraph)
    expected = expected.replace('lang="en"', 'dir="rtl" lang="ar"').replace("'Stay well'", '"Ein &quot;Tag&quot;"')
    assert (out.read_text(), report.problems) == (expected, [])
    assert lxml.html.parse(out).xpath("//meta/@content | //b/text()") == ['Ein "Tag"', "{{ a }} <i>"]


def test_a_page_keeps_the_encoding_that_it_declares(save, delivered):
    path = save("a.html", '<meta charset="iso-8859-1"><p>Café “one”</p>'.encode("cp1252"))
    out, _ = delivered(path, {"Café “one”": "Café 字"})
    assert out.read_bytes() == '<meta charset="iso-8859-1"><p>Café &#23383;</p>'.encode("cp1252")


def test_another_indentation_reads_the_same(save, read):
    def sources(text):
        return [unit.source for unit in read(save("a.html", text))]

    assert sources(PAGE.replace("\n", "\n\t\t")) == sources(" ".join(PAGE.split())) == sources(PAGE)


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ('<a href="x>Text', "the tag <a is never closed"),
        ("<!-- Text", "a comment is never closed"),
        ("<script>Text", "the element <script> is never closed"),
        ("<div>" * 200, "its markup is nested over 100 deep"),
    ],
)
def test_a_page_that_hides_its_text_is_refused_with_the_line(save, read, broken, cause):
    with pytest.raises(FormatError, match=f"a.html, line 2: {cause}"):
        read(save("a.html", f"<p>Fine</p>\n{broken}"))


@pytest.mark.parametrize("suffix", [".html", ".md", ".srt", ".vtt"])
def test_a_file_past_the_size_limit_is_refused(save, read, monkeypatch, suffix):
    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 2**20)
    with pytest.raises(FormatError, match="over 1 MB"):
        read(save(f"a{suffix}", "a\n" * 2**20))


def test_a_form_sends_the_same_for_a_translated_option(save, delivered):
    page = '<select><option> Red &amp; "dry"\n<option value=w>White</option><option>7</select>'
    options = lxml.html.fromstring(delivered(save("a.html", page), {})[0].read_text())
    assert options.value_options == ['Red & "dry"', "w", "7"]
    assert [option.text.strip() for option in options] == ['RED & "DRY"', "WHITE", "7"]
