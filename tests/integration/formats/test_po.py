import shutil
import subprocess

import polib
import pytest

from riffle.integration.formats import FormatError, Unit, write_units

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
FILES = {"%d file": "%d Datei", "%d files": "%d Dateien"}


def catalogue(body, language="de", charset="UTF-8"):
    return f'msgid ""\nmsgstr "Language: {language}\\nContent-Type: text/plain; charset={charset}\\n"\n\n{body}'


def assert_msgfmt_accepts(path):
    if not shutil.which("msgfmt"):
        pytest.skip("gettext is not installed")
    result = subprocess.run(["msgfmt", "-c", "-o", path.with_suffix(".mo"), path], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_contexts_notes_and_plurals_are_read(save, read):
    assert read(save("a.pot", TEMPLATE)) == [
        Unit("Open", None, "main.c:7", "menu", "A verb", row=9),
        Unit("Done\n", row=15),
        Unit("%d file", row=18),
        Unit("%d files", row=18, plural=True),
    ]


def test_fuzzy_is_untranslated_and_the_declared_charset_is_used(save, pairs):
    body = '#,fuzzy\nmsgid "Save"\nmsgstr "Sparen"\nmsgid "Open"\nmsgstr "Öffnen"\n# The end\n'
    path = save("a.po", catalogue(body, charset="ISO-8859-1").encode("latin-1"))
    assert pairs(path) == [("Save", None), ("Open", "Öffnen")]
    assert pairs(path, source_lang="de", target_lang="en") == [("Öffnen", "Open")]
    with pytest.raises(FormatError, match="no text in fr, only in de"):
        pairs(path, target_lang="fr", need_targets=True)


def test_the_singular_is_the_form_for_one(save, pairs):
    body = 'msgid "day"\nmsgid_plural "days"\n' + "".join(f'msgstr[{form}] "form {form}"\n' for form in range(6))
    assert pairs(save("a.po", catalogue(body, "ar")), target_lang="ar") == [("day", "form 1"), ("days", "form 4")]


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


@pytest.mark.parametrize(("language", "forms", "flagged"), [("ja", 1, 0), ("ru", 3, 1), ("ar", 6, 1), ("ilo", 2, 0)])
def test_each_language_gets_its_own_plural_forms(save, delivered, language, forms, flagged):
    out, report = delivered(save("a.po", TEMPLATE), FILES, target_lang=language)
    assert (len(polib.pofile(str(out))[2].msgstr_plural), len(report.problems)) == (forms, flagged)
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


def test_an_export_with_repeats_is_a_valid_catalogue(tmp_path, pairs):
    write_units(path := tmp_path / "a.po", [Unit("Bank", "Bank"), Unit("Bank", "Ufer\n")], "en", "de")
    assert pairs(path) == [("Bank", "Bank"), ("Bank", "Ufer")]
    assert_msgfmt_accepts(path)


def test_the_header_decides_the_languages_unless_a_flag_names_its_tag(save, pairs):
    catalogue = 'msgid ""\nmsgstr "{}\\n"\n\nmsgid "One"\nmsgstr "Eins"\n'.format
    with pytest.raises(FormatError, match="no text in fr, only in en"):
        pairs(save("a.po", catalogue("X-Source-Language: en")), source_lang="fr")
    assert pairs(save("a.po", catalogue("Language: en")), target_column="en") == [("One", "Eins")]


def test_every_escape_of_c_keeps_its_meaning_in_a_delivery(save, pairs, delivered):
    path = save("a.po", 'msgid "\\033[1mcaf\\303\\251\\a \\x41\\042 C:\\\\033"\nmsgstr ""\n')
    source = '\x1b[1mcafé\a A" C:\\033'
    assert pairs(path) == [(source, None)]
    assert polib.pofile(str(delivered(path, {source: "Fett"})[0]))[0].msgid == source
    with pytest.raises(FormatError, match="escaped bytes"):
        pairs(save("b.po", 'msgid "caf\\351"\nmsgstr ""\n'))
