import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from riffle.training.codes.comparing import placeholder_problem

FILES = "{n, plural, one {# file} other {# files}}"
PIECES = [*"%{}<>/[]()`#$ ,.s1ä", "%s", "%d", "%2$s", "{a}", "<b>", "</b>", "{n, plural,", "other {", "word", "%%"]
tangles = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("%s has %d", "%2$d hat %1$s"),
        ("%(a)s to %(b)d", "%(b)d nach %(a)s"),
        ("{0} of {name}", "{name}: {0}"),
        ("Hi { $user }", "Hallo {$user}"),
        ("A 50% discount", "Ein 50%iger Rabatt"),
        ("Up 5% since", "%5 artış"),
        ("%d%% done", "%d Prozent fertig"),
        ("<empty> [sic]", "<leer> [so]"),
        ("a < b and c > d", "a ist kleiner als b"),
        ("Q&amp;A", "Fragen und Antworten"),
        ("Pin [Off as '%s' is set]", "Anheften [aus da %s gesetzt ist]"),
        ('<a href="x" title="Home">Go</a>', "<a href='x' title='Start'>Los</a>"),
        ("<g1>Red</g1> <g2>car</g2><x3/>", "<g2>Voiture</g2> <g1>rouge</g1><x3/>"),
        (FILES, "{n, plural, one {# plik} few {# pliki} many {# plików} other {# pliku}}"),
        (FILES, "{n,plural,other{{n}個}}"),
        ("{g, select, male {He} other {They}}", "{g, select, male {Er} other {Sie}}"),
        ("A 20% mark", "Die 20%-Marke, 20 %-Marke"),
        ("50% water", "50 % d'eau"),
        ("%m/%d/%Y, %I:%M %p", "%d.%m.%Y, %H:%M"),
        ("%s: %m in %d", "%m bei %s in %d"),
        ("%s in %d: %m", "%2$d: %3$m bei %1$s"),
        ("Bad %-encoding", "Falsche %-Kodierung"),
        ("It&#39;s", "Es ist"),
        ("Run `make %s` now", "Jetzt „make %s“ starten"),
        ("Use `%s' or `%s'", "Nimm »%s« oder »%s«"),
        ("See https://example.org/en.", "Siehe https://example.org/%C3%BCber%2funs."),
        ("Mail help@example.org", "Schreib an hilfe@example.org"),
        ("See [the guide](en.md)", "Siehe [die Anleitung](de.md)"),
        ("See :ref:`the guide <guide>`", "Siehe :ref:`die Anleitung <guide>`"),
        ("A :term:`module`", "Ein :term:`Modul <module>`"),
        ("Click :guilabel:`Save`", "Klicke auf :guilabel:`Sichern`"),
        ("Use on or off", "`on'、`off' を使う"),
        ("Report bugs to %s", "Fehler an %s, Tippfehler an de@example.org"),
        ("**Never** do it", "Tu es nie"),
    ],
)
def test_intact_placeholders_pass(source, translation):
    assert placeholder_problem(source, translation) is None


@pytest.mark.parametrize(
    ("source", "translation", "named"),
    [
        ("%s and %s", "%s und", "lacks %s"),
        ("Open", "%s öffnen", "adds %s"),
        ("%.2f left", "%f übrig", "lacks %.2f and adds %f"),
        ("%s has %d", "%d hat %s", "order %s, %d"),
        ("%1$@ on %2$@", "%1$@ auf %1$@", "lacks %2$@"),
        ("Copy %1 to %2", "%1 kopieren", "lacks %2"),
        ("%d%% done", "%d% fertig", "%%"),
        ("Hi {name}", "Hallo {Name}", "lacks {name} and adds {Name}"),
        ("Hi {name}", "Hallo { name }", "lacks {name}"),
        ("Hi {{user.name}}", "Hallo {user.name}", "lacks {{user.name}}"),
        ("Hi ${user}", "Hallo {user}", "lacks ${user}"),
        ("{:>8.2f} kg", "kg", "lacks {:>8.2f}"),
        ("About &brandName;", "Über", "lacks &brandName;"),
        ("<hi>Stop</hi>", "<hi>Halt", "lacks </hi>"),
        ('Go<x id="1"/>', 'Los<x id="2"/>', 'lacks <x id="1"/>'),
        ("<b><i>Go</i></b>", "<b><i>Los</b></i>", "wrong order"),
        ("[b]Go[/b]", "Los", "lacks [b], [/b]"),
        (FILES, "{n, plural, one {# Datei} other {# Dateien}", "not closed"),
        (FILES, "{n, plural, eins {# Datei} andere {# Dateien}}", "“other”"),
        (FILES, "{n, plural, one {Datei} other {Dateien}}", "lacks {n}"),
        ("{g, select, male {He} other {They}}", "{g, select, Mann {Er} other {Sie}}", "“male”"),
        ("%<PRIu64> bytes", "Bytes", "lacks %<PRIu64>"),
        ("%,d of %1$tY", "von", "lacks %,d, %1$tY"),
        ("At %H:%M", "Um", "lacks %H, %M"),
        ("Call ``f()``", "Rufe f() auf", "lacks ``f()``"),
        ("Run `make`", "Starte `machen`", "lacks `make` and adds `machen`"),
        ("Run `%s`", "Starte", "lacks `%s`"),
        ("See :func:`open`", "Siehe :func:open", "lacks :func:`open`"),
        ("See :ref:`this <a>`", "Siehe :ref:`das <b>`", "lacks :ref:`… <a>`"),
        ("See [this](a.md)", "Siehe [das] (a.md)", "lacks […](a.md)"),
        ("See https://example.org", "Siehe dort", "lacks a web address"),
        ("See https://example.org/%s", "Siehe https://example.org/", "lacks %s"),
        ("Mail a@example.org", "Schreib uns", "lacks an e-mail address"),
    ],
)
def test_a_broken_placeholder_is_named(source, translation, named):
    assert named in placeholder_problem(source, translation)


def test_a_plural_form_may_have_the_placeholders_of_its_entrys_other_text():
    assert placeholder_problem("One file", "%d файл", also_source="%d files") is None
    assert placeholder_problem("One file", "Один файл", also_source="%d files") is None
    assert "adds %s" in placeholder_problem("One file", "%s файл", also_source="%d files")


def test_a_projects_own_patterns_are_checked():
    assert placeholder_problem("Hi $A$", "Hallo $B$") is None
    assert "lacks $A$ and adds $B$" in placeholder_problem("Hi $A$", "Hallo $B$", [r"\$\w\$"])


@settings(max_examples=300, derandomize=True, deadline=None)
@given(tangles)
def test_any_text_matches_itself(source):
    assert placeholder_problem(source, source) is None


def test_the_references_of_i18next_and_of_string_catalogs_are_codes():
    assert "lacks $t(title)" in placeholder_problem("See $t(title)", "Siehe $t(Titel)")
    assert "lacks %arg" in placeholder_problem("%arg seeds", "%a Samen")
