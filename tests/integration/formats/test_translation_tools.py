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
    assert pairs(delivered(path, {"Two.": "Zwei."})[0])[1] == ("Two.", "Zwei.")


def test_a_target_that_is_not_segmented_pairs_with_the_whole_source(save, pairs):
    path = save("a.xlf", segmented(["One.", "Two."], "<target>Eins, zwei.</target>"))
    assert pairs(path) == [("<g1>One. Two.</g1>", "Eins, zwei.")]


@pytest.mark.parametrize(("second", "expected"), [("Zwei.", "Eins. Zwei."), ("", "")])
def test_a_task_that_a_tool_cut_up_comes_back_whole_or_not_at_all(save, second, expected):
    path = save("a.xlf", segmented(["One.", "Two."], f"<target>{marked('Eins.', second)}</target>"))
    assert [(row.id, row.translation) for row in read_batch(path, ReadOptions())] == [("u", expected)]


def test_memoq_statuses_and_codes(save, read, pairs, delivered):
    path, source = save("a.mqxliff", MEMOQ), "<bpt1>One</bpt1><ph2/>"
    assert pairs(path) == [(source, None), ("Two", "Zwei")]
    out, _ = delivered(path, {source: "<ph2/><bpt1>Eins</bpt1>"})
    assert pairs(out)[0] == (source, "<ph2/><bpt1>Eins</bpt1>")
    assert '</ph><bpt id="1" rid="1">{}</bpt>Eins<ept id="2" rid="1">{}</ept></target>' in out.read_text()
    untranslated = save("b.mqxliff", MEMOQ.replace("</ph></source><target>Zwei", "</ph></source><target>"))
    out, _ = delivered(untranslated, {})
    assert 'mq:status="MachineTranslated"' in out.read_text() and read(out)[0].machine


def test_unconfirmed_text_is_unfinished_and_a_copied_source_is_not_text(save, read):
    states = '<sdl:seg id="1" conf="Draft" origin="tm"/><sdl:seg id="2" origin="nmt"/><sdl:seg id="3" origin="source"/>'
    rest = f"<target>{marked('Eins.', 'Zwei.', 'Three.')}</target><sdl:seg-defs>{states}</sdl:seg-defs>"
    units = read(save("a.sdlxliff", segmented(["One.", "Two.", "Three."], rest)))
    assert [(unit.target, unit.unfinished, unit.machine) for unit in units] == [
        (None, "Eins.", False),
        (None, "Zwei.", True),
        (None, None, False),
    ]
    assert read(save("a.mqxliff", MEMOQ))[0].unfinished == "Zwei"


def test_a_locked_memoq_unit_is_left_out(save, pairs):
    assert pairs(save("a.mqxliff", MEMOQ.replace('id="1" mq:', 'id="1" mq:locked="locked" mq:'))) == [("Two", "Zwei")]


def test_segments_that_share_a_state_keep_their_own_and_the_report_says_so(save, read, delivered):
    path = save("a.xlf", segmented(["One.", "Two.", "Three."], f"<target>{marked('Eins.', '', '')}</target>"))
    out, report = delivered(path, {"Three.": "Drei."}, problems=["Three."])
    assert [(unit.target, unit.unfinished, unit.machine) for unit in read(out)] == [
        ("Eins.", None, False),
        (None, "TWO.", True),
        (None, "Drei.", False),
    ]
    assert '<target state="needs-review-translation">' in out.read_text()
    assert any("because of another segment" in problem for _, problem in report.problems)

    out, _ = delivered(save("b.xlf", out.read_bytes()), {"Two.": "Zwei."})
    assert [unit.target for unit in read(out)] == ["Eins.", "Zwei.", None]
    assert "Segment 3: Check: a number changed" in out.read_text()

    out, report = delivered(save("c.xlf", out.read_bytes()), {"Three.": "Drei."})
    assert '<target state="translated">' in out.read_text() and "<note" not in out.read_text() and not report.problems


def test_an_approval_that_another_segment_ends_is_reported(save, delivered):
    path = save("a.xlf", segmented(["One.", "Two."], f'<target state="final">{marked("Eins.", "Zwo.")}</target>'))
    _, report = delivered(path, {"Two.": "Zwei."})
    assert [problem for _, problem in report.problems] == [
        "its unit must be approved again, because another segment changed"
    ]
