from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from riffle.server.api.libretranslate.languages import codes_of
from riffle.server.api.libretranslate.markup import Html, PlainText
from riffle.server.errors import RiffleError

PROJECT = SimpleNamespace(source_lang="en", target_lang="de")


def test_html_gives_sentences_with_codes_and_keeps_all_else():
    page = """<!DOCTYPE html><H1 class=a>Caf&eacute; &amp; bar</H1>
<p>Open <a href="x?a=1&b=2">the\n  file</a>. Run <code>ls <b>-l</b></code> now.<br>Done<img src=a.png></p>
<script>if (a < b) say("<p>hi")</script><div translate="no"><div>Riffle</div> stays</div><!-- note -->"""
    html = Html(page, PROJECT)
    assert html.sources == ["Café & bar", "Open <g1>the file</g1>.", "Run <x2/> now.", "Done"]
    written = html.joined(iter(["A & <b>", "<g1>Datei</g1> auf.", "<x2/> los.", "Fertig"]))
    assert written.splitlines() == [
        "<!DOCTYPE html><H1 class=a>A &amp; &lt;b&gt;</H1>",
        '<p><a href="x?a=1&b=2">Datei</a> auf. <code>ls <b>-l</b></code> los.<br>Fertig<img src=a.png></p>',
        page.splitlines()[-1],
    ]


def test_text_that_looks_like_a_code_stays_text():
    html = Html("<b>type &lt;g1&gt;</b>", PROJECT)
    assert html.joined(iter(html.sources)) == "<b>type &lt;g1&gt;</b>"
    plain = PlainText("{X1X} and [X1X] and [X20X]", PROJECT)
    assert plain.sources == ["{X1X} and [X1X] and {X20X}"]
    assert plain.joined(iter(plain.sources)) == "{X1X} and [X1X] and [X20X]"


PIECES = [
    "<p>",
    "</p>",
    "<b>",
    "</b>",
    "<i>",
    "</i>",
    "<br/>",
    "<code>",
    "</code>",
    "<!--a-->",
    "word",
    "&amp;",
    "<?x>",
]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_html_with_tags_in_any_order_comes_back_whole(page):
    html = Html(page, PROJECT)
    assert html.joined(iter(html.sources)) == page


def test_broken_html_is_kept_and_too_deep_html_is_refused():
    assert Html("<![x y]>", PROJECT).joined(iter([])) == "<![x y]>"
    assert Html("If a <b then", PROJECT).sources == ["If a <b then"]
    with pytest.raises(RiffleError, match=r"nested over 100 deep.*format=text"):
        Html("<div>" * 101, PROJECT)


@pytest.mark.parametrize(
    "tag, codes",
    [
        ("de-DE", "de-DE de"),
        ("de-CH", "de-CH"),
        ("hat_Latn", "ht"),
        ("zh-CN", "zh-CN zh-Hans zh"),
        ("zho_Hant", "zh-Hant"),
        ("sr-Latn", "sr-Latn"),
        ("no", "no nb"),
        ("pt_BR", "pt-BR"),
    ],
)
def test_a_language_is_offered_under_the_codes_that_mean_it(tag, codes):
    assert codes_of(tag) == codes.split()
