import codecs
import random

import pytest
from lxml import etree

from riffle.integration.formats import ReadOptions, Rendering, deliver
from tests.integration.formats.test_markup import xliff1
from tests.integration.formats.test_xliff_reading import unit1, unit2

ODD = """<?xml version='1.0' encoding='{encoding}' standalone='yes' ?>
<!DOCTYPE x:xliff [ <!-- it's <odd> --> ]>
<x:xliff version = '1.2' xmlns:x='urn:oasis:names:tc:xliff:document:1.2'>
\t<x:file target-language='de' source-language="en" original='a>b'><x:body>
\t\t<x:trans-unit approved='yes' id='1' ><?tool <keep/> ?>
\t\t\t<x:source>Caf&#233; &amp; <![CDATA[<bar>]]></x:source>
\t\t\t<x:target state='signed-off'>Café &#38; <![CDATA[<Bar>]]></x:target ><x:note></x:note>
\t\t</x:trans-unit>
\t\t<x:trans-unit id='2'{approved}>
\t\t\t<x:source>Pay <x:x id='n' /></x:source>
\t\t\t{second}
\t\t</x:trans-unit>
\t\t<x:trans-unit id='3'>
\t\t\t<x:source>Dig</x:source>{third}
\t\t</x:trans-unit>
\t</x:body></x:file>
</x:xliff>
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("declared", "codec", "mark"),
    [
        ("UTF-8", "utf-8", b""),
        ("utf-8", "utf-8", codecs.BOM_UTF8),
        ("UTF-16", "utf-16-le", codecs.BOM_UTF16_LE),
        ("UTF-16", "utf-16-be", codecs.BOM_UTF16_BE),
        ("ISO-8859-1", "latin-1", b""),
    ],
)
def test_only_the_changed_targets_and_their_marks_get_other_bytes(save, delivered, declared, codec, mark, line_end):
    def file(**parts):
        return mark + ODD.format(encoding=declared, **parts).replace("\n", line_end).encode(codec, "xmlcharrefreplace")

    path = save("a.xlf", file(approved=" approved='no'", second="<x:target state='new' />", third=""))
    out, _ = delivered(path, {"Pay <x1/>": "<x1/> € zahlen", "Dig": "Grab\n  tief"}, problems=["Dig"])
    assert out.read_bytes() == file(
        approved="",
        second="<x:target state='translated'><x:x id='n' /> € zahlen</x:target>",
        third='\n\t\t\t<x:target state="needs-review-translation" xml:space="preserve">Grab\n  tief</x:target>'
        '\n\t\t\t<x:note from="Riffle">Check: a number changed</x:note>',
    )


def test_equal_sources_get_their_own_texts(save, tmp_path):
    signed = '<trans-unit id="1" approved="yes"><source>Go</source><target state="signed-off">Los</target></trans-unit>'
    path = save("a.xlf", xliff1(signed + '<trans-unit id="2"><source>Go</source></trans-unit>'))
    texts = [Rendering("Los", True, kept=True), Rendering("Geh", True)]
    deliver(path, ReadOptions(source_lang="en", target_lang="de"), out := tmp_path / "out.xlf", texts)
    assert signed + '<trans-unit id="2"><source>Go</source><target state="translated">Geh<' in out.read_text()


PLURAL = "{{n, plural, one {{{0} bed}} other {{{0} beds}}}}"
POLISH = "{{n, plural, one {{{0} grządka}} few {{{0} grządki}} many {{{0} grządek}} other {{{0} grządki}}}}"


@pytest.mark.parametrize("answer", [POLISH, "{{n, plural, other {{{0} 床}}}}"])
def test_each_plural_branch_gets_the_code(save, delivered, pairs, answer):
    code = '<x id="INTERPOLATION" equiv-text="{{ n }}"/>'
    path = save("a.xlf", unit1(f"<source>{PLURAL.format(code)}</source>"))
    out, report = delivered(path, {PLURAL.format("<x1/>"): answer.format("<x1/>")})
    assert f'<target state="translated">{answer.format(code)}</target>' in out.read_text() and not report.problems
    assert pairs(out)[0][1] == answer.format("<x1/>")


@pytest.mark.parametrize(("data", "copy_of"), [("", "1"), ('dataRef="d"', None)])
def test_a_repeated_code_has_an_id_of_its_own_in_xliff_2(save, delivered, pairs, data, copy_of):
    source = f'{{n, plural, one {{a bed}} other {{<ph id="1" {data}/> beds}}}}'
    path = save("a.xlf", unit2(f"<segment><source>{source}</source></segment>"))
    out, report = delivered(path, {pairs(path)[0][0]: POLISH.format("<ph1/>")})
    codes = etree.parse(out).findall(".//{*}target/{*}ph")
    assert len({code.get("id") for code in codes}) == 4 and not report.problems
    assert [code.get("copyOf") for code in codes] == [None, copy_of, copy_of, copy_of]
    assert pairs(out)[0][1] == POLISH.format("<ph1/>")


@pytest.mark.parametrize(
    ("answer", "flagged"), [("%s und %s", False), ("%s", True), ("%s %s <x7/>", True), ("%s %s\a", True)]
)
def test_a_missing_or_invented_code_is_flagged(save, delivered, read, answer, flagged):
    path = save("a.xlf", unit1('<source><ph id="1">%s</ph> and %s</source>'))
    out, report = delivered(path, {"%s and %s": answer})
    [unit] = read(out)
    assert (bool(report.problems), unit.unfinished if flagged else unit.target) == (flagged, answer)
    assert len(etree.parse(out).findall(".//{*}target/{*}ph")) == 1


@pytest.mark.parametrize("target", ["", "<target/>"])
def test_a_code_keeps_a_namespace_that_its_source_declares(save, delivered, target):
    path = save("a.xlf", unit1(f'<source xmlns:h="urn:h">A<h:br/>B</source>{target}'))
    out, _ = delivered(path, {"A<br1/>B": "C<br1/>D"})
    assert etree.parse(out).find(".//{*}target/{urn:h}br").tail == "D"


def test_an_extension_named_target_is_not_the_target(save, delivered):
    theirs = '<e:target xmlns:e="urn:e">Theirs</e:target>'
    out, _ = delivered(save("a.xlf", unit1(f"<source>Go</source>{theirs}")), {"Go": "Los"})
    assert f'<target state="translated">Los</target>{theirs}' in out.read_text()


def test_a_unit_of_only_codes_is_left_alone(save, read, delivered):
    path, reasons = save("a.xlf", unit1('<source><x id="1"/> / <x id="2"/></source>')), []
    assert read(path, left_out=lambda row, reason: reasons.append(reason)) == [] and reasons == ["only inline codes"]
    assert delivered(path, {})[0].read_bytes() == path.read_bytes()


def test_a_delivery_names_its_language_in_the_standard_form(save, delivered):
    path = save("a.xlf", unit2("<segment><source>Water</source></segment>"))
    assert 'trgLang="ht"' in delivered(path, {}, target_lang="hat_Latn")[0].read_text()


def test_the_notes_of_xliff_2_come_and_go(save, delivered):
    for notes in ("", "<notes>\n <note>Theirs</note>\n</notes>"):
        segment = (
            '<segment state="translated" subState="riffle:human"><source>Go</source><target>Los</target></segment>'
        )
        path = save("a.xlf", unit2(f"\n{notes}\n{segment}").replace('srcLang="en"', 'srcLang="en" trgLang="de"'))
        out, _ = delivered(path, {"Go": "Los 2"}, problems=["Go"])
        assert [note.text for note in etree.parse(out).iter("{*}note")][-1] == "Check: a number changed"
        out, _ = delivered(save("b.xlf", out.read_bytes()), {"Go": "Los"})
        assert out.read_bytes() == path.read_bytes()


TEXTS = [
    "Dig",
    "Caf&#233; &amp; tea",
    "<![CDATA[a < b]]>",
    "One\nTwo",
    "\n    Wrapped\n    text\n  ",
    "A{code}<!--c-->B",
]


def random_file(rng, kind):
    """Units in every state, with and without targets, written in many ways."""
    gap = rng.choice(["", "\n", "\n  "])

    def text():
        return rng.choice(TEXTS).format(code="<ph id='1'/>")

    def target(content, states=("",)):
        state = rng.choice(states)
        return rng.choice(["", f"{gap}<target{state} />", *[f"{gap}<target{state}>{content}</target>"] * 4])

    def marks(count, content):
        return " ".join(f'<mrk mtype="seg" mid="{n}">{content()}</mrk>' for n in range(count))

    def segment():
        state = rng.choice(["", " state='initial'", ' state="final"', ' state="initial" subState="riffle:machine"'])
        return f"{gap}<segment{state}>{gap}<source>{text()}</source>{target(text())}</segment>"

    def unit(number):
        space, count = rng.choice(["", " xml:space='preserve'"]), rng.randint(1, 3)
        if kind == "2":
            notes = rng.choice(["", "<notes><note>Theirs</note></notes>"])
            return f'{gap}<unit id="u{number}"{space}>{notes}{"".join(segment() for _ in range(count))}</unit>'
        states = ["", " state='new'", ' state="signed-off"', " state-qualifier='mt-suggestion'"]
        attributes = rng.choice(["", " approved='yes'", ' approved="no"'])
        if kind == "memoq":
            attributes = f" xmlns:mq='MQXliff' mq:status='{rng.choice(['NotStarted', 'ManuallyConfirmed'])}'"
        content = target(text(), states)
        if kind in ("segmented", "trados"):
            old = marks(rng.randint(1, count), lambda: rng.choice([text(), text(), ""]))
            content = f"<seg-source>{marks(count, text)}</seg-source>{target(old, states)}"
        if kind == "trados":
            each = "".join(f"<seg id='{n}' conf='{rng.choice(['Draft', 'Translated'])}'/>" for n in range(count))
            content += f'<seg-defs xmlns="http://sdl.com/FileTypes/SdlXliff/1.0">{each}</seg-defs>'
        return f'{gap}<trans-unit id="{number}"{attributes}{space}>{gap}<source>{text()}</source>{content}</trans-unit>'

    body = "".join(map(unit, range(6)))
    return unit2("").replace('<unit id="u" ></unit>', body) if kind == "2" else xliff1(body)


@pytest.mark.parametrize("kind", ["1.2", "2", "segmented", "trados", "memoq"])
@pytest.mark.parametrize("seed", range(12))
def test_a_delivery_changes_only_what_it_is_given(save, read, tmp_path, kind, seed):
    def run(path, texts):
        deliver(path, ReadOptions(source_lang="en", target_lang="de"), out := tmp_path / f"{path.stem}x.xlf", texts)
        return out

    def kept(unit):
        return Rendering(unit.target or unit.unfinished or "", not unit.machine, kept=True)

    def new(unit):
        human, problem = rng.choice([(True, None), (True, "look"), (False, None), (False, "look")])
        return Rendering(unit.source.strip() + rng.choice([" neu", "\n  <neu> & \r."]), human, problem)

    rng = random.Random(seed)
    path = save("a.xlf", random_file(rng, kind).replace("\n", rng.choice(["\n", "\r\n"])))
    units = read(path)
    assert run(path, list(map(kept, units))).read_bytes() == path.read_bytes()

    texts = [kept(unit) if unit.target or (unit.unfinished and rng.random() < 0.5) else new(unit) for unit in units]
    out = run(path, texts)
    for before, text, after in zip(units, texts, read(out), strict=True):
        assert (after.source, after.unit_id, after.note) == (before.source, before.unit_id, before.note)
        if text.kept:
            assert (after.target, after.unfinished, after.machine) == (before.target, before.unfinished, before.machine)
        else:
            assert (after.target if text.human and not text.problem else after.unfinished).strip() == text.text
            assert after.machine != text.human
    assert run(out, texts).read_bytes() == out.read_bytes()
