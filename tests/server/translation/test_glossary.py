import pytest

from riffle.server.translation.terms import Glossary, Term
from riffle.training.decoding.hints import TermHint

MASK, FACE_MASK = Term("mask", "Maske"), Term("face mask", "Mundschutz", "medical")
WHO, ART = Term("WHO", "OMS"), Term("art", "Kunst")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Masks, and a mask", [MASK]),
        ("The WHO likes face-masks", [WHO, FACE_MASK]),
        ("Face the mask", [MASK]),
        ("Who starts the article?", []),
        ("Use {mask}", []),
        ("Set max_mask in mask.json or a.mask", []),
        ("@mask --mask $mask /mask mask/* mask() a\\mask", []),
        ("Art/mask", [ART, MASK]),
        ("A _mask_. Art.", [MASK, ART]),
    ],
)
def test_matches_are_whole_words_in_the_order_of_the_source(source, expected):
    assert Glossary([MASK, FACE_MASK, WHO, ART, MASK, Term("", "nichts")]).matches(source) == expected


def test_terms_match_in_a_script_without_spaces():
    term = Term("口罩", "mask")
    assert Glossary([term]).matches("请戴口罩。") == [term]


@pytest.mark.parametrize(
    ("target", "translation", "used"),
    [
        ("Maske", "Tragt Schutzmasken", True),
        ("Buch", "Die Bücher", True),
        ("маска", "Носите маску", True),
        ("masque de protection", "des masques pour la protection", True),
        ("Maske; Mundschutz (m.)", "Ein Mundschutz", True),
        ("口罩", "请戴口罩。", True),
        ("", "Egal", True),
        ("Modus", "Zwei Modi", True),
        ("auswählen", "Es ist ausgewählt", True),
        ("auswählen", "Wählen Sie es aus", True),
        ("auswählen", "Wählen Sie es", False),
        ("Skalar", "Vier Skalierer", False),
        ("Maske", "Tragt einen Schal", False),
        ("masque de protection", "un masque", False),
        ("口罩", "罩住口", False),
        ("Ei", "Kein Wein", False),
    ],
)
def test_a_term_may_be_inflected_but_not_left_out(target, translation, used):
    assert (Glossary([Term("mask", target)]).problem("Wear a mask", translation) is None) == used


def test_any_entry_for_a_term_will_do():
    glossary = Glossary([MASK, Term("Mask", "Larve")])
    assert glossary.problem("A mask", "Eine Larve") is None
    assert glossary.problem("A mask", "Ein Schal") == "The glossary asks for “Maske” for “mask”, “Larve” for “Mask”."


def test_the_source_word_is_no_form_of_a_translation_that_looks_like_it():
    assert Glossary([Term("project", "Projekt")]).problem("A project", "Ein Project")


@pytest.mark.parametrize(
    ("agreed", "forbidden", "translation", "is_flagged"),
    [
        ("", "Knopf", "Zwei Knöpfe", True),
        ("", "Knopf", "Der Startknopf", True),
        ("", "кнопка", "Нажмите кнопку", True),
        ("", "按键", "请按按键。", True),
        ("", "Tor", "Der Motor der Torte", False),
        ("Schaltfläche", "Knopf", "Die Schaltfläche, also der Knopf", True),
        ("Druckknopf", "Knopf", "Die Druckknöpfe", False),
        ("Knopf", "Druckknopf", "Der Druckknopf", True),
        ("bouton rond", "bouton dur", "un bouton rond et dur", False),
        ("bouton", "bouton dur", "des boutons durs", True),
    ],
)
def test_a_forbidden_word_is_found_in_its_forms_but_not_in_the_agreed_one(agreed, forbidden, translation, is_flagged):
    glossary = Glossary([Term("button", agreed), Term("button", forbidden, rule="forbidden")])
    expected = f"The glossary forbids “{forbidden}” for “button”." if is_flagged else None
    assert glossary.problem("The button", translation) == expected
    assert glossary.problem("The knob", translation) is None


def test_a_name_must_stay_and_is_not_the_common_word():
    glossary = Glossary([Term("Word", "Word", rule="keep")])
    assert glossary.problem("Open Word", "Words Fenster") is None
    assert glossary.problem("Open Word", "Wort öffnen") == "The glossary says not to translate “Word”."
    assert glossary.problem("One word", "Ein Wort") is None


def test_translators_and_the_model_are_told_of_both_marks():
    terms = [Term("mask", "Maske; Mundschutz (m.; med.)"), Term("mask", "Larve", "old", "forbidden")]
    glossary, source = Glossary([*terms, Term("Git", "Git", rule="keep")]), "Masks in Git, %s masks"
    assert glossary.hints(source).splitlines()[1:] == ["mask: do not use “Larve” (old)", "Git: do not translate"]
    assert glossary.term_hints(source) == (
        TermHint("Masks", ("Maske", "Mundschutz"), ("Larve",)),
        TermHint("Git", ("Git",), keep=True),
        TermHint("masks", ("Maske", "Mundschutz"), ("Larve",)),
    )


def test_the_symbols_of_a_name_belong_to_it():
    glossary = Glossary([Term(name, name, rule="keep") for name in ("C", "C++", ".NET", "Node.js")])
    assert [hint.source for hint in glossary.term_hints("C++, C, .NET, a net and Node.js")] == [
        "C++",
        "C",
        ".NET",
        "Node.js",
    ]
    assert glossary.problem("Use C++", "Nutze C") == "The glossary says not to translate “C++”."
