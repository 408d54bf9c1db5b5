"""The files of apps: what is read from them, and what a delivery makes of them."""

import json
import re
from pathlib import Path

import pytest

from riffle.integration.formats import FormatError, ReadOptions, Rendering, open_document, units_of, write_document
from riffle.integration.formats.cldr import forms_of, icu_problem

CASES = Path(__file__).parents[2] / "cases/apps"
MARKED = "<{}>".format


@pytest.fixture
def app(tmp_path):
    class App:
        """A source, by its name among the cases or with its text, and perhaps the text of its target file."""

        def __init__(self, name, source=None, target=None, into="de", **options):
            self.path, self.left_out, target_path = tmp_path / name, [], None
            self.path.write_bytes(source.encode() if isinstance(source, str) else source or (CASES / name).read_bytes())
            if target is not None:
                (target_path := self.path.with_stem("target")).write_bytes(target.encode())
            options = ReadOptions(source_lang="en", target_lang=into, **options)
            self.document = open_document(self.path, options, target_path, lambda *each: self.left_out.append(each))
            self.units = list(units_of(self.document))
            self.sources = [unit.source for unit in self.units]

        def deliver(self, translate=str.upper, encoding="utf-8"):
            """A source for which `translate` gives nothing stays untranslated."""

            def render(unit):
                if unit.target:
                    return Rendering(unit.target, True, kept=True)
                return Rendering(text, True) if (text := translate(unit.source)) else Rendering.none_for(unit)

            self.report = write_document(self.document, out := self.path.with_stem("out"), map(render, self.units))
            return out.read_bytes().decode(encoding)

    return App


@pytest.mark.parametrize(
    ("name", "sources"),
    [
        (
            "en.json",
            ["Your garden", "{{count}} plot", "{{count}} plots", 'See $t(title) for "more"', "Monday", "Tuesday"],
        ),
        ("app_en.arb", ["Your garden", "{count, plural, one{One plot} other{{count} plots}}"]),
        (
            "en.yml",
            [
                "Save",
                "Your garden",
                "No plots",
                "One plot",
                "%{count} plots",
                "Water early.\nWeed often.\n",
                "Monday",
                "Tuesday",
            ],
        ),
        (
            "strings.xml",
            ["It's <b>your</b> garden &   more", "Hello %1$s, from <x1/>", "%d plot", "%d plots", "Monday", "Tuesday"],
        ),
        ("Localizable.strings", ['Your "garden"\né', "Save", "Water"]),
        ("messages.properties", ["Your garden é", "It's {0}", "Save"]),
    ],
)
def test_the_texts_are_read_and_an_own_translation_changes_only_the_language(app, name, sources):
    file = app(name)
    assert file.sources == sources
    assert "On the first page" in "".join(unit.note or "" for unit in file.units) or name == "en.json"
    assert file.deliver(str) == file.path.read_text("utf-8").replace("\nen:", "\nde:").replace('": "en"', '": "de"')


@pytest.mark.parametrize("name", [path.name for path in CASES.iterdir() if path.suffix != ".xcstrings"])
@pytest.mark.parametrize("into", ["de", "ja", "ar"])
def test_a_delivery_reads_back_as_the_target_file_and_completing_it_in_steps_gives_the_same_texts(app, name, into):
    first = app(name, into=into)
    whole = first.deliver(lambda source: f"é {source}")
    again = app(name, target=whole, into=into)
    assert [unit.target for unit in again.units] == [f"é {source}" for source in first.sources]
    assert again.deliver() == whole
    for kept in first.sources[:-2] or first.sources:
        part = app(name, into=into).deliver(lambda source, kept=kept: source == kept and f"é {source}")
        completed = app(name, target=part, into=into).deliver(lambda source: f"é {source}")
        assert all(unit.target for unit in app(name, target=completed, into=into).units)


def test_a_target_file_keeps_its_bytes_and_gets_what_it_lacks_in_its_own_layout(app):
    target = '\ufeff{\r\n\t"old": "Alt",\r\n\t"title": "Ihr G\\u00e4rtchen",\r\n\t"days": ["", "Dienstag"]\r\n}'
    assert app("en.json", target=target).deliver(MARKED) == (
        '\ufeff{\r\n\t"old": "Alt",\r\n\t"title": "Ihr G\\u00e4rtchen",\r\n\t"plots": {\r\n'
        '\t\t"count_one": "<{{count}} plot>",\r\n\t\t"count_other": "<{{count}} plots>",\r\n\t\t"most": 12,\r\n'
        '\t\t"hint": "<See $t(title) for \\"more\\">"\r\n\t},\r\n\t"days": ["<Monday>", "Dienstag"]\r\n}'
    )


def test_rails_gets_the_forms_that_russian_needs_and_no_alias_without_its_anchor(app):
    target = "ru:\n    # Наш\n    shared:\n        save: Сохранить\n    plots:\n        one: '%{count} грядка'\n"
    assert app("en.yml", target=target, into="ru").deliver(lambda source: source.replace("plots", "p")) == (
        "ru:\n    # Наш\n    shared:\n        save: Сохранить\n"
        '    # On the first page\n    title: "Your garden"\n'
        "    plots:\n        zero: No p\n        one: '%{count} грядка'\n"
        "        few: '%{count} p'\n        many: '%{count} p'\n        other: '%{count} p'\n"
        "    form:\n      most: 12\n      order: [:day, :month]\n"
        "      help: |\n        Water early.\n        Weed often.\n"
        "    days:\n    - Monday\n    - Tuesday\n"
    )


def test_a_comment_at_the_margin_does_not_move_the_entries_beside_it(app):
    file = app("a.yml", "en:\n  a: A\n  b: B\n", "de:\n# Alt\n  b: Be\n")
    assert file.deliver(str) == "de:\n# Alt\n  a: A\n  b: Be\n"


@pytest.mark.parametrize("name", [path.name for path in CASES.iterdir()])
def test_another_indentation_reads_the_same(app, name):
    wider = re.sub(r"(?m)^ +", lambda indent: indent[0] * 2, (CASES / name).read_text("utf-8"))
    if not name.endswith(".yml"):
        wider = re.sub(r"(?m)^ +", lambda indent: "\t" * (len(indent[0]) // 4), wider)
    assert app(name, wider).units == app(name).units


def test_each_plural_form_says_which_numbers_it_is_for(app):
    forms = [(unit.source, unit.form, unit.also_source) for unit in app("strings.xml", into="ru").units if unit.form]
    assert forms == [
        ("%d plot", "form for the numbers 1, 21, 31, 41, 51, 61, …", "%d plots"),
        ("%d plots", "form for the numbers 2, 3, 4, 22, 23, 24, …", None),
        ("%d plots", "form for the numbers 0, 5, 6, 7, 8, 9, …", None),
        ("%d plots", "form 3, for fractions: no whole number takes it", "%d plot"),
    ]
    assert list(json.loads(app("en.json", into="ja").deliver())["plots"]) == ["count_other", "most", "hint"]
    assert [list(forms_of(tag)) for tag in ("ht", "fr-CA")] == [["one", "other"], ["one", "many", "other"]]


def test_ordinals_have_their_own_forms_and_keys_that_only_look_like_forms_are_plain(app):
    keys = ["n_ordinal_one", "n_ordinal_two", "n_ordinal_other", "step_one", "step_two", "gender_other"]
    file = app("a.json", json.dumps(dict.fromkeys(keys, "Text")), into="fr")
    assert list(json.loads(file.deliver())) == [key for key in keys if key != "n_ordinal_two"]


def test_an_icu_message_asks_for_the_branches_that_it_lacks(app):
    unit = app("app_en.arb", into="pl").units[1]
    assert "few, the form for the numbers 2, 3, 4, 22" in unit.note and "An example of count: 3" in unit.note
    assert "branches few, many" in icu_problem(unit.source, "{count, plural, one{a} other{{count} b}}", "en", "pl")
    assert not icu_problem(unit.source, "{count, plural, =1{a} few{b} many{c} other{d}}", "en", "pl")
    assert not icu_problem(unit.source, "{count, plural, one{a} other{b}}", "en", "fr")


def test_what_gets_no_text_is_left_out_so_that_the_app_falls_back(app):
    assert json.loads(app("en.json").deliver({"Tuesday": "Dienstag"}.get)) == {"days": ["Monday", "Dienstag"]}
    assert app("messages.properties").deliver({"Save": "Sichern"}.get) == "# Garden\n\na\\ key Sichern\n"


def test_android_gets_its_tags_marks_and_namespace_and_a_reference_stays(app):
    target = '<resources>\n  <string name="title">@string/app</string>\n  <string name="hello"/>\n</resources>'
    file = app("strings.xml", target=target, into="ja")
    assert file.deliver({"Hello %1$s, from <x1/>": "<x1/>: l'ami %1$s", "%d plots": "%d"}.get) == (
        '<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">\n  <string name="title">@string/app</string>\n'
        '  <string name="hello"><xliff:g id="app">Plotter</xliff:g>: l\\\'ami <xliff:g id="name">%1$s</xliff:g>'
        "</string>\n"
        '  <plurals name="plots">\n    <item quantity="other">%d</item>\n  </plurals>\n</resources>'
    )
    assert [row for row, _ in file.left_out] == [3, 5]


def test_tags_that_do_not_nest_stay_text_and_are_flagged(app):
    file = app("a.xml", '<resources><string name="a">A <b>b</b></string></resources>')
    assert "&lt;/b&gt;x&lt;b&gt;" in file.deliver(lambda _: "</b>x<b>") and len(file.report.problems) == 1


def test_a_list_of_another_length_is_not_finished_work(app):
    file = app("a.json", '{"a": ["Red", "New", "Blue"]}', '{"a": ["Rot", "Blau"]}')
    assert [(unit.target, unit.unfinished) for unit in file.units] == [(None, "Rot"), (None, "Blau"), (None, None)]


def test_encodings_are_kept(app):
    assert app("a.strings", '"a" = "Café";'.encode("utf-16")).deliver(encoding="utf-16") == '"a" = "CAFÉ";'
    assert app("a.properties", "a=Café".encode("latin-1"), encoding="latin-1").deliver() == "a=CAF\\u00c9"
    assert app("a.properties", "a=Café").deliver() == "a=CAFÉ"


@pytest.mark.parametrize("start", ["\xa0", "\x1c", "\u3000"])
def test_the_first_key_keeps_a_character_that_only_looks_like_a_space(app, start):
    assert app("a.properties", f"{start}a=b\nc=d\n").deliver() == f"{start}a=B\nc=D\n"


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ('a = "a";\nb = "b"; // B\n', 'a = "x"; c = "y";', 'a = "x";\nb = "B"; // B\n c = "y";'),
        ('a = "a"; // A\nb = "none"; c = "c";', None, 'a = "A"; // A\n c = "C";'),
        ('a = "a"; // A\nb = "none"; /* B\n */', None, 'a = "A"; // A\n /* B\n */'),
    ],
)
def test_a_line_comment_does_not_take_in_what_comes_to_stand_after_it(app, source, target, expected):
    assert app("a.strings", source, target).deliver({"a": "A", "b": "B", "c": "C"}.get) == expected


def test_a_key_of_two_lines_is_not_indented_with_the_target_file(app):
    assert app("a.strings", '"a\nb" = "c";', '  d = "e";').deliver() == '  d = "e";\n"a\nb" = "C";'


def test_an_empty_yaml_entry_can_have_a_space_before_its_colon(app):
    assert app("a.yml", "save: b\nstop: c\n", "save :\nold :\n").deliver() == "save: B\nstop: C\nold :\n"
    assert app("a.yml", "save: b\n", "old :\n").deliver() == "old :\nsave: B\n"


def test_an_android_entry_is_found_however_its_attributes_are_wrapped(app):
    file = '<resources><string name="a" product="tablet,\n{}phone">{}</string></resources>'.format
    assert [unit.target for unit in app("a.xml", file("", "Save"), file("    ", "Sichern")).units] == ["Sichern"]


def test_only_a_tag_declares_a_namespace_for_the_target_file(app):
    source = """<resources xmlns:x="urn:x"><string name="a" x:y=""><![CDATA[A xmlns:p="a" p:]]></string></resources>"""
    delivered = app("a.xml", source, '<resources><string name="b">c</string></resources>').deliver(str)
    assert delivered.startswith('<resources xmlns:x="urn:x"><string')


def test_descriptions_are_notes_and_a_message_is_never_split(app):
    text = '{"a": {"message": "Go on. It is free.", "description": "A button"}}'
    (unit,) = app("messages.json", text, split_sentences=True).units
    assert (unit.source, unit.note) == ("Go on. It is free.", "A button\nKey: a.message")


def test_a_file_with_several_languages_takes_one_more(app):
    text = "en:\n  a: Save\nfr:\n  a: Garder\n"
    assert app("a.yml", text, into="no").deliver() == text + '"no":\n  a: SAVE\n'
    assert app("a.yml", text, into="fr").units[0].target == "Garder"


def test_a_string_catalog_gets_the_language_beside_the_others(app):
    file = app("Localizable.xcstrings", into="uk")
    assert [(unit.source, unit.unfinished) for unit in file.units if not unit.plural] == [
        *[("%lld plot", None), ("We found %#@seeds@", None), ("%arg seeds", None)],
        *[("Save", "Зберегти"), ("Water", None)],
    ]
    text = file.deliver(MARKED)
    new = {key: entry.get("localizations", {}).get("uk") for key, entry in json.loads(text)["strings"].items()}
    assert set(new["%lld plots"]["variations"]["plural"]) == {"one", "few", "many", "other"}
    assert new["found"]["substitutions"]["seeds"]["argNum"] == 1 and new["Plotter"] is None
    assert '"de" : {"stringUnit" : {"state" : "translated", "value" : "Sichern"}},\n        "uk" : {\n' in text
    assert '    "Water" : {\n      "localizations" : {\n        "uk" : {\n          "stringUnit" : {\n' in text
    again = app("a.xcstrings", text, into="uk")
    assert [unit.target for unit in again.units] == list(map(MARKED, file.sources)) and again.deliver() == text


@pytest.mark.parametrize(
    ("name", "source", "target", "message"),
    [
        ("a.json", '{\n"a": "b",\n}', None, "a.json, line 3: the JSON is broken at column 1"),
        ("a.json", '{"a": "b"}', '{\n"a" "b"}', "target.json, line 2: the JSON is broken"),
        ("a.json", '{"a":\n"\\ud83d"}', None, "line 2: a .u escape is only half"),
        ("a.json", "[" * 100_000, None, "nested over 100"),
        ("a.json", '{"a":' * 101 + "1" + "}" * 101, None, "nested over 100"),
        ("a.json", '["a"]', None, "does not consist of keys"),
        ("a.yml", "a: " + "[" * 200, None, "nested over 100"),
        ("a.yml", "a: b\nc: 'd", None, "line 2: the YAML is broken"),
        ("a.yml", "a: b\n---\nc: d", None, "line 2: it holds several"),
        ("a.yml", "de:\n  a: b", None, "its messages are in de"),
        ("a.yml", "en:\n  a: b", "en:\n  a: c", "target.yml, line 1: its first key must be de"),
        ("a.arb", '{"a": "b"}', '{"@@locale": "fr"}', "target.arb: its @@locale is fr"),
        ("a.xml", "<resources>\n<string>&</string></resources>", None, "line 2: the XML is broken"),
        ("a.xml", '<!DOCTYPE r [<!ENTITY a "b">]><resources/>', None, "declares XML entities"),
        ("a.xml", "<?xml a </b>\n<resources><string>a</string></resources>", None, "line 1: the XML is broken"),
        ("a.yml", "a: [b, 1]\n", "a:\n- c\n", "in brackets in only one"),
        ("a.yml", "save: b\n", "[c]\n", "target.yml.*does not consist of keys"),
        ("a.json", '{"save": "b"}', '["c"]', "target.json.*does not consist of keys"),
        ("a.xml", "<project/>", None, "starts with <project>"),
        ("a.strings", '"a" = "b";\n"c" = "d"\n"e" = "f";', None, "line 2: this is not of the form"),
        ("a.properties", "a=b\nc=C:\\users", None, "line 2: .u is not followed"),
        ("a.xcstrings", '{"strings": {\n"a": 1}}', None, "line 2: this entry is not as Xcode writes it"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_error_names_the_file_the_place_and_the_cause(app, name, source, target, message):
    with pytest.raises(FormatError, match=message):
        app(name, source, target)


def test_choices_that_are_numbered_like_a_plural_keep_all_their_texts(app):
    choices = {"one": "Price", "two": "Size", "other": "Something else"}
    source = {"why": choices, **{f"why_{key}": text for key, text in choices.items()}}
    assert json.loads(app("en.json", json.dumps(source), into="pl").deliver(str)) == source
    plural = {"n": {"one": "A day", "two": "{} days", "other": "{} days"}}
    assert list(json.loads(app("en.json", json.dumps(plural), into="ja").deliver())["n"]) == ["other"]


@pytest.mark.parametrize(
    ("name", "source", "target", "expected"),
    [
        ("a.properties", "# Both\na=b\n", "# Both\n# Own\n", "# Own\n# Both\na=B\n"),
        ("a.strings", '"a" = "b";', "/* Own\n */ // too", '/* Own\n */\n// too\n"a" = "B";'),
        ("a.yml", "---\nen:\n  a: b\n", "---\n# Own\n", "# Own\n---\nde:\n  a: B\n"),
        (
            "a.xml",
            '<?xml version="1.0"?>\n<resources><string name="a">b</string></resources>',
            "<!-- Own --><resources/>",
            '<?xml version="1.0"?>\n<!-- Own -->\n<resources><string name="a">B</string></resources>',
        ),
    ],
)
def test_a_target_file_with_no_entries_keeps_its_comments(app, name, source, target, expected):
    assert app(name, source, target).deliver() == expected


def test_an_encoding_that_is_named_for_older_files_does_not_garble_one_in_utf8(app):
    assert app("a.properties", "a=Café".encode("latin-1"), encoding="latin-1").sources == ["Café"]
    with pytest.raises(FormatError, match=r"en\.json: it is UTF-8 text, which latin-1 would garble"):
        app("en.json", '{"a": "Café"}', encoding="latin-1")


def test_a_sentence_that_is_only_a_key_is_listed_as_left_out(app):
    assert [row for row, _ in app("en.json", '{"unused": "",\n"Save it now": ""}').left_out] == [2]
