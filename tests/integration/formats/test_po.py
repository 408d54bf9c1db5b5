import shutil
import subprocess
from dataclasses import replace

import polib
import pytest

from riffle.integration.formats import FormatError, ReadOptions, Rendering, Unit, deliver, read_units, write_units

TEMPLATE = r"""# Someone's program.
#, fuzzy
msgid ""
msgstr ""
"Language: \n"
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

#. A verb
#: main.c:7
msgctxt "menu"
msgid "Open"
msgstr ""

msgid "Done\n"
msgstr ""

#, c-format
msgid "%d file"
msgid_plural "%d files"
msgstr[0] ""
msgstr[1] ""

#~ msgid "Gone"
#~ msgstr "Weg"
"""
RULES = {
    "de": "nplurals=2; plural=(n != 1);",
    "en": "nplurals=2; plural=(n != 1);",
    "fr": "nplurals=2; plural=(n > 1);",
    "ja": "nplurals=1; plural=0;",
    "ru": "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);",
}
FILES = {"%d file": "%d Datei", "%d files": "%d Dateien"}


def catalogue(body, language="de", charset="UTF-8"):
    """The header takes three lines."""
    fields = (
        "Project-Id-Version: x\\nPO-Revision-Date: 2026-01-01 00:00+0000\\nLast-Translator: A\\nLanguage-Team: B\\n"
    )
    fields += f"MIME-Version: 1.0\\nContent-Transfer-Encoding: 8bit\\nPlural-Forms: {RULES[language]}\\n"
    return f'msgid ""\nmsgstr "{fields}Language: {language}\\nContent-Type: text/plain; charset={charset}\\n"\n\n{body}'


def plural(*forms, flag="c", one="One box", many="%d boxes"):
    texts = "".join(f'msgstr[{form}] "{text}"\n' for form, text in enumerate(forms))
    return f'#, {flag}-format\nmsgid "{one}"\nmsgid_plural "{many}"\n{texts}'


def assert_msgfmt_accepts(path):
    if not shutil.which("msgfmt"):
        pytest.skip("gettext is not installed")
    result = subprocess.run(["msgfmt", "-c", "-o", path.with_suffix(".mo"), path], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def person(text, problem=None):
    return Rendering(text, True, problem)


def model(text):
    return Rendering(text, False)


def given(path, *texts, language="de"):
    """Delivers these texts, in which None keeps the file's own, and returns the new file."""
    options, out = ReadOptions(source_lang="en", target_lang=language), path.with_name(f"new-{path.stem}.po")
    units = zip(read_units(path, options), texts, strict=True)
    own = [text or Rendering(unit.target or unit.unfinished, not unit.machine, kept=True) for unit, text in units]
    deliver(path, options, out, own)
    return out


def states(units):
    return [(unit.target, unit.unfinished, unit.machine) for unit in units]


def test_contexts_notes_and_plurals_are_read(save, read):
    assert read(save("a.pot", TEMPLATE)) == [
        Unit("Open", None, "main.c:7", "menu", "A verb", row=9),
        Unit("Done\n", row=15),
        Unit("%d file", row=18, form="form for the number 1", also_source="%d files"),
        Unit("%d files", row=18, plural=True, form="form for the numbers 0, 2, 3, 4, 5, 6, …"),
    ]


def test_fuzzy_is_untranslated_and_the_declared_charset_is_used(save, pairs):
    body = '#,fuzzy\nmsgid "Save"\nmsgstr "Sparen"\nmsgid "Open"\nmsgstr "Öffnen"\n# The end\n'
    path = save("a.po", catalogue(body, charset="ISO-8859-1").encode("latin-1"))
    assert pairs(path) == [("Save", None), ("Open", "Öffnen")]
    assert pairs(path, source_lang="de", target_lang="en") == [("Öffnen", "Open")]
    with pytest.raises(FormatError, match="no text in fr, only in de"):
        pairs(path, target_lang="fr", need_targets=True)


def test_a_long_file_keeps_every_entry_comment_and_line_number(save, read):
    body = "".join(f'# Note {n}\n#. More\nmsgid "Line\u2028{n}"\nmsgstr ""\n"Zeile"\n' for n in range(400))
    assert [(unit.source, unit.target, unit.note, unit.row) for unit in read(save("a.po", catalogue(body)))] == [
        (f"Line\u2028{n}", "Zeile", f"More\nNote {n}", 4 + 5 * n) for n in range(400)
    ]


@pytest.mark.parametrize(
    ("body", "line"),
    [('msgid "a"\nmsgstr "cut', 5), ('msgid "a"\nmsgid "b"\nmsgstr ""', 5), ('msgid "a"', 4), ('msgstr "a"', 4)],
)
def test_a_broken_entry_names_its_line(save, read, body, line):
    with pytest.raises(FormatError, match=f"line {line}:"):
        read(save("a.po", catalogue(body)))


def test_a_delivered_template_marks_the_models_work_and_imports_again(save, delivered, read):
    path = save("a.po", TEMPLATE)
    out, report = delivered(path, FILES | {"Done\n": "Fertig"})
    entries = polib.pofile(str(out))
    assert [(entry.msgstr, entry.fuzzy, entry.tcomment) for entry in entries[:2]] == [
        ("OPEN", True, "Machine translation"),
        ("Fertig\n", False, ""),
    ]
    assert (entries[2].msgstr_plural, entries[2].fuzzy) == ({0: "%d Datei", 1: "%d Dateien"}, False)
    assert (entries.header, entries[3].obsolete, report.human, report.machine) == ("Someone's program.", True, 2, 1)
    about = [[(unit.source, unit.unit_id, unit.context, unit.note) for unit in read(each)] for each in (path, out)]
    assert about[0] == about[1]
    assert_msgfmt_accepts(out)


@pytest.mark.parametrize(
    ("kind", "source", "translation", "flagged"),
    [
        ("c", "%s has %d", "%2$d hat %1$s", False),
        ("c", "%s has %d", "%d hat %s", True),
        ("c", "%s is sure", "%s ist zu 100 % sicher", True),
        ("c", "%s is sure", "%s: 100%", True),
        ("python", "%(a)s and %(b)d", "%(b)d und %(a)s", False),
        ("python-brace", "{a} and {b}", "{b} und {a}", False),
        ("python-brace", "{a} and {b}", "{a} und {c}", True),
        ("qt", "%1 and %2", "%2 und %1", False),
        ("sh", "In $HOME", "In $HEIM", True),
    ],
)
def test_a_translation_that_would_break_its_format_is_flagged(save, delivered, kind, source, translation, flagged):
    path = save("a.po", catalogue(f'#, {kind}-format\nmsgid "{source}"\nmsgstr ""\n'))
    out, report = delivered(path, {source: translation})
    assert polib.pofile(str(out))[0].fuzzy == bool(report.problems) == flagged
    assert_msgfmt_accepts(out)


def test_an_export_with_repeats_is_a_valid_catalogue_and_reads_back_the_same(tmp_path, read):
    units = [Unit("Bank", "Bank", "a.c:1"), Unit("Bank", "Ufer", "a.c:1"), Unit("Bank", "Sitz", None, " (2)")]
    units += [Unit("Bank", None, "x", "park", "Two\n\n  lines", unfinished="B", machine=True) for _ in range(2)]
    write_units(path := tmp_path / "a.po", units, "en", "de")
    assert [replace(unit, row=0) for unit in read(path)] == units
    assert_msgfmt_accepts(path)


def test_the_header_decides_the_languages_unless_a_flag_names_its_tag(save, pairs):
    catalogue = 'msgid ""\nmsgstr "{}\\n"\n\nmsgid "One"\nmsgstr "Eins"\n'.format
    with pytest.raises(FormatError, match="no text in fr, only in en"):
        pairs(save("a.po", catalogue("X-Source-Language: en")), source_lang="fr")
    assert pairs(save("a.po", catalogue("Language: en")), target_column="en") == [("One", "Eins")]


def test_every_escape_of_c_keeps_its_meaning_in_a_delivery(save, pairs, read, delivered):
    path = save("a.po", 'msgid "\\033[1mcaf\\303\\251\\a \\x41\\042 C:\\\\033"\nmsgstr ""\n')
    source = '\x1b[1mcafé\a A" C:\\033'
    assert pairs(path) == [(source, None)]
    [unit] = read(delivered(path, {source: f"Fett {source}"})[0])
    assert (unit.source, unit.unfinished) == (source, f"Fett {source}")
    with pytest.raises(FormatError, match="escaped bytes"):
        pairs(save("b.po", 'msgid "caf\\351"\nmsgstr ""\n'))


def test_a_fuzzy_entry_gives_its_text_and_its_reviewers_comments(save, read):
    body = '# Check: do not ship\n#, fuzzy\nmsgid "Go"\nmsgstr "Los"\n\n'
    body += '# Machine translation\n# Check: a number changed (Riffle)\n#, fuzzy\nmsgid "Stop"\nmsgstr "Halt"\n\n'
    body += '# Machine translation\nmsgid "Usage:\\n"\n"  -d   deep\\n"\nmsgstr "Aufruf\\n"\n'
    units = read(save("a.po", catalogue(body)))
    assert states(units) == [(None, "Los", False), (None, "Halt", True), ("Aufruf\n", None, False)]
    assert [unit.note for unit in units] == ["Check: do not ship", None, None]
    assert units[2].source == "Usage:\n  -d   deep\n"


def test_each_russian_form_is_a_unit_that_says_its_numbers(save, read):
    units = read(save("a.po", catalogue(plural("%d коробка", "", "%d коробок"), "ru")), target_lang="ru")
    assert [(unit.source, unit.also_source, unit.target, unit.plural, unit.form) for unit in units] == [
        ("One box", "%d boxes", "%d коробка", False, "form for the numbers 1, 21, 31, 41, 51, 61, …"),
        ("%d boxes", None, None, True, "form for the numbers 2, 3, 4, 22, 23, 24, …"),
        ("%d boxes", None, "%d коробок", True, "form for the numbers 0, 5, 6, 7, 8, 9, …"),
    ]
    assert "%d boxes" in units[0].note
    from_template = read(save("a.pot", plural("", "")), target_lang="ru")
    assert [unit.form for unit in from_template] == [unit.form for unit in units]


def test_equal_french_sources_stay_two_texts_and_japanese_has_one(save, read):
    body = plural("%d mouton", "%d moutons", one="%d sheep", many="%d sheep")
    one, many = read(save("a.po", catalogue(body, "fr")), target_lang="fr")
    assert (one.target, many.target, one.form) == ("%d mouton", "%d moutons", "form for the numbers 0, 1")
    [unit] = read(save("a.po", catalogue(plural("%d 箱"), "ja")), target_lang="ja")
    assert (unit.source, unit.target, unit.plural) == ("%d boxes", "%d 箱", False)


@pytest.mark.parametrize(("language", "forms"), [("ja", 1), ("fr", 2), ("es", 2), ("ru", 3), ("ar", 6), ("ilo", 2)])
@pytest.mark.parametrize("rule", ["nplurals=INTEGER; plural=EXPRESSION;", RULES["en"]])
def test_a_template_gets_the_languages_own_plural_forms(save, delivered, language, forms, rule):
    template = TEMPLATE.replace("nplurals=INTEGER; plural=EXPRESSION;", rule)
    out, report = delivered(save("a.pot", template), FILES, target_lang=language)
    entries = polib.pofile(str(out))
    assert (len(entries[2].msgstr_plural), entries.metadata["Language"], report.problems) == (forms, language, [])
    assert_msgfmt_accepts(out)


@pytest.mark.parametrize(
    ("language", "flag", "many", "first", "finished"),
    [
        ("ru", "c", "%d boxes", "%d box", True),
        ("ru", "c", "%d boxes", "A box", False),
        ("de", "c", "%d boxes", "A box", True),
        ("fr", "c", "%d boxes", "A box", True),
        ("de", "c", "%d boxes in %s", "A box in %s", False),
        ("de", "python", "%d boxes", "A box", False),
        ("de", "python", "%(n)d boxes in %(p)s", "A box in %(p)s", True),
        ("de", "python-brace", "{n} boxes", "A box", True),
    ],
)
def test_only_a_form_for_few_numbers_may_leave_the_number_out(save, read, language, flag, many, first, finished):
    rest = [many] * (2 if language == "ru" else 1)
    path = save("a.po", catalogue(plural("", *rest, flag=flag, many=many), language))
    out = given(path, person(first), *[None] * len(rest), language=language)
    assert [unit.target for unit in read(out, target_lang=language)] == [first if finished else None, *rest]
    assert_msgfmt_accepts(out)


def test_forms_of_mixed_states_share_a_fuzzy_flag_and_read_back_apart(save, read):
    path = save("a.po", catalogue(plural("%d a", "", ""), "ru"))
    out = given(path, None, model("%d b"), person("%d c", "too long"), language="ru")
    assert polib.pofile(str(out))[0].fuzzy
    assert states(read(out, target_lang="ru")) == [("%d a", None, False), (None, "%d b", True), (None, "%d c", False)]
    further = given(out, None, person("%d B"), None, language="ru")
    assert [unit.target for unit in read(further, target_lang="ru")] == ["%d a", "%d B", None]
    assert "# Check: msgstr[2]: too long" in further.read_text() and "Machine" not in further.read_text()
    done = given(further, None, None, person("%d C"), language="ru")
    assert done.read_text() == catalogue(plural("%d a", "%d B", "%d C"), "ru")


@pytest.mark.parametrize(("old", "new"), [("One box", "One fox"), ("%d a", "%d x"), ("#, fuzzy", "# No!\n#, fuzzy")])
def test_a_finished_form_of_a_fuzzy_entry_is_unfinished_once_the_entry_is_edited(save, read, old, new):
    out = given(save("a.po", catalogue(plural("%d a", ""))), None, model("%d b"))
    assert [unit.target for unit in read(save("b.po", out.read_text().replace(old, new)))] == [None, None]


@pytest.mark.parametrize(("mark", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_delivery_changes_only_the_msgstr_the_flag_and_its_own_comments(save, mark, end):
    def file(body):
        return (mark + catalogue(body).replace("\n", end)).encode()

    kept = '#,fuzzy\nmsgid   "Kept"\nmsgstr "Be"\n  "halten"\n\n\n#~ msgid "Gone"\n#~ msgstr "Weg"\n'
    before = f"""{kept}
# Ask Ann
# Machine translation
#: a.c:1
#, fuzzy, c-format
#| msgid "Old"
msgid ""
"New"
msgstr "NEW"

#. Two lines
msgid "\\nA\\n  B\\n"
msgstr \"\""""
    after = f"""{kept}
# Ask Ann
#: a.c:1
#, c-format
#| msgid "Old"
msgid ""
"New"
msgstr "Neu"

# Machine translation
#. Two lines
#, fuzzy
msgid "\\nA\\n  B\\n"
msgstr ""
"\\n"
"a\\n"
"  b\\n\""""
    texts = (None, person("Neu\n"), model("a\n  b"))
    out = given(save("a.po", file(before)), *texts)
    assert out.read_bytes() == file(after) == given(out, *texts).read_bytes()
    # Gettext itself takes no byte-order mark.
    assert_msgfmt_accepts(save("b.po", out.read_text("utf-8-sig")))


def test_a_long_translation_is_wrapped_unless_its_entry_is_not(save, pairs):
    long = "Ein langer Satz. " * 9 + "Ende"
    path = save("a.po", catalogue(f'msgid "Short"\nmsgstr ""\n\nmsgid "{long}"\nmsgstr ""\n'))
    out = given(path, person(long), person(long))
    assert [len(line) > 79 for line in out.read_text().splitlines()[3:]] == [False] * 6 + [True] * 2
    assert pairs(out) == [("Short", long), (long, long)]


def test_the_charset_stays_while_it_can_hold_the_translations(save, delivered):
    text = catalogue('msgid "Open"\nmsgstr "Öffnen"\n\nmsgid "Door"\nmsgstr "{}"\n', charset="ISO-8859-1")
    path = save("a.po", text.format("").encode("latin-1"))
    out, report = delivered(path, {"Door": "Tür"})
    assert (out.read_bytes(), report.problems) == (text.format("Tür").encode("latin-1"), [])
    out, report = delivered(path, {"Door": "„Tür“"})
    assert [entry.msgstr for entry in polib.pofile(out.read_text("utf-8"))] == ["Öffnen", "„Tür“"]
    assert "written in UTF-8" in report.problems[0][1]
    assert_msgfmt_accepts(out)


def test_a_file_in_another_language_keeps_none_of_it(save, delivered):
    body = 'msgid "Open"\nmsgstr "Открыть"\n\n' + plural("%d а", "%d б", "%d в") + '\n#~ msgid "No"\n#~ msgstr "Нет"\n'
    out, _ = delivered(save("a.po", catalogue(body, "ru")), {})
    fields = polib.pofile(str(out)).metadata
    assert (fields["Language"], fields["Plural-Forms"], fields["Last-Translator"]) == ("de", RULES["de"], "Riffle")
    assert out.read_text().isascii()
    assert_msgfmt_accepts(out)


def test_a_header_gets_a_plural_rule_only_when_a_new_plural_needs_one(save):
    header = 'msgid ""\nmsgstr ""\n"Language: de\\n"\n"X-Long: wrapped "\n"field\\n"\n'
    out = given(save("a.po", header + '\nmsgid "A"\nmsgstr ""\n'), person("B"))
    assert out.read_text() == header + '\nmsgid "A"\nmsgstr "B"\n'
    out = given(save("a.po", header + "\n" + plural("", "")), person("%d a"), person("%d b"))
    assert out.read_text() == header + f'"Plural-Forms: {RULES["de"]}\\n"\n\n' + plural("%d a", "%d b")


def test_a_key_based_file_gives_its_english_and_is_delivered_under_its_keys(save, read):
    body = 'msgid "menu.title"\nmsgstr "Your plots"\n\nmsgid "save"\nmsgstr "Save"\n\nmsgid "menu.none"\nmsgstr ""\n\n'
    body += plural("A box", "%d boxes", one="box.one", many="box.%d")
    path, left_out = save("a.po", catalogue(body, "en")), []
    expected = [("menu.title", "Your plots"), ("save", "Save"), ("box.one", "%d boxes")]
    units = read(path, lambda row, _: left_out.append(row), target_lang="ja")
    assert ([(unit.unit_id, unit.source) for unit in units], left_out) == (expected, [10])
    assert states(units) == [(None, None, False)] * 3
    out = given(path, person("区画"), model("保存"), person("%d 箱"), language="ja")
    assert polib.pofile(str(out)).find("menu.title").msgstr == "区画"
    again = read(out, target_lang="ja")
    assert [(unit.unit_id, unit.source, unit.note) for unit in again] == [(*each, None) for each in expected]
    assert [unit.target for unit in again] == ["区画", None, "%d 箱"]
    assert_msgfmt_accepts(out)


def test_keys_with_no_source_text_are_left_out_and_never_learned(save, read):
    body, reasons = "".join(f'msgid "menu.{name}"\nmsgstr "Menü"\n' for name in "abc"), []
    assert read(save("a.po", catalogue(body)), lambda _, reason: reasons.append(reason)) == []
    assert len(reasons) == 3 and "is a key" in reasons[0]


def test_a_control_character_is_flagged(save, read):
    [unit] = read(save("a.po", catalogue('msgid "Ring\\a"\nmsgstr ""\n')))
    assert "U+0007" in unit.problem
