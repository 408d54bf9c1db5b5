import pytest

from riffle.integration.formats import FormatError, ReadOptions, read_glossary, write_table

GERMAN = ReadOptions(source_lang="en", target_lang="de")
MARTIF = """<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE martif SYSTEM "TBXBasiccoreStructV02.dtd">
<martif type="TBX-Basic" xml:lang="en"><martifHeader><fileDesc/></martifHeader><text><body>
<termEntry><descripGrp><descrip type="definition">To press</descrip><admin type="source">Manual</admin></descripGrp>
  <langSet xml:lang="en-US"><tig><term>button</term></tig></langSet>
  <langSet xml:lang="fr"><tig><term>bouton</term></tig></langSet>
  <langSet xml:lang="de">
    <ntig><termGrp><term>Knopf</term><termNote type="normativeAuthorization">deprecatedTerm</termNote></termGrp></ntig>
    <tig><term>Schalt<hi>fläche</hi></term><termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></tig>
  </langSet></termEntry>
<termEntry><descrip type="Translation needed">No</descrip>
  <langSet xml:lang="en"><tig><term>Git</term></tig></langSet></termEntry>
</body></text></martif>"""
VERSION_3 = """<tbx type="TBX-Basic" xml:lang="en" xmlns="urn:iso:std:iso:30042:ed-2"
  xmlns:min="http://www.tbxinfo.net/ns/min" xmlns:basic="http://www.tbxinfo.net/ns/basic"><text><body>
<conceptEntry id="c1">{definition}
  <langSec xml:lang="en"><termSec><term>button</term>{avoided}</termSec></langSec>
  <langSec xml:lang="de"><termSec><term>Schaltfläche</term></termSec><termSec><term>Knopf</term>{avoided}</termSec>
  </langSec></conceptEntry>
<conceptEntry id="c2" weblate-flags="terminology, read-only">
  <langSec xml:lang="en"><termSec><term>Git</term></termSec></langSec>
  <langSec xml:lang="de"><termSec><term/></termSec></langSec></conceptEntry>
</body></text></tbx>"""
DCA = VERSION_3.format(
    definition='<descrip type="definition">To press</descrip>',
    avoided='<termNote type="administrativeStatus">notRecommended</termNote>',
)
DCT = VERSION_3.format(
    definition="<basic:definition>To press</basic:definition>",
    avoided="<min:administrativeStatus>supersededTerm-admn-sts</min:administrativeStatus>",
)
EXPECTED = [("button", "Schaltfläche", "use"), ("button", "Knopf", "forbidden"), ("Git", "Git", "keep")]


def read(path, options=GERMAN):
    remarks = []
    terms = read_glossary(path, options, lambda *remark: remarks.append(remark))
    return [(term.source, term.target, term.rule) for term in terms], remarks


@pytest.mark.parametrize("text", [MARTIF, DCA, DCT], ids=["2008", "dca", "dct"])
def test_every_style_of_tbx_gives_its_terms_marks_and_definitions(save, text):
    assert read(save("a.tbx", text)) == (EXPECTED, [])
    assert [term.note for term in read_glossary(save("a.tbx", text), GERMAN)] == ["To press", "To press", ""]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<tmx/>", "this is not TBX"),
        (MARTIF[:-20], "the XML is broken"),
        ('<!DOCTYPE martif [<!ENTITY a "b">]><martif>&a;</martif>', "declares XML entities"),
        (MARTIF.replace('"en', '"es'), "no text in en, only in de, es, es-US, fr"),
        (MARTIF.replace('"de"', '"nl"'), "no text in de"),
        (MARTIF.replace('"de"', '"de-AT"').replace('"fr"', '"de-CH"'), "could be any of de-AT, de-CH"),
    ],
    ids=["root", "broken", "entity", "source", "target", "tie"],
)
def test_a_tbx_file_that_cannot_be_used_says_why(save, text, message):
    with pytest.raises(FormatError, match=rf"a\.tbx.*{message}"):
        read(save("a.tbx", text))


@pytest.mark.parametrize(
    "text",
    [
        "source,target,status\nbutton,Schaltfläche,Approved\nbutton,Knopf,Forbidden\nGit,,Don't translate\n",
        'source,target,flags\nbutton,Schaltfläche,\nbutton,Knopf,"terminology, forbidden"\nGit,Git,read-only\n',
        "en;de;Forbidden;Translatable\nbutton;Schaltfläche;no;yes\nbutton;Knopf;yes;yes\nGit;;no;no\n",
        "DNT,Term,Translation,Do not use\n,button,Schaltfläche,\n,button,Knopf,x\nx,Git,,\n",
        "en,Status [en],de,Status [de]\nbutton,OBSOLETE,Schaltfläche,\nbutton,,Knopf,NOT_RECOMMENDED\nGit,,,DNT\n",
        "en,status,de,status\nbutton,banned,Schaltfläche,\nbutton,,Knopf,banned\nGit,,,keep\n",
    ],
)
def test_a_sheet_marks_terms_in_the_words_of_people_and_tools(save, text):
    assert read(save("a.csv", text)) == (EXPECTED, [])


def test_workbooks_and_json_lines_have_marks_too(save, tmp_path):
    write_table(tmp_path / "a.xlsx", ["source", "target", "Usage"], EXPECTED)
    assert read(tmp_path / "a.xlsx") == (EXPECTED, [])
    lines = '{"source": "button", "target": "Knopf", "forbidden": true}\n{"source": "Git", "flags": ["read-only"]}\n'
    assert read(save("a.jsonl", lines)) == (EXPECTED[1:], [])


def test_what_is_not_used_is_reported(save):
    terms, remarks = read(save("a.csv", "source,target,status\nbed,Bett,verboten\nward,,\n"))
    assert terms == [("bed", "Bett", "use")]
    assert remarks == [
        (2, 'the mark "verboten" has no known meaning, and is passed over'),
        (3, "left out, with no finished translation"),
    ]
