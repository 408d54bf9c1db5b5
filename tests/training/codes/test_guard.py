"""What the model is shown, and what becomes of what it writes."""

import pytest

from riffle.training.codes.guard import translate_guarded
from riffle.training.codes.learning import masked_pairs
from riffle.training.codes.output import Output
from riffle.training.decoding.certainty import Written

WRAPPED = "This sentence is so long that somebody has wrapped it\n  at the end of the line."


class Scripted:
    """Fails on any text that it has no answer for."""

    def __init__(self, answers, searched=None):
        self.answers, self.searched = answers, searched or {}

    def translate(self, texts, hints):
        return enumerate([Written(self.answers[text]) for text in texts])

    def search(self, passages):
        return (
            (at, Written(self.searched[one.masked])) for at, one in enumerate(passages) if one.masked in self.searched
        )


def guarded(source, answers, searched=None, form="stand-ins", patterns=()):
    [(_, output)] = translate_guarded(Scripted(answers, searched), form, [source], str, patterns)
    return output


@pytest.mark.parametrize(
    ("source", "answers", "expected"),
    [
        ("Open %s now", {"Open X1 now": "Jetzt X1 öffnen"}, "Jetzt %s öffnen"),
        ("{a} of {b}", {"X1 of X2": "X2: davon X1"}, "{b}: davon {a}"),
        ("Open %s now", {"Open X1 now": "Открыть Х 1"}, "Открыть %s"),
        ("%d%% by %Y-%m-%d", {"X1 by X2": "X1 bis X2"}, "%d%% bis %Y-%m-%d"),
        ("%d files", {"X1 files": "X1-Dateien"}, "%d Dateien"),
        ("%dpx at 0x%x", {"X1 at X2": "X1 bei X2"}, "%dpx bei 0x%x"),
        ("%sMissing file", {"X1 Missing file": "X1 Datei fehlt"}, "%sDatei fehlt"),
        ("%d files", {"X1 files": "共X1个文件"}, "共%d个文件"),
        ("Run X11 on %s", {"Run X1 on X2": "X1 auf X2 starten"}, "X11 auf %s starten"),
        ("Hit <b>Save</b>.", {"Hit X1 Save X2.": "X1 Sichern X2 drücken."}, "<b>Sichern</b> drücken."),
        ("Go <b><i>now</i>, you!</b>", {"Go X1 X2 now X3, you X4!": "X1 X2 Los X3, du X4!"}, "<b><i>Los</i>, du!</b>"),
        ("Go <b>now.</b> Run", {"Go X1 now X2. Run": "Geh X1-Jetzt X2. Lauf"}, "Geh <b>Jetzt.</b> Lauf"),
        ("<g1>A </g1><g2>car</g2>", {"X1 A X2 X3 car X4": "X1 Ein X2 X3 Auto X4"}, "<g1>Ein </g1><g2>Auto</g2>"),
        ("Read <x1/>this<x2/>.", {"Read X1 this X2.": "Lies X1 das X2."}, "Lies <x1/>das<x2/>."),
        ("Hi <b>%s</b>", {"Hi X1": "Hallo X1"}, "Hallo <b>%s</b>"),
        ("<p><i>Go</i></p><p>Stop</p>", {"Go": "Los", "Stop": "Halt"}, "<p><i>Los</i></p><p>Halt</p>"),
        ("See :ref:`this <a>`", {"See X1 this X2": "Siehe X1 das X2"}, "Siehe :ref:`das <a>`"),
        ("Call ``f()`` now", {"Call X1 now": "X1aufrufen"}, "``f()`` aufrufen"),
        ("[Help](a.md) me", {"X1 Help X2 me": "X1 Hilf X2 mir"}, "[Hilf](a.md) mir"),
        ("Use `%s' here", {"Use X1 here": "Nimm X1"}, "Nimm `%s'"),
        ("Name: ", {"Name:": "Nom :"}, "Nom : "),
        ("Hi,\n\n  - yes\r\n", {"Hi,": "Hallo,", "yes": "ja\nja"}, "Hallo,\n\n  - ja ja\r\n"),
        ("Usage:\n  -d, --depth   how deep", {"Usage:": "So:", "how deep": "Tiefe"}, "So:\n  -d, --depth   Tiefe"),
        ("<b>One\nTwo</b> go", {"One": "Eins", "Two X1 go": "Zwei X1 los"}, "<b>Eins\nZwei</b> los"),
        (WRAPPED, {" ".join(WRAPPED.split()): "Ein Satz, der am Ende bricht."}, "Ein Satz, der am Ende\n  bricht."),
        (
            "Got {n, plural, one {a {g, select, other {cat}}} other {# cats}}.",
            {"Got X1.": "J'ai X1.", "a X1": "un X1", "cat": "chat #", "X1 cats": "X1 chats"},
            "J’ai {n, plural, one {un {g, select, other {chat}}} other {# chats}}.",
        ),
    ],
)
def test_the_model_sees_words_and_stand_ins(source, answers, expected):
    assert guarded(source, answers) == Output(expected)


@pytest.mark.parametrize("source", ["", " \n", "<x1/> / <x2/>", "%s: 12.5", "https://example.org", "```\nls a\n```"])
def test_a_source_without_words_is_returned_as_it_is(source):
    assert guarded(source, {}) == Output(source)


@pytest.mark.parametrize(
    ("source", "written", "expected"),
    [
        ("Open", "%s <b>Auf</b> {x} X3 { % `", "Auf"),
        ("Up 5 percent", "Plus 5 %", "Plus 5 %"),
        ("Up 5%", "%5 artış", "5% artış"),
        ("Up by half", "Plus 50 %", "Plus 50 ％"),
        ("A > B & C", "A > B & C", "A > B & C"),
    ],
)
def test_invented_codes_go_and_honest_signs_stay(source, written, expected):
    assert guarded(source, {source: written}) == Output(expected)


@pytest.mark.parametrize(
    ("source", "masked", "written", "expected", "placed"),
    [
        ("Error: %s", "Error: X1", "Fehler:", "Fehler: %s", ("%s",)),
        ("Saved as %s.", "Saved as X1.", "Gesichert als.", "Gesichert als %s.", ("%s",)),
        ("Open '%s' now", "Open 'X1' now", "Jetzt bitte „“ öffnen", "Jetzt bitte „%s“ öffnen", ("%s",)),
        ("Open %s now", "Open X1 now", "Jetzt X1 X1 öffnen", "Jetzt %s öffnen", ("%s",)),
        ("%s has %d", "X1 has X2", "X2 hat X1", "%s hat %d", ("%s", "%d")),
        ("Run <b>Linux</b> now", "Run X1 Linux X2 now", "Linux starten", "<b>Linux</b> starten", ("<b>", "</b>")),
        ("Run <b>Linux</b> now", "Run X1 Linux X2 now", "Nun X1 X2 Linux", "Nun <b>Linux</b>", ("<b>", "</b>")),
        ("A <b>red</b> car", "A X1 red X2 car", "Ein X1-Rotes Auto", "Ein <b>Rotes</b> Auto", ("</b>",)),
        ("Open %s now", "Open X1 now", "", "Open %s now", ("%s",)),
    ],
)
def test_the_last_resort_places_a_code_and_says_so(source, masked, written, expected, placed):
    assert guarded(source, {masked: written}) == Output(expected, placed)


def test_a_search_is_tried_before_the_last_resort_unless_it_only_adds_the_code_at_the_end():
    answers = {"Move X1 up": "Nach oben"}
    assert guarded("Move %s up", answers, {"Move X1 up": "X1 nach oben"}) == Output("%s nach oben")
    for forced in ("Nach oben, X1.", "Nach oben " * 9 + "X1 oben"):
        assert guarded("Move %s up", answers, {"Move X1 up": forced}) == Output("Nach %s oben", ("%s",))


def test_words_that_would_join_a_code_are_set_apart():
    assert guarded("Pay {sum} now", {"Pay X1 now": "Zahle $X1"}) == Output("Zahle {sum}")


def test_a_model_that_learned_raw_codes_is_shown_them_first():
    answers = {"Open %s": "%s öffnen", "Open {a}": "{A} öffnen", "Open X1": "X1 auf"}
    assert guarded("Open %s", answers, form="raw") == Output("%s öffnen")
    assert guarded("Open {a}", answers, form="raw") == Output("{a} auf")


def test_a_projects_own_patterns_are_codes():
    assert guarded("Hi $A$", {"Hi X1": "X1, hallo $B$"}, patterns=[r"\$\w\$"]) == Output("$A$, hallo")


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Open", "Öffnen", []),
        ("{a} of {b}", "{b}: {a} Stück", [("X1 of X2", "X2: X1 Stück")]),
        ("%s or %s", "%s oder %s", [("X1 or X2", "X1 oder X2")]),
        ("Hit <b>Go</b>", "<b>Los</b> drücken", [("Hit X1 Go X2", "X1 Los X2 drücken")]),
        ("Yes\n%d left", "Ja\nnoch %d", [("Yes", "Ja"), ("X1 left", "noch X1")]),
        ("Yes\nNo", "Ja oder nein", []),
        ("%s has %d", "%2$d hat %1$s", []),
        ("Open %s", "Öffne %s mit {x}", []),
    ],
)
def test_a_pair_is_masked_only_if_its_sides_agree(source, target, expected):
    assert masked_pairs(source, target) == expected
