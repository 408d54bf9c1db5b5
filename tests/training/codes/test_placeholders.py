import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from riffle.training.codes.comparing import placeholder_problem
from riffle.training.codes.repair import repair_placeholders

FILES = "{n, plural, one {# file} other {# files}}"
PIECES = [*"%{}<>/[]#$ ,.s1ä", "%s", "%d", "%2$s", "{a}", "<b>", "</b>", "{n, plural,", "other {", "word", "%%"]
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
    ],
)
def test_intact_placeholders_pass(source, translation):
    assert placeholder_problem(source, translation) is None
    assert repair_placeholders(source, translation) == translation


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
    ],
)
def test_a_broken_placeholder_is_named(source, translation, named):
    assert named in placeholder_problem(source, translation)


@pytest.mark.parametrize(
    ("source", "output", "repaired"),
    [
        ("Open %s now", "Jetzt % S öffnen", "Jetzt %s öffnen"),
        ("Open %1$s", "打开％1 $ s", "打开%1$s"),
        ("%s is 100% safe", "% s ist 100% sicher", "%s ist 100% sicher"),
        ("<b>Stop</b>", "< b >Halt< / B >", "<b>Halt</b>"),
        ("From {start} to {end}", "Von {Anfang} bis { end }", "Von {start} bis {end}"),
        ("Open %s now", "Jetzt %s %s öffnen", "Jetzt %s öffnen"),
        ("%d files", "Dateien", "%d Dateien"),
        ("Error: %s", "Fehler:", "Fehler: %s"),
        ("Saved as %s.", "Gespeichert als.", "Gespeichert als %s."),
        ("<g1>Stop now.</g1>", "Sofort anhalten.", "<g1>Sofort anhalten.</g1>"),
    ],
)
def test_mangled_placeholders_are_repaired(source, output, repaired):
    assert repair_placeholders(source, output) == repaired
    assert placeholder_problem(source, repaired) is None


@pytest.mark.parametrize(
    ("source", "output"), [("Move %s up", "Nach oben"), ("%s or %s", "%s oder"), ("%s", ""), ("%s: %d", "%d: %s")]
)
def test_repair_does_not_guess(source, output):
    assert repair_placeholders(source, output) == output
    assert placeholder_problem(source, output)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(tangles, tangles)
def test_any_text_matches_itself_and_repair_keeps_the_words(source, output):
    assert placeholder_problem(source, source) is None
    assert "Kept" in repair_placeholders(source, f"Kept; {output}")
