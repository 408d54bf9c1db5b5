import pytest
from lxml import etree

from riffle.integration.formats import FormatError


def tmx(*units, doctype=""):
    body = "".join(
        "<tu>" + "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in unit.items()) + "</tu>\n"
        for unit in units
    )
    return f'{doctype}<tmx version="1.4"><header srclang="en"/><body>\n{body}</body></tmx>'


def xliff1(body, languages='source-language="en" target-language="de"'):
    root = '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">'
    return f'{root}<file original="a" datatype="plaintext" {languages}><body>{body}</body></file></xliff>'


def xliff2(body):
    return f'<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en">{body}</xliff>'


def test_tmx_languages_go_by_tag_and_the_closest_wins(save, pairs):
    path = save("a.tmx", tmx({"DE-at": "Jänner", "fr": "Janvier", "de_DE": "Januar", "EN-us": "January"}))
    assert pairs(path) == [("January", "Januar")]
    assert pairs(path, target_lang="de-AT") == pairs(path, target_column="de-AT") == [("January", "Jänner")]
    assert pairs(path, target_lang="de-CH") == [("January", None)]


def test_one_region_or_script_never_stands_in_for_another(save, pairs):
    path = save("a.tmx", tmx({"en-GB": "Colour", "en-US": "Color"}, {"en-US": "Gray", "zh-TW": "灰"}))
    assert pairs(path, source_lang="en-US", target_lang="en-GB") == [("Color", "Colour"), ("Gray", None)]
    assert pairs(path, target_lang="zh-Hans")[1] == ("Gray", None)
    assert pairs(path, target_lang="zh-Hant")[1] == ("Gray", "灰")


def test_two_regions_that_fit_equally_need_a_choice(save, pairs):
    path = save("a.tmx", tmx({"en": "January", "de-AT": "Jänner", "de-CH": "Januar"}))
    with pytest.raises(FormatError, match=r"any of de-AT, de-CH.*--target-column"):
        pairs(path, need_targets=True)
    assert pairs(path) == [("January", None)]


def test_an_end_code_follows_its_start_into_the_target(save, pairs):
    code = '<bpt i="{0}" x="{1}"/>{2}<ept i="{0}"/>'.format
    unit = {"en": code(1, 1, "red") + code(2, 2, "car"), "de": code(1, 2, "Auto") + code(2, 1, "rot")}
    assert pairs(save("a.tmx", tmx(unit))) == [
        ("<bpt1>red</bpt1><bpt2>car</bpt2>", "<bpt2>Auto</bpt2><bpt1>rot</bpt1>")
    ]


def test_a_missing_language_is_named_with_those_that_are_there(save, pairs):
    path = save("a.tmx", tmx({"en": "One", "fr": "Un"}))
    with pytest.raises(FormatError, match="no text in de, only in en, fr"):
        pairs(path, need_targets=True)
    with pytest.raises(FormatError, match="no text in es"):
        pairs(path, source_lang="es")
    assert pairs(path, source_lang=None, target_lang=None) == [("One", "Un")]


def test_tmx_inline_codes_survive_in_utf_16(save, pairs):
    bold = '<bpt i="1">&lt;b></bpt>{}<ept i="1">&lt;/b></ept>'
    unit = {"en": bold.format("Go") + '<ph x="7"/> <hi x="8">now</hi>', "de": '<hi x="8">Jetzt</hi><ph x="7"/>'}
    assert pairs(save("a.tmx", tmx(unit).encode("utf-16"))) == [
        ("<b>Go</b><ph2/> <hi3>now</hi3>", "<hi3>Jetzt</hi3><ph2/>")
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tmx({"en": "One"}, {"en": "Salt & pepper"}), "line 3: the XML is broken"),
        (tmx({"en": "One"})[:-10], "the XML is broken"),
        (tmx({"en": "A&nbsp;B"}, doctype='<!DOCTYPE tmx SYSTEM "tmx14.dtd">'), "nbsp"),
        ("", "the XML is broken"),
        ("<html/>", "not TMX"),
    ],
    ids=range(5),
)
def test_broken_xml_is_explained(save, read, content, message):
    with pytest.raises(FormatError, match=message):
        read(save("a.tmx", content))


def test_xliff_1_states_notes_and_contexts(save, read):
    body = """<group><note>Menu</note>
        <trans-unit id="1" resname="open"><source>Open</source><target>Öffnen</target><note>A verb</note>
          <context-group><context context-type="x-gettext-msgctxt">Files</context>
            <context context-type="sourcefile">menu.c</context></context-group>
          <context-group><context context-type="sourcefile">bar.c</context></context-group></trans-unit></group>
        <trans-unit id="2"><source>Save</source><target state="needs-review-translation">Sparen</target></trans-unit>
        <trans-unit id="3"><source>Quit</source><alt-trans><target>Ende</target></alt-trans></trans-unit>
        <group translate="no"><trans-unit id="4"><source>Logo</source></trans-unit></group>"""
    units = read(save("a.xlf", xliff1(body)))
    assert [(unit.unit_id, unit.target) for unit in units] == [("open", "Öffnen"), ("2", None), ("3", None)]
    assert (units[0].context, units[0].note) == ("Files", "Menu\nA verb\nmenu.c")


def test_xliff_is_read_by_its_languages(save, pairs):
    path = save("a.xlf", xliff1('<trans-unit id="1"><source>One</source><target>Eins</target></trans-unit>'))
    assert pairs(path, source_lang="de", target_lang="en") == [("Eins", "One")]
    assert pairs(path, target_lang="fr") == [("One", None)]
    with pytest.raises(FormatError, match="no text in fr"):
        pairs(path, target_lang="fr", need_targets=True)


def test_a_group_note_reaches_units_far_down_a_streamed_file(save, read):
    units = "".join(f'<unit id="u{n}"><segment><source>Line {n}</source></segment></unit>' for n in range(3000))
    path = save("a.xlf", xliff2(f'<file id="f"><group id="g"><notes><note>Menu</note></notes>{units}</group></file>'))
    assert [(unit.source, unit.note) for unit in read(path)] == [(f"Line {n}", "Menu") for n in range(3000)]


def test_xliff_1_is_delivered_with_its_codes_and_states(save, delivered, read):
    body = """<!-- keep me --><trans-unit id="1"><source>Press <g id="a">Go</g><x id="b"/></source></trans-unit>
        <trans-unit id="2"><source>Stop</source><note>A verb</note></trans-unit>
        <trans-unit id="3"><source>Hi <ph id="1">%s</ph></source></trans-unit>"""
    path = save("a.xlf", xliff1(body, 'source-language="en"'))
    out, report = delivered(path, {"Press <g1>Go</g1><x2/>": "<x2/><g1>Los</g1> & <b>", "Hi %s": "Hallo"})
    text = out.read_text("utf-8")
    assert '<target state="translated"><x id="b"/><g id="a">Los</g> &amp; &lt;b&gt;</target>' in text
    assert '<target state="needs-review-translation" state-qualifier="mt-suggestion">STOP</target><note>A' in text
    assert 'Hallo</target><note from="Riffle">Check: the inline codes' in text
    assert 'target-language="de"' in text and "<!-- keep me -->" in text
    assert (report.human, report.machine, len(report.problems)) == (2, 1, 1)
    assert [(unit.source, unit.note) for unit in read(out)] == [(unit.source, unit.note) for unit in read(path)]
    assert [unit.target for unit in read(out)] == ["<x2/><g1>Los</g1> & <b>", None, None]


@pytest.mark.parametrize(
    ("translation", "flagged"),
    [("<pc1>a</pc1><ph2/>", 0), ("</pc1>a<pc1><ph2/>", 1), ("<pc1>a<ph2/>", 1), ("<pc1>a</pc1><ph2/><ph2/>", 1)],
)
def test_xliff_2_codes_are_rebuilt_or_flagged(save, delivered, translation, flagged):
    segment = '<segment><source><pc id="p">A</pc><ph id="q"/></source></segment>'
    path = save("a.xlf", xliff2(f'<file id="f"><unit id="u">{segment}</unit></file>'))
    out, report = delivered(path, {"<pc1>A</pc1><ph2/>": translation})
    root = etree.parse(out).getroot()
    assert (root.get("trgLang"), len(report.problems), len(root.findall(".//{*}note"))) == ("de", flagged, flagged)
    assert root.find(".//{*}segment").get("state") == ("initial" if flagged else "translated")
    ids = sorted(code.get("id") for code in root.find(".//{*}target").iterdescendants())
    assert ids == ["p", "q", "q-copy1"][: 1 + translation.count("<ph2/>")]
