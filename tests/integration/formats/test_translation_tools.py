"""XLIFF as Trados, memoQ and other translation tools save it."""

import pytest
from lxml import etree

from riffle.integration.formats import ReadOptions, read_batch

ROOT = (
    '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0" '
    'xmlns:mq="MQXliff" version="1.2"><file original="a" source-language="en-US" target-language="de-DE">'
    "<body>{}</body></file></xliff>"
)


def marked(*texts):
    return " ".join(f'<mrk mtype="seg" mid="{number}">{text}</mrk>' for number, text in enumerate(texts, 1))


def segmented(sources, rest=""):
    frames = f'<source><g id="9">{" ".join(sources)}</g></source><seg-source><g id="9">{marked(*sources)}</g>'
    return ROOT.format(f'<trans-unit id="u">{frames}</seg-source>{rest}</trans-unit>')


TRADOS = segmented(
    ["One.", "Two.", "Three.", "Four."],
    '<target><g id="9">'
    + marked('<mrk mtype="x-sdl-deleted">Ein</mrk><mrk mtype="x-sdl-added">Eins</mrk>.', "Zwo.", "", "Vier.")
    + '</g></target><sdl:seg-defs><sdl:seg id="1" conf="ApprovedTranslation"/><sdl:seg id="2" conf="Draft" '
    'percent="80"/><sdl:seg id="3"/><sdl:seg id="4" conf="Translated" locked="true"/></sdl:seg-defs>',
)
MEMOQ = ROOT.format(
    '<trans-unit id="1" mq:status="PreTranslated"><source><bpt id="1" rid="1">{}</bpt>One<ept id="2" rid="1">{}</ept>'
    '<ph id="3">&lt;mq:ch val="x"/></ph></source><target>Zwei</target></trans-unit>'
    '<trans-unit id="2" mq:status="ManuallyConfirmed"><source>Two</source><target>Zwei</target><mq:minorversions>'
    "<mq:historical-unit><source>Two</source><target>Zwo</target></mq:historical-unit></mq:minorversions></trans-unit>"
)


def test_trados_gives_its_confirmed_segments_without_deleted_text(save, read):
    units = read(save("a.sdlxliff", TRADOS))
    assert [(unit.unit_id, unit.source, unit.target) for unit in units] == [
        ("u/1", "One.", "Eins."),
        ("u/2", "Two.", None),
        ("u/3", "Three.", None),
    ]


def test_trados_gets_a_state_for_each_segment(save, delivered, pairs):
    out, _ = delivered(save("a.sdlxliff", TRADOS), {"Two.": "Zwei."})
    assert pairs(out) == [("One.", "Eins."), ("Two.", "Zwei."), ("Three.", None)]
    tree = etree.parse(out)
    assert "".join(tree.find(".//{*}target").itertext()).endswith("Zwei. THREE. Vier.")
    assert [(each.get("conf"), each.get("origin"), each.get("percent")) for each in tree.iter("{*}seg")][1:3] == [
        ("Translated", "interactive", None),
        ("Draft", "mt", None),
    ]


@pytest.mark.parametrize("target", ["", "<target/>", f"<target>{marked('Eins.')}</target>"])
def test_a_segmented_unit_is_delivered_in_its_frame(save, delivered, pairs, target):
    path = save("a.xlf", segmented(["One.", "Two."], target))
    out, _ = delivered(path, {"One.": "Eins.", "Two.": "Zwei."})
    assert f'<target state="translated"><g id="9">{marked("Eins.", "Zwei.")}</g></target>' in out.read_text()
    assert pairs(out) == [("One.", "Eins."), ("Two.", "Zwei.")]
    assert pairs(delivered(path, {"Two.": "Zwei."})[0])[1] == ("Two.", "Zwei." if "mrk" in target else None)


def test_a_target_that_is_not_segmented_pairs_with_the_whole_source(save, pairs):
    path = save("a.xlf", segmented(["One.", "Two."], "<target>Eins, zwei.</target>"))
    assert pairs(path) == [("<g1>One. Two.</g1>", "Eins, zwei.")]


@pytest.mark.parametrize(("second", "expected"), [("Zwei.", "Eins. Zwei."), ("", "")])
def test_a_task_that_a_tool_cut_up_comes_back_whole_or_not_at_all(save, second, expected):
    path = save("a.xlf", segmented(["One.", "Two."], f"<target>{marked('Eins.', second)}</target>"))
    assert [(row.id, row.translation) for row in read_batch(path, ReadOptions())] == [("u", expected)]


def test_memoq_statuses_and_codes(save, pairs, delivered):
    path, source = save("a.mqxliff", MEMOQ), "<bpt1>One</bpt1><ph2/>"
    assert pairs(path) == [(source, None), ("Two", "Zwei")]
    out, _ = delivered(path, {source: "<ph2/><bpt1>Eins</bpt1>"})
    assert pairs(out)[0] == (source, "<ph2/><bpt1>Eins</bpt1>")
    assert '</ph><bpt id="1" rid="1">{}</bpt>Eins<ept id="2" rid="1">{}</ept></target>' in out.read_text()
    assert 'mq:status="MachineTranslated"' in delivered(path, {})[0].read_text()
