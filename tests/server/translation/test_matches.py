"""Near matches. The translations here are model-written."""

import re

import pytest
from lxml import etree

from riffle.server.actions import corrections, exports, imports, retractions
from riffle.server.operations.backup import restore
from riffle.server.translation.matches import nearest, similarity
from tests.server.store.test_upgrades import PARTLY_TRANSLATED, opened
from tests.support.leads import Lead
from tests.support.projects import DEV


def found(lead, source, limit=5, **how):
    return [match.target for match in nearest(lead.shop.db, lead.shop.project, [source], limit, **how)[0]]


@pytest.mark.parametrize("role", ["memory", "labeled", "background"])
def test_a_corpus_is_searched_whatever_its_role_until_it_is_retracted_or_undone(lead, role):
    assert found(lead, "Open the files") == []
    lead.pairs(role, ("Close the door", "Tür zu"), ("Open the file", "Datei öffnen"), ("Yes", "Ja"))
    assert found(lead, "Open the files") == ["Datei öffnen", "Tür zu"]
    [[match]] = nearest(lead.shop.db, lead.shop.project, ["Open the files"], 5, least=0.7)
    assert (match.source, match.score) == ("Open the file", similarity("Open the files", "Open the file"))
    retractions.retract(lead.shop.db, lead.shop.project, import_id=f"{role}.csv")
    assert found(lead, "Open the files") == []
    retractions.undo(lead.shop.db, lead.shop.project)
    assert found(lead, "Open the files", 1) == ["Datei öffnen"]
    imports.undo(lead.shop.workspace, lead.shop.project, f"{role}.csv")
    assert found(lead, "Open the files") == []


def test_an_answer_is_found_at_once_unless_it_is_suspect(lead):
    lead.write("app.po", "Take 2 pills", "Take a seat")
    lead.add()
    lead.buy({"Take 2 pills": "Nimm 5 Pillen", "Take a seat": "Nimm Platz"})
    assert found(lead, "Take 3 pills") == ["Nimm Platz"]


def test_an_earlier_version_is_searched_but_not_a_text_that_was_marked_or_corrected(lead):
    lead.write("app.po", ("Open the file", "Datei öffnen"), ("Open the door", "Tor"), ("Open the box", "Boxen"))
    lead.add()
    lead.write("app.po", ("Open the door", "Tor", "#, fuzzy"), ("Open the box", "Boxen"))
    lead.add()
    corrections.correct(lead.shop.db, lead.shop.project, "app.po", 2, "Kiste öffnen", "the lead")
    assert found(lead, "Open the files") == ["Datei öffnen", "Kiste öffnen"]
    corrections.correct(lead.shop.db, lead.shop.project, "app.po", 2, None, "the lead")
    assert found(lead, "Open the files") == ["Datei öffnen", "Boxen"]


def test_held_out_and_own_sources_are_left_out(lead):
    lead.shop.add("dev", DEV[:1])
    lead.pairs("memory", (DEV[0], "durchgesickert"), (f"{DEV[0]} now", "jetzt"))
    assert found(lead, DEV[0]) == ["jetzt"]
    assert found(lead, f"{DEV[0]} now", without_own=True) == []


def test_many_retracted_sources_do_not_hide_one_that_stands(lead):
    lead.pairs("labeled", *((f"Open the red file {number}", "weg") for number in range(700)))
    lead.pairs("memory", ("Open the file", "Datei öffnen"))
    retractions.retract(lead.shop.db, lead.shop.project, import_id="labeled.csv")
    assert found(lead, "Open the red file now", 1) == ["Datei öffnen"]


@pytest.mark.parametrize(
    ("known", "new"),
    [("无法打开这个文件", "无法保存这个文件"), ("ไม่สามารถเปิดไฟล์นี้ได้", "ไม่สามารถบันทึกไฟล์นี้ได้"), ('"AND" OR *', "and or")],
)
def test_any_script_and_any_characters_are_searched(lead, known, new):
    lead.write("app.po", (known.replace('"', '\\"'), "Treffer"), ("Elsewhere", "Anderswo"))
    lead.add()
    assert (found(lead, new, least=0.5), found(lead, ""), found(lead, "…")) == (["Treffer"], [], [])


def test_the_exported_memory_has_origins_authors_and_dates_and_reads_back(lead):
    lead.write("app.po", ("Open", "Offen"), ("Old", "Alt"))
    lead.add()
    lead.write("app.po", ("Open", "Öffnen"), ("Open", "Geöffnet", 'msgctxt "shop"'), "Show <b>%s</b>")
    lead.add()
    lead.buy({"Show <b>%s</b>": "<b>%s</b> zeigen"})
    lead.pairs("background", ("Wrong", "Falsch"))
    retractions.retract(lead.shop.db, lead.shop.project, import_id="background.csv")
    out = lead.shop.folder / "all.tmx"
    assert exports.export_text(lead.shop.db, lead.shop.project, "memory", out) == 4
    entries = list(etree.parse(out).iter("tu"))
    origins = [(entry.findtext("prop[@type='x-origin']"), entry.get("creationid")) for entry in entries]
    assert origins == [("file", None), ("earlier_version", None), ("file", None), ("paid", "ana")]
    assert all(
        re.fullmatch(r"\d{8}T\d{6}Z", entry.get(name)) for entry in entries for name in ("creationdate", "changedate")
    )

    retractions.retract(lead.shop.db, lead.shop.project, import_id="app.po")
    retractions.retract(lead.shop.db, lead.shop.project, translator="ana")
    lead.add(out, role="memory")
    assert lead.delivered() == [("Öffnen", False), ("Geöffnet", False), ("<b>%s</b> zeigen", False)]
    assert lead.order() == []


@pytest.mark.parametrize("way", [opened, restore], ids=["workspace", "backup"])
def test_an_upgraded_workspace_has_its_translations_in_the_index(way, office, tmp_path):
    lead = Lead(office().move_to(way(PARTLY_TRANSLATED, tmp_path / "old")))
    assert found(lead, "Open it", 1) == ["Öffnen"]
    lead.add(lead.write("more.po", "Open..."))
    assert lead.shop.status.matched.segments == 1
