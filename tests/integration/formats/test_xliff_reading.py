from dataclasses import replace

import pytest
from lxml import etree

from riffle.integration.formats import BatchRow, ReadOptions, Unit, read_batch, write_batch, write_units
from tests.integration.formats.test_markup import tmx, xliff1, xliff2


def unit1(content, attributes=""):
    return xliff1(f'<trans-unit id="1" {attributes}>{content}</trans-unit>')


def unit2(content, attributes="", leading=""):
    return xliff2(f'<file id="f">{leading}<unit id="u" {attributes}>{content}</unit></file>')


@pytest.mark.parametrize(
    ("on_unit", "on_target", "text", "expected"),
    [
        ("", "", "Halt", ("Halt", None, False)),
        ("", "", "Stop", ("Stop", None, False)),
        ('approved="yes"', 'state-qualifier="mt-suggestion"', "Halt", ("Halt", None, False)),
        ('approved="no"', "", "Halt", (None, "Halt", False)),
        ('approved="no"', 'state="translated"', "Halt", (None, "Halt", False)),
        ("", 'state="new"', "Halt", (None, "Halt", False)),
        ("", 'state="new"', "Stop", (None, None, False)),
        ("", 'state="needs-translation"', "Stop", (None, None, False)),
        ("", 'state="needs-review-translation"', "Stop", (None, "Stop", False)),
        ("", 'state-qualifier="fuzzy-match"', "Halt", (None, "Halt", False)),
        ("", 'state="needs-review-translation" state-qualifier="mt-suggestion"', "Halt", (None, "Halt", True)),
    ],
)
def test_the_state_of_a_target(save, read, on_unit, on_target, text, expected):
    [unit] = read(save("a.xlf", unit1(f"<source>Stop</source><target {on_target}>{text}</target>", on_unit)))
    assert (unit.target, unit.unfinished, unit.machine) == expected


@pytest.mark.parametrize(
    ("state", "text", "expected"),
    [
        ('state="reviewed"', "Halt", ("Halt", None, False)),
        ('state="initial"', "Halt", (None, "Halt", False)),
        ('state="initial"', "Stop", (None, None, False)),
        ('state="initial" subState="riffle:machine"', "Stop", (None, "Stop", True)),
    ],
)
def test_the_state_of_a_segment(save, read, state, text, expected):
    [unit] = read(save("a.xlf", unit2(f"<segment {state}><source>Stop</source><target>{text}</target></segment>")))
    assert (unit.target, unit.unfinished, unit.machine) == expected


SLR = 'xmlns:slr="urn:oasis:names:tc:xliff:sizerestriction:2.0"'
GO, SEGMENT = "<source>Go</source>", "<segment><source>Go</source></segment>"


@pytest.mark.parametrize(
    ("content", "max_length", "note"),
    [
        (unit1(GO, 'maxwidth="8" size-unit="char"'), 8, None),
        (xliff1(f'<group maxwidth="9" size-unit="char"><trans-unit id="1">{GO}</trans-unit></group>'), 9, None),
        (unit1(GO, 'maxwidth="80"'), None, "Size limit: 80 (pixel)"),
        (unit1(GO, 'maxbytes="16"'), None, "Size limit: 16 (byte)"),
        (unit2(SEGMENT, f'{SLR} slr:sizeRestriction="2,8"'), 8, None),
        (unit2(SEGMENT, f'{SLR} slr:sizeRestriction="2,*"'), None, None),
        (
            unit2(SEGMENT, f'{SLR} slr:sizeRestriction="8"', f'<slr:profiles {SLR} generalProfile="my:mm"/>'),
            None,
            "Size limit: 8 (my:mm)",
        ),
    ],
    ids=range(7),
)
def test_a_limit_in_characters_is_a_length_and_any_other_is_a_note(save, read, content, max_length, note):
    [unit] = read(save("a.xlf", content))
    assert (unit.max_length, unit.note) == (max_length, note)


def test_a_meaning_is_a_context_and_a_description_is_a_note(save, read):
    notes = '<note from="description">On the door</note><note from="meaning">adjective</note>'
    [unit] = read(save("a.xlf", unit1(GO + notes, 'resname="door.open"')))
    assert (unit.unit_id, unit.context, unit.note) == ("door.open", "adjective", "On the door")


@pytest.mark.parametrize(
    ("attributes", "written", "source"),
    [
        ('xml:space="preserve"', "Bring:\n      - gloves\n", "Bring:\n      - gloves\n"),
        ("", "Bring:\n- gloves\n  - warm", "Bring:\n- gloves\n  - warm"),
        ("", "Usage:\n  -a  all", "Usage:\n  -a  all"),
        ("", " Go\n", " Go\n"),
        ("", "A wrapped\n      sentence", "A wrapped sentence"),
        ("", '\n      Go <x id="1"/>\n      now\n    ', "Go <x1/> now"),
        ("", "\n      <![CDATA[One\nTwo]]>\n    ", "One\nTwo"),
    ],
)
def test_lines_that_matter_are_exact_and_layout_is_folded(save, pairs, attributes, written, source):
    content = unit1(f"\n    <source>{written}</source>\n    <target>{written}</target>", attributes)
    assert pairs(save("a.xlf", content)) == [(source, source)]


def test_tmx_is_folded_only_where_the_file_is_indented(save, pairs):
    flat = tmx({"en": "One\n    two"})
    assert pairs(save("a.tmx", flat)) == [("One\n    two", None)]
    assert pairs(save("b.tmx", flat.replace("<seg>", "\n  <seg>"))) == [("One two", None)]


def test_a_catalogue_of_keys_gives_its_texts_and_is_delivered_under_its_keys(save, read, delivered):
    body = """<trans-unit id="1" resname="menu.plots"><source>menu.plots</source><target>Plots</target></trans-unit>
        <trans-unit id="2"><source>menu.beds</source><target>Beds <x id="n"/></target></trans-unit>
        <trans-unit id="3"><source>Water them</source><target>Water them</target></trans-unit>"""
    path = save("a.xlf", xliff1(body, 'source-language="en" target-language="en"'))
    assert [(unit.unit_id, unit.source, unit.target) for unit in read(path)] == [
        ("menu.plots", "Plots", None),
        ("menu.beds", "Beds <x1/>", None),
        ("3", "Water them", None),
    ]
    out, _ = delivered(path, {"Plots": "Ihre Parzellen", "Beds <x1/>": "<x1/> Beete"})
    text = out.read_text()
    assert '<source>menu.plots</source><target state="translated">Ihre Parzellen</target>' in text
    assert '<source>menu.beds</source><target state="translated"><x id="n"/> Beete</target>' in text
    assert 'target-language="de"' in text and "is a key" in read(out)[0].problem


@pytest.mark.parametrize(
    ("content", "source", "note"),
    [
        (unit1('<source>Hi <x id="N" equiv-text="{{ name }}"/></source>'), "Hi <x1/>", "<x1/> stands for {{ name }}"),
        (unit1('<source>Hi <ph id="1">NAME</ph></source>'), "Hi <ph1/>", "<ph1/> stands for NAME"),
        (unit1('<source>Hi <ph id="1">%s</ph></source>'), "Hi %s", None),
        (unit1('<source>Use <mrk mtype="protected">Dig</mrk></source>'), "Use <mrk1/>", "<mrk1/> stands for Dig"),
        (unit1('<source>Use <mrk mtype="term">mulch</mrk></source>'), "Use mulch", None),
        (unit1("<source>A<br/><b>bed</b></source>"), "A<br1/><b2>bed</b2>", None),
        (unit2('<segment><source>A<cp hex="0007"/></source></segment>'), "A\a", None),
        (
            unit2(
                '<originalData><data id="d">&lt;b></data></originalData>'
                '<segment><source><pc id="1" dataRefStart="d" dispEnd="end">A</pc></source></segment>'
            ),
            "<pc1>A</pc1>",
            "<pc1> stands for <b>\n</pc1> stands for end",
        ),
    ],
    ids=range(8),
)
def test_every_code_is_shown_and_explained(save, read, content, source, note):
    [unit] = read(save("a.xlf", content))
    assert (unit.source, unit.note, unit.problem) == (source, note, None)


def test_what_cannot_be_shown_is_a_problem(save, read):
    picture = 'See <ph id="1">&lt;img alt="<sub>A rake</sub>"/></ph>'
    for path in (save("a.xlf", unit1(f"<source>{picture}</source>")), save("a.tmx", tmx({"en": picture}))):
        assert "“A rake”" in read(path)[0].problem
    [unit] = read(save("b.xlf", unit2('<segment><source>A<cp hex="D800"/></source></segment>')))
    assert (unit.source, unit.problem) == ("A<cp1/>", "<cp1/> is not a valid character")
    [unit] = read(save("b.tmx", tmx({"en": "<ut>bold on</ut>A <hi>bed</hi>"})))
    assert (unit.source, unit.note) == ("<ut1/>A <hi2>bed</hi2>", "<ut1/> stands for bold on")


def test_a_gettext_plural_group_labels_its_forms(save, read):
    forms = "".join(f'<trans-unit id="7[{n}]"><source>%d beds</source></trans-unit>' for n in range(3))
    group = f'<group restype="x-gettext-plurals">{forms}</group>'
    units = read(save("a.xlf", xliff1(group, 'source-language="en"')), target_lang="ru")
    assert [unit.plural for unit in units] == [False, True, True]
    assert [unit.form.split("numbers ")[1][:5] for unit in units] == ["1, 21", "2, 3,", "0, 5,"]


@pytest.mark.parametrize("suffix", [".xlf", ".xlf2"])
def test_an_export_keeps_ids_and_states_and_stays_valid(tmp_path, read, suffix):
    units = [
        Unit("One", "Eins", "2", "menu", "A note", max_length=8),
        Unit("Two\n  lines", None, "2", unfinished="Zwei\n  Zeilen"),
        Unit("Three", None, "a key/with spaces", unfinished="Drei", machine=True),
        Unit("Four", None, "four"),
    ]
    write_units(path := tmp_path / f"a{suffix}", units, "en", "de")
    assert [replace(unit, row=0) for unit in read(path)] == units
    third = "3" if suffix == ".xlf2" else "a key/with spaces"
    assert [each.get("id") for each in etree.parse(path).iter("{*}unit", "{*}trans-unit")] == [
        "2",
        "2-2",
        third,
        "four",
    ]


@pytest.mark.parametrize("suffix", [".xlf", ".xlf2", ".tmx"])
def test_languages_are_written_in_their_standard_form(tmp_path, pairs, suffix):
    write_units(path := tmp_path / f"a{suffix}", [Unit("Water", "Dlo")], "eng_Latn", "hat_Latn")
    assert '"en"' in path.read_text() and '"ht"' in path.read_text() and "Latn" not in path.read_text()
    assert pairs(path, source_lang="eng_Latn", target_lang="hat_Latn") == [("Water", "Dlo")]


def test_a_batch_keeps_lines_and_indents(tmp_path):
    rows = [BatchRow("t1", "  -a\n    all  of it\n", "  -a\n    Entwurf\n", "  -a\n    alles\n")]
    write_batch(path := tmp_path / "a.xlf", rows, "en", "pt_BR")
    assert 'target-language="pt-BR"' in path.read_text()
    assert [replace(row, row=0) for row in read_batch(path, ReadOptions(source_lang="en", target_lang="pt_BR"))] == rows
